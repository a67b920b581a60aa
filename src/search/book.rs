//! The stored table of the standard race, which `gobeta book` makes.
//!
//! After a header line with the format's version, each line holds the name of some rules, p1's pick,
//! and p1's estimated margin against each of p2's picks, in hundredths of a bean.

use super::strategy::RaceCell;
use crate::eval::BEAN;
use crate::rules::{Board, Hole, Outcome, Player, Position, Rules, Start};

const BOOK: &str = include_str!("race.book");
const PROVED: &str = include_str!("race.proved");

/// What is stored of each pair of picks, as p1 sees it, if `position` is the standard race.
pub(crate) fn book(position: &Position, rules: Rules) -> Option<impl Fn([Hole; 2]) -> RaceCell> {
    let start = Position::start(Start::Simultaneous);
    if position.board() != start.board() {
        return None;
    }
    let name = rules.net_name();
    let rows = BOOK.lines().filter_map(|line| line.strip_prefix(&name));
    let cells =
        rows.flat_map(|row| row.split_whitespace().skip(1)).filter_map(|cell| cell.parse().ok());
    let cells: [i32; 81] = cells.collect::<Vec<_>>().try_into().ok()?;
    let is_default = rules.with_first_turn_claims(true) == Rules::STANDARD;
    let proved: Vec<_> = PROVED.lines().filter(|_| is_default).filter_map(proof).collect();
    Some(move |picks: [Hole; 2]| {
        let (margin, after) =
            (cells[9 * picks[0].offset() + picks[1].offset()], start.after_race(picks));
        match proved.iter().find(|(board, _)| *board == after.board()) {
            None => RaceCell { margin, proved: false },
            Some(&(_, sign)) => {
                let sign = sign * sign_of(after.mover());
                RaceCell { margin: sign * (sign * margin).max(BEAN), proved: true }
            }
        }
    })
}

/// The board after a proved race, and the sign of its mover's margin.
fn proof(line: &str) -> Option<(Board, i32)> {
    let mut words = line.split_whitespace();
    let picks = [words.next()?.parse().ok()?, words.next()?.parse().ok()?];
    let after = Position::start(Start::Simultaneous).after_race(picks);
    let sign = match words.next()?.parse().ok()? {
        Outcome::Win(winner) => sign_of(winner),
        Outcome::Draw => 0,
    };
    Some((after.board(), sign * sign_of(after.mover())))
}

fn sign_of(player: Player) -> i32 {
    if player == Player::P1 { 1 } else { -1 }
}
