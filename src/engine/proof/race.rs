//! What is proved of a race, as the JSON gives it: p1's picks in rows, and p2's in columns.

use serde::Serialize;

use super::value::Value;
use crate::engine::search::{Payoff, RaceCell, RaceGame};
use crate::game::{Hole, Player};

#[derive(Serialize)]
pub(super) struct RaceAnswer {
    pub(super) rows: Vec<u8>,
    pub(super) columns: Vec<u8>,
    pub(super) cells: Vec<Vec<Value>>,
    /// What is at stake: p1's `margin`, or his `result` as 1, 0 or -1.
    pub(super) payoff: Payoff,
    /// The chance of each row, which makes sure of an expected payoff of at least `lower`.
    pub(super) p1: Vec<f64>,
    /// The chance of each column, which holds it to at most `upper`.
    pub(super) p2: Vec<f64>,
    pub(super) lower: f64,
    pub(super) upper: f64,
}

impl RaceAnswer {
    /// What is proved of a race that is played for this `payoff`.
    pub(super) fn new(game: &RaceGame, payoff: Payoff) -> RaceAnswer {
        let numbers = |picks: &[Hole]| picks.iter().map(|pick| pick.number()).collect();
        let values = |row: &Vec<RaceCell>| row.iter().map(|cell| Value::new(cell.bounds)).collect();
        let lower = game.lower(payoff);
        let upper = game.upper(payoff);
        RaceAnswer {
            rows: numbers(&game.rows),
            columns: numbers(&game.columns),
            cells: game.cells.iter().map(values).collect(),
            payoff,
            p1: lower.mix.into_iter().map(tidy).collect(),
            p2: upper.mix.into_iter().map(tidy).collect(),
            lower: tidy(lower.value),
            upper: tidy(upper.value),
        }
    }

    /// The pick that a player's strategy gives the best chance.
    pub(super) fn likeliest_pick(&self, player: Player) -> Option<u8> {
        let (pick, _) = self.strategy(player).max_by(|(_, a), (_, b)| a.total_cmp(b))?;
        Some(pick)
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
