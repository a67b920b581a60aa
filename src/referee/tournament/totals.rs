//! The counts that are of the whole match, and of no engine.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::game::{Outcome, Player};
use crate::referee::records::{Record, Ruling, Termination};

#[derive(Clone, Default, Serialize)]
pub(crate) struct Totals {
    /// Games that came again, and were not counted again.
    pub(crate) repeats: u64,
    /// Games in which p2 saw p1's pick.
    pub(crate) picks_shown: u64,
    pub(crate) p1_wins: u64,
    pub(crate) draws: u64,
    pub(crate) p2_wins: u64,
    pub(crate) terminations: BTreeMap<Termination, u64>,
    /// With those of versions and engines that have no row. Both sides may forfeit one game.
    pub(crate) forfeits: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) rulings: Vec<RuledGame>,
}

/// A game whose result an arbiter has set.
#[derive(Clone, Serialize)]
pub(crate) struct RuledGame {
    pub(crate) game: u64,
    pub(crate) p1: String,
    pub(crate) p2: String,
    pub(crate) result: String,
    #[serde(flatten)]
    pub(crate) ruling: Ruling,
}

impl Totals {
    pub(super) fn add(&mut self, record: &Record) {
        match record.result {
            Outcome::Win(Player::P1) => self.p1_wins += 1,
            Outcome::Draw => self.draws += 1,
            Outcome::Win(Player::P2) => self.p2_wins += 1,
        }
        *self.terminations.entry(record.termination).or_default() += 1;
        if record.pick_shown {
            self.picks_shown += 1;
        }
        for player in Player::BOTH {
            if record.has_forfeited(player) {
                self.forfeits += 1;
            }
        }
        if let Some(ruling) = record.ruling.clone() {
            self.rulings.push(RuledGame {
                game: record.game,
                p1: record.p1.clone(),
                p2: record.p2.clone(),
                result: record.result.to_string(),
                ruling,
            });
        }
    }

    /// Whether there are games, and every one was forfeited. They then say nothing of anyone's
    /// strength.
    pub(super) fn are_all_forfeits(&self) -> bool {
        !self.terminations.is_empty() && self.terminations.keys().all(|how| how.is_forfeit())
    }
}
