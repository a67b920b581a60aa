//! Passing, and no claim on the first turn, against their known answers.

use gobeta::{Game, Leftovers, Rules, Solver, Stop};

use crate::vectors::rows;

fn after(rules: Rules, position: &str, step: &str) -> Game {
    let mut game = Game::new(rules, position.parse().unwrap());
    game.play(step.parse().unwrap()).unwrap();
    game
}

#[test]
fn the_first_turn_claims_nothing() {
    let rules = Rules::default().with_first_turn_claims(false);
    for [before, step, expected] in rows(include_str!("../../fixtures/rules/first-turn.tsv")) {
        assert_eq!(after(rules, before, step).position().to_string(), expected, "{before}: {step}");
    }
}

#[test]
fn a_stuck_player_is_skipped() {
    for [before, step, expected, result] in
        rows(include_str!("../../fixtures/rules/passing-turns.tsv"))
    {
        let game = after(Rules::default().with_passing(true), before, step);
        assert_eq!(game.position().to_string(), expected, "{before}: {step}");
        assert_eq!(game.outcome().map_or("none".into(), |outcome| outcome.to_string()), result);
    }
}

#[test]
fn a_position_with_a_stuck_player_is_handed_on_unless_the_turns_have_run_out() {
    let rules = Rules::default().with_passing(true).with_leftovers(Leftovers::Owner);
    let game = |turn: &str| {
        Game::new(rules, format!("0,0,0,0,0,0,0,0,0/2,0,0,0,0,0,0,0,0 {turn}").parse().unwrap())
    };
    assert_eq!((game("p1 199"), game("p1 199").score()), (game("p2 199"), [0, 0]));
    assert_eq!((game("p1 200").outcome().is_some(), game("p1 200").score()), (true, [0, 2]));
}

#[test]
fn one_solver_gives_the_margins_with_passing_and_without() {
    let solver = Solver::new(16).unwrap();
    for [position, _, _, with, without] in
        rows(include_str!("../../fixtures/rules/passing-solved.tsv"))
    {
        for (passing, margin) in [(true, with), (false, without)] {
            let mut game =
                Game::new(Rules::default().with_passing(passing), position.parse().unwrap());
            let (answer, margin) =
                (solver.solve(&game, &Stop::default()).unwrap(), margin.parse().unwrap());
            assert_eq!(answer.margin(), margin..=margin, "{position} {passing}");
            answer.line().for_each(|hole| game.play(hole.into()).unwrap());
            let [p1, p2] = game.score().map(u32::cast_signed);
            assert_eq!((game.outcome().is_some(), p1 - p2), (true, margin));
        }
    }
}
