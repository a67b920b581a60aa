//! The packed kernel equals the reference on arbitrary legal boards.

use gobeta::{Hole, Leftovers, Move, Position};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::reference::Game;

/// Up to 54 beans, dealt among a few holes or many, so that heaps which lap the board are common.
fn game() -> impl Strategy<Value = Game> {
    let holes = prop_oneof![vec(0..18usize, 1..4), vec(0..18usize, 4..60)];
    let beans = prop_oneof![vec(any::<usize>(), 54), vec(any::<usize>(), 0..54)];
    let played = prop_oneof![0..60u32, 197..203u32];
    (holes, beans, vec(0..18usize, 0..5), 0..2usize, played).prop_map(
        |(holes, beans, claims, mover, played)| {
            let mut game = Game { beans: [0; 18], claimed: [false; 18], mover, played };
            beans.iter().for_each(|bean| game.beans[holes[bean % holes.len()]] += 1);
            claims.iter().for_each(|&hole| game.claimed[hole] = true);
            game
        },
    )
}

fn step(hole: usize) -> Move {
    Hole::new(hole as u8 + 1).unwrap().into()
}

fn beans(position: &Position) -> u32 {
    (1..=18).map(|hole| u32::from(position.beans(Hole::new(hole).unwrap()))).sum()
}

/// Compares all that can be asked of one position.
fn compare(position: &Position, game: &Game) {
    assert_eq!(position.to_string(), game.text());
    assert_eq!(game.text().parse(), Ok(*position));
    let moves: Vec<usize> = position.moves().map(|hole| usize::from(hole.number()) - 1).collect();
    assert_eq!(moves, game.moves());
    assert_eq!(position.is_over(), moves.is_empty());
    assert_eq!(position.score(Leftovers::Uncounted), game.score(false));
    assert_eq!(position.score(Leftovers::Owner), game.score(true));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_move_is_sown_as_the_reference_sows_it(game in game()) {
        let position: Position = game.text().parse().unwrap();
        compare(&position, &game);
        for hole in 0..18 {
            let played = position.play(step(hole));
            prop_assert_eq!(played.is_ok(), game.moves().contains(&hole));
            if let Ok(after) = played {
                let mut game = game.clone();
                game.play(hole);
                compare(&after, &game);
                prop_assert_eq!(beans(&after), beans(&position));
            }
        }
    }

    #[test]
    fn every_race_is_run_as_the_reference_runs_it(game in game(), choices: [usize; 2]) {
        let mut game = Game { claimed: [false; 18], played: 0, ..game };
        let open = [0, 1].map(|mover| Game { mover, ..game.clone() }.moves());
        let parsed = format!("{} race", game.board()).parse::<Position>();
        prop_assert_eq!(parsed.is_ok(), open.iter().all(|holes| !holes.is_empty()));
        if let Ok(start) = parsed {
            let picks = [0, 1].map(|player| open[player][choices[player] % open[player].len()]);
            let picked = start.play(step(picks[0])).unwrap();
            prop_assert_eq!(picked.to_string().parse(), Ok(picked));
            let after = picked.play(step(picks[1])).unwrap();
            game.race(picks);
            compare(&after, &game);
            prop_assert_eq!(beans(&after), beans(&start));
        }
    }

    #[test]
    fn a_whole_game_ends_as_the_reference_ends_it(mut game in game(), mut dice: u32) {
        let mut position: Position = game.text().parse().unwrap();
        while let moves @ [_, ..] = &game.moves()[..] {
            dice = dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let hole = moves[(dice >> 16) as usize % moves.len()];
            position = position.play(step(hole)).unwrap();
            game.play(hole);
        }
        compare(&position, &game);
    }
}
