//! The parts of the rules that only the crate can reach, against the public ones.

use std::cell::Cell;

use rand::SeedableRng;
use rand::seq::IteratorRandom;

use super::hole::{Hole, Move, Player};
use super::perft::perft;
use super::position::{Position, Start, Turn};
use crate::engine::eval::{Simd, perft_kernel};
use crate::game::Rules;
use crate::io::excerpt;

/// Every position of some random games that has a move.
fn positions(games: u64) -> impl Iterator<Item = Position> {
    (0..games).flat_map(|seed| {
        let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
        std::iter::successors(Some(Position::start(Start::Simultaneous)), move |position| {
            let after = position.play(position.moves().choose(&mut random)?.into()).unwrap();
            (!after.is_over()).then_some(after)
        })
    })
}

fn children(position: Position) -> impl Iterator<Item = Position> {
    position.moves().map(move |hole| position.play(hole.into()).unwrap())
}

fn count(position: &Position, depth: u32, stopped: &dyn Fn() -> bool) -> Option<u64> {
    perft(Rules::default(), position, depth, &mut perft_kernel(Simd::chosen()), stopped)
}

fn paths(position: Position, depth: u32) -> u64 {
    if depth == 0 { 1 } else { children(position).map(|next| paths(next, depth - 1)).sum() }
}

#[test]
fn banking_empties_the_claims_and_gives_the_lead_in_them() {
    let board = |text: &str| text.parse::<Position>().unwrap().board();
    let mut banked = board("7*,1,0,0,0,0,0,2,4*/3,16*,0,0,0,0,0,0,5 p1");
    assert_eq!(banked.bank(), 16 - 11);
    assert_eq!(banked, board("0*,1,0,0,0,0,0,2,0*/3,0*,0,0,0,0,0,0,5 p1"));
}

#[test]
fn the_claim_that_a_turn_made_is_found() {
    for before in positions(20).filter(|position| !position.is_race()) {
        for after in children(before) {
            let claim = Hole::all().find(|&hole| before.claimant(hole) != after.claimant(hole));
            assert_eq!(before.board().claim_made(after.board()), claim.map_or(9, Hole::offset));
        }
    }
}

#[test]
fn perft_counts_the_paths_that_play_allows() {
    let near_the_limit = (196..=200).map(|n| format!("1,0,0,0,0,0,0,1,0/1,0,0,0,1,0,0,0,0 p1 {n}"));
    let endless = "3,5,4,3,2,3,2,1,6/1,0,7,1,3,2,4,5,2 p1".to_owned();
    let special = near_the_limit.chain([endless]).map(|text| text.parse().unwrap());
    for position in special.chain(positions(1)) {
        for depth in 0..=3 {
            let counted = count(&position, depth, &|| false);
            assert_eq!(counted, Some(paths(position, depth)), "{position:?} to {depth}");
        }
    }
}

#[test]
fn perft_gives_up_as_soon_as_it_is_stopped() {
    for start in [Start::Simultaneous, Start::Alternating] {
        let asked = Cell::new(0);
        let stopped = || asked.replace(asked.get() + 1) >= 3;
        assert_eq!((count(&Position::start(start), 6, &stopped), asked.get()), (None, 4));
    }
}

#[test]
fn sealing_hides_a_first_pick_and_nothing_else() {
    let sealed = Position::start(Start::Simultaneous).play(Move::Sealed).unwrap();
    for position in positions(2) {
        let picked = matches!(position.turn(), Turn::SecondPick(_));
        assert_eq!(position.sealed(), if picked { sealed } else { position });
    }
}

#[test]
fn each_player_picks_among_his_own_holes_with_beans() {
    let race: Position = "1,0,2,0,0,0,0,0,0/0,3,0,0,0,0,0,0,1 race".parse().unwrap();
    let picks = |player| race.picks(player).map(Hole::number).collect::<Vec<_>>();
    assert_eq!(Player::BOTH.map(picks), [[1, 3], [11, 18]]);
}

#[test]
fn an_excerpt_keeps_plain_spaces_and_no_others() {
    assert_eq!(excerpt("a b\u{2028}c\u{a0}d\te"), "a b\u{fffd}c\u{fffd}d\u{fffd}e");
}

#[test]
fn a_position_is_debugged_in_its_notation() {
    let start = Position::start(Start::Alternating);
    assert_eq!(format!("{start:?}"), format!("Position({start})"));
}
