//! What a sequential test rests on: the pairs of games between two engines, each counted once.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::records::Record;

#[derive(Default)]
pub(crate) struct Evidence {
    /// The first engine's pentanomial counts.
    pub(crate) pairs: [u64; 5],
    /// Pairs that repeat an earlier one move for move, and how many of the last ones did.
    pub(crate) repeats: u64,
    pub(crate) repeats_in_a_row: u64,
    /// Whether both engines have got ready for any game.
    pub(crate) has_played: bool,
    /// The hash and the first engine's half points, for each game whose partner has not come.
    unpaired: HashMap<(u64, usize), (u64, usize)>,
    seen: HashSet<u64>,
}

impl Evidence {
    /// Takes a game in which engine `p1`, 0 or 1, was p1 and got `halves`.
    pub(super) fn add(&mut self, record: &Record, p1: usize, halves: usize) {
        self.has_played |= record.absentee().is_none();
        let mut hasher = DefaultHasher::new();
        (p1, record.fen, &record.moves).hash(&mut hasher);
        let (hash, halves) = (hasher.finish(), if p1 == 0 { halves } else { 2 - halves });
        let pair = record.game.div_ceil(2);
        match self.unpaired.remove(&(pair, 1 - p1)) {
            None => _ = self.unpaired.insert((pair, p1), (hash, halves)),
            Some((other, more)) if self.seen.insert(hash ^ other) => {
                self.pairs[halves + more] += 1;
                self.repeats_in_a_row = 0;
            }
            Some(_) => {
                self.repeats += 1;
                self.repeats_in_a_row += 1;
            }
        }
    }

    /// Whether any game really took place, and any pair is whole.
    pub(crate) fn can_decide(&self) -> bool {
        self.has_played && self.pairs != [0; 5]
    }
}
