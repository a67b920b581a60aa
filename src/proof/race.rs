//! A race as a matrix game between p1's picks, in rows, and p2's, in columns.

use serde::Serialize;

use super::task::{Finding, Question};
use super::value::Value;
use crate::rules::{Hole, Player, Position, RaceTable};
use crate::search::Equilibrium;
use crate::solver::Bounds;

#[derive(Serialize)]
pub(super) struct Race {
    pub(super) rows: Vec<u8>,
    pub(super) columns: Vec<u8>,
    pub(super) cells: Vec<Vec<Value>>,
    /// What is at stake: p1's `margin`, or his `result` as 1, 0 or -1.
    pub(super) payoff: &'static str,
    /// The chance of each row, which makes sure of an expected payoff of at least `lower`.
    pub(super) p1: Vec<f64>,
    /// The chance of each column, which holds it to at most `upper`.
    pub(super) p2: Vec<f64>,
    pub(super) lower: f64,
    pub(super) upper: f64,
}

impl Race {
    /// From the findings for the race's distinct outcomes, in their order.
    pub(super) fn new(
        position: &Position,
        findings: &[Finding],
        Question { rules, wdl, .. }: Question,
    ) -> Race {
        let table = RaceTable::new(rules, position);
        let cells = table.map(|cell| {
            let for_mover = findings[cell.outcome].bounds();
            Value::new(if cell.sign > 0 { for_mover } else { for_mover.taken_from(0) })
        });
        // Each player takes an unsolved cell at its worst for him.
        let solve = |bound: fn(&Value) -> i32| {
            let payoff = |cell| f64::from(if wdl { bound(cell).signum() } else { bound(cell) });
            let game: Vec<Vec<f64>> =
                cells.iter().map(|row| row.iter().map(payoff).collect()).collect();
            let equilibrium = Equilibrium::undominated(&game);
            (tidy(equilibrium.value(&game)), equilibrium)
        };
        let ((lower, worst), (upper, best)) = (solve(|cell| cell.lower), solve(|cell| cell.upper));
        Race {
            rows: table.rows.into_iter().map(Hole::number).collect(),
            columns: table.columns.into_iter().map(Hole::number).collect(),
            cells,
            payoff: if wdl { "result" } else { "margin" },
            p1: worst.rows.into_iter().map(tidy).collect(),
            p2: best.columns.into_iter().map(tidy).collect(),
            lower,
            upper,
        }
    }

    /// What each player can make sure of with a single pick, whatever the other's is.
    pub(super) fn bounds(&self) -> Bounds {
        let row = |row: &Vec<Value>| row.iter().map(|cell| cell.lower).min();
        let column = |column: usize| self.cells.iter().map(|row| row[column].upper).max();
        let lower = self.cells.iter().filter_map(row).max();
        let upper = (0..self.columns.len()).filter_map(column).min();
        lower.zip(upper).map_or(Bounds::WIDEST, |(lower, upper)| Bounds { lower, upper })
    }

    /// A player's picks, each with its chance.
    pub(super) fn strategy(&self, player: Player) -> impl Iterator<Item = (u8, f64)> {
        let (picks, chances) = match player {
            Player::P1 => (&self.rows, &self.p1),
            Player::P2 => (&self.columns, &self.p2),
        };
        picks.iter().copied().zip(chances.iter().copied())
    }
}

/// Takes off the noise of floating point. Adding zero turns -0 into 0.
fn tidy(number: f64) -> f64 {
    (number * 1e9).round() / 1e9 + 0.0
}
