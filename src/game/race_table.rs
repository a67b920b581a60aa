//! Where every pair of picks in a race leads.

use super::hole::{Hole, Player};
use super::position::Position;
use super::ruleset::Rules;

/// A race as a matrix: a row for each pick of one player's, and a column for each of the other's.
pub(crate) struct RaceTable {
    pub(crate) rows: Vec<Hole>,
    pub(crate) columns: Vec<Hole>,
    /// The positions after the race. Those that look alike to their movers are here once.
    pub(crate) outcomes: Vec<Position>,
    cells: Vec<Vec<Cell>>,
}

/// One pair of picks.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    /// p1's and p2's.
    pub(crate) picks: [Hole; 2],
    /// A place in `outcomes`.
    pub(crate) outcome: usize,
    /// Turns a margin of that outcome's mover into the row player's: 1 or -1.
    pub(crate) sign: i32,
}

impl RaceTable {
    /// The whole race from the board of `position`, with p1's picks in the rows.
    pub(crate) fn new(rules: Rules, position: &Position) -> RaceTable {
        RaceTable::with_rows(rules, position, Player::P1, position.picks(Player::P1).collect())
    }

    /// The part of the race in which `player` makes one of the picks in `rows`. The columns are all
    /// the picks of the opponent.
    pub(crate) fn with_rows(
        rules: Rules,
        position: &Position,
        player: Player,
        rows: Vec<Hole>,
    ) -> RaceTable {
        let columns: Vec<Hole> = position.picks(player.opponent()).collect();
        let mut outcomes = Vec::<Position>::new();
        let mut cells = Vec::with_capacity(rows.len());
        for &row in &rows {
            let mut row_cells = Vec::with_capacity(columns.len());
            for &column in &columns {
                // p1's holes have the lower numbers.
                let picks = [row.min(column), row.max(column)];
                let after = rules.hand_on(&position.after_race(picks));
                let outcome = find_or_add(&mut outcomes, after);
                let sign = if after.mover() == player { 1 } else { -1 };
                row_cells.push(Cell { picks, outcome, sign });
            }
            cells.push(row_cells);
        }
        RaceTable { rows, columns, outcomes, cells }
    }

    /// Every cell, row by row.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.cells.iter().flatten().copied()
    }

    /// A value for each cell, row by row.
    pub(crate) fn map<T>(&self, value: impl Fn(Cell) -> T) -> Vec<Vec<T>> {
        self.cells.iter().map(|row| row.iter().copied().map(&value).collect()).collect()
    }
}

/// The place of the outcome that looks like `after` to its mover. It is added if there is none.
fn find_or_add(outcomes: &mut Vec<Position>, after: Position) -> usize {
    if let Some(place) = outcomes.iter().position(|known| known.board() == after.board()) {
        return place;
    }
    outcomes.push(after);
    outcomes.len() - 1
}
