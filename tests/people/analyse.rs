//! `gobeta analyse`. Scores are checked only where they are proved, against plain minimax.

use gobeta::{Leftovers, Player, Position};
use serde_json::{Value, json};

use crate::{SAMPLE, SAVED, positions, run, sample_games, word};

/// Playing 9 wins 4 to 0. Playing 1 is the 200th turn with no claim, and so draws.
const ENDING: &str = "1,0,0,0,0,0,0,0,1/3,0,0,0,0,0,0,0,0 p1 199";

fn analyse(args: &[&str]) -> Value {
    let ran = run(&[&["analyse", "--json", "--hash", "1"], args].concat());
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
}

/// p1's final margin under best play.
fn minimax(position: Position) -> i64 {
    let margins = position.moves().map(|hole| minimax(position.play(hole.into()).unwrap()));
    let best = if position.mover() == Player::P1 { margins.max() } else { margins.min() };
    let [p1, p2] = position.score(Leftovers::Uncounted).map(i64::from);
    best.unwrap_or(p1 - p2)
}

#[test]
fn every_move_of_a_position_gets_a_score() {
    for (words, count) in [(&[][..], 9), (&["?"], 9), (&["1", "12"], 8)] {
        for limit in [["--depth", "2"], ["--nodes", "1"], ["--movetime", "1"]] {
            let survey = analyse(&[words, &limit].concat());
            let scores =
                survey["moves"].as_array().unwrap().iter().map(|it| it["score"].as_i64().unwrap());
            assert!(scores.len() == count && scores.rev().is_sorted(), "{survey}");
        }
    }
    let moves = &analyse(&[ENDING])["moves"];
    let row =
        |place: usize| json!([moves[place]["move"], moves[place]["score"], moves[place]["exact"]]);
    assert_eq!([row(0), row(1)], [json!([9, 400, true]), json!([1, 0, true])]);
    run(&["analyse", ENDING, "moves", "9"]).assert(0, &["over: p1win, 4 to 0"]);
    run(&["analyze", ENDING]).assert(0, &["p1 to move", "   9      +4  exact  9"]);
}

#[test]
fn the_end_of_a_recorded_game_is_judged_exactly() {
    let review = analyse(&[SAMPLE, "--game", "1", "--nodes", "3000"]);
    let (judged, positions) = (review["moves"].as_array().unwrap(), positions(&sample_games()[0]));
    assert_eq!(judged.len() + 1, positions.len());
    assert!(judged.iter().all(|it| it["cost"].as_i64().unwrap() >= 0));
    for place in judged.len() - 4..judged.len() {
        let sign = if positions[place].mover() == Player::P1 { 100 } else { -100 };
        let [best, played] = [place, place + 1].map(|at| sign * minimax(positions[at]));
        let it = &judged[place];
        assert_eq!(
            json!([it["score"], it["cost"], it["exact"]]),
            json!([played, best - played, true])
        );
    }
}

#[test]
fn the_turning_point_is_the_move_that_threw_the_result_away() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (hole, said) in [(1, "at move 1, you turned a win into a draw (proved)"), (9, "won for p1")]
    {
        let game = json!({
            "version": 1, "side": "p1", "level": " EASY", "leftovers": "uncounted", "fen": ENDING, "moves": [hole],
        });
        std::fs::write(&file, game.to_string()).unwrap();
        run(&["analyse", word(file.path())]).assert(0, &[said]);
    }
    let review = analyse(&[SAVED, "--depth", "2"]);
    assert_eq!(json!([review["leftovers"], review["moves"][4]["move"]]), json!(["owner", 8]));
}

#[test]
fn a_review_says_how_the_game_ended() {
    let crashed = sample_games().into_iter().find(|game| game["termination"] == "crash").unwrap();
    let args = [SAMPLE, "--game", &crashed["game"].to_string(), "--nodes", "1"];
    let ending = &analyse(&args)["ending"];
    assert_eq!([&ending["result"], &ending["termination"]], [&crashed["result"], &json!("crash")]);
    let detail = crashed["fault"]["detail"].as_str().unwrap();
    run(&[&["analyse", "--hash", "1"], &args[..]].concat())
        .assert(0, &["forfeited (crash)", detail]);
    run(&["analyse", SAVED, "--nodes", "1", "--hash", "1"]).assert(0, &["The game is not over."]);
}

#[test]
fn a_wrong_call_says_what_to_do() {
    for (args, advice) in [
        (&[SAMPLE][..], "--game N"),
        (&[SAMPLE, "--game", "13"], "the last one is 12"),
        (&["nowhere.json"], "neither a file nor a position"),
        (&["1", "2"], "not on p2's side"),
        (&["Cargo.toml"], "saved by 'gobeta play'"),
    ] {
        run(&[&["analyse"], args].concat()).assert(2, &[advice]);
    }
}
