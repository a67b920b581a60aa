//! The stored table of the standard race, which `gobeta book` makes.
//!
//! After a header line with the format's version, each line of `race.book` holds the name of some
//! rules, p1's pick, and p1's estimated margin against each of p2's picks, in hundredths of a bean.
//! Each line of `race.proved` holds two picks, and the proved bounds on p1's margin after them.

use super::race_game::RaceCell;
use crate::engine::solver::Bounds;
use crate::game::{Board, Hole, Player, Position, Rules, Start};

const BOOK: &str = include_str!("race.book");
const PROVED: &str = include_str!("race.proved");

/// The board after a race, and the bounds on its mover's margin.
struct ProvedOutcome {
    board: Board,
    bounds: Bounds,
}

/// A function from a pair of picks to what is stored of it, as p1 sees it. `None` unless `position`
/// is the standard race, and the book has these rules.
pub(crate) fn book(position: &Position, rules: Rules) -> Option<impl Fn([Hole; 2]) -> RaceCell> {
    let start = Position::start(Start::Simultaneous);
    if position.board() != start.board() {
        return None;
    }
    let estimates = estimates(rules)?;
    // The proofs are for the default rules, with or without claims on the first turn.
    let proofs_apply = rules.with_first_turn_claims(true) == Rules::STANDARD;
    let proofs: Vec<ProvedOutcome> =
        if proofs_apply { PROVED.lines().filter_map(read_proof).collect() } else { Vec::new() };
    Some(move |picks: [Hole; 2]| {
        let after = start.after_race(picks);
        let bounds = match proofs.iter().find(|proof| proof.board == after.board()) {
            Some(proof) => proof.bounds.for_p1(&after),
            None => Bounds::WIDEST,
        };
        RaceCell::new(estimates[9 * picks[0].offset() + picks[1].offset()], bounds)
    })
}

/// p1's estimated margins under these rules, row by row.
fn estimates(rules: Rules) -> Option<[i32; 81]> {
    let name = rules.book_name();
    let mut cells = Vec::new();
    for row in BOOK.lines().filter_map(|line| line.strip_prefix(&name)) {
        let after_pick = row.split_whitespace().skip(1);
        cells.extend(after_pick.filter_map(|cell| cell.parse::<i32>().ok()));
    }
    cells.try_into().ok()
}

/// Reads a line of `race.proved`. `None` for a comment.
fn read_proof(line: &str) -> Option<ProvedOutcome> {
    let mut words = line.split_whitespace();
    let picks = [words.next()?.parse().ok()?, words.next()?.parse().ok()?];
    let for_p1 = Bounds { lower: words.next()?.parse().ok()?, upper: words.next()?.parse().ok()? };
    let after = Position::start(Start::Simultaneous).after_race(picks);
    let bounds = if after.mover() == Player::P1 { for_p1 } else { for_p1.taken_from(0) };
    Some(ProvedOutcome { board: after.board(), bounds })
}
