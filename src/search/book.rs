//! The stored table of the standard race, which `gobeta book` makes.
//!
//! After a header line with the format's version, each line holds the name of some rules, p1's pick,
//! and p1's estimated margin against each of p2's picks, in hundredths of a bean.

use crate::rules::{Hole, Position, Rules, Start};

const BOOK: &str = include_str!("race.book");

/// p1's margin for each pair of picks, as a function of them, if `position` is the standard race.
pub(super) fn margins(position: &Position, rules: Rules) -> Option<impl Fn([Hole; 2]) -> i32> {
    let standard = Position::start(Start::Simultaneous);
    if position.board() != standard.board() {
        return None;
    }
    let setting = rules.net_name();
    let rows = BOOK.lines().filter_map(|line| line.strip_prefix(&setting));
    let cells =
        rows.flat_map(|row| row.split_whitespace().skip(1)).filter_map(|cell| cell.parse().ok());
    let cells: [i32; 81] = cells.collect::<Vec<_>>().try_into().ok()?;
    Some(move |[first, second]: [Hole; 2]| cells[9 * first.offset() + second.offset()])
}
