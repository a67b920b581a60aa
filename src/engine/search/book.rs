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

/// What is stored of each pair of picks, as p1 sees it, if `position` is the standard race.
pub(crate) fn book(position: &Position, rules: Rules) -> Option<impl Fn([Hole; 2]) -> RaceCell> {
    let start = Position::start(Start::Simultaneous);
    if position.board() != start.board() {
        return None;
    }
    let name = rules.book_name();
    let rows = BOOK.lines().filter_map(|line| line.strip_prefix(&name));
    let cells =
        rows.flat_map(|row| row.split_whitespace().skip(1)).filter_map(|cell| cell.parse().ok());
    let cells: [i32; 81] = cells.collect::<Vec<_>>().try_into().ok()?;
    let is_default = rules.with_first_turn_claims(true) == Rules::STANDARD;
    let proved: Vec<_> = PROVED.lines().filter(|_| is_default).filter_map(proof).collect();
    Some(move |picks: [Hole; 2]| {
        let after = start.after_race(picks);
        let proof = proved.iter().find(|(board, _)| *board == after.board());
        let bounds = proof.map_or(Bounds::WIDEST, |(_, bounds)| bounds.for_p1(&after));
        RaceCell::new(cells[9 * picks[0].offset() + picks[1].offset()], bounds)
    })
}

/// The board after a race, and the bounds on its mover's margin.
fn proof(line: &str) -> Option<(Board, Bounds)> {
    let mut words = line.split_whitespace();
    let picks = [words.next()?.parse().ok()?, words.next()?.parse().ok()?];
    let bounds = Bounds { lower: words.next()?.parse().ok()?, upper: words.next()?.parse().ok()? };
    let after = Position::start(Start::Simultaneous).after_race(picks);
    Some((after.board(), if after.mover() == Player::P1 { bounds } else { bounds.taken_from(0) }))
}
