//! The counts of one engine's games.

use std::ops::AddAssign;

/// One engine's results against another, or against all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Results {
    /// Losses, draws and wins. So the index is a game's half points.
    pub(crate) games: [u64; 3],
    /// Finished pairs that gave 0, ½, 1, 1½ and 2 points: the pentanomial counts.
    pub(crate) pairs: [u64; 5],
    pub(crate) forfeits: u64,
    /// The forfeits that no ruling has set aside.
    pub(crate) upheld_forfeits: u64,
}

impl Results {
    pub(crate) fn count(&self) -> u64 {
        self.games.iter().sum()
    }

    pub(crate) fn losses(&self) -> u64 {
        self.games[0]
    }

    pub(crate) fn draws(&self) -> u64 {
        self.games[1]
    }

    pub(crate) fn wins(&self) -> u64 {
        self.games[2]
    }

    pub(crate) fn points(&self) -> f64 {
        self.wins() as f64 + self.draws() as f64 / 2.0
    }

    /// The share of the points, from 0 to 1. There is none before the first game.
    pub(crate) fn score(&self) -> Option<f64> {
        if self.count() == 0 { None } else { Some(self.points() / self.count() as f64) }
    }
}

impl AddAssign for Results {
    fn add_assign(&mut self, other: Results) {
        for (sum, count) in self.games.iter_mut().zip(other.games) {
            *sum += count;
        }
        for (sum, count) in self.pairs.iter_mut().zip(other.pairs) {
            *sum += count;
        }
        self.forfeits += other.forfeits;
        self.upheld_forfeits += other.upheld_forfeits;
    }
}
