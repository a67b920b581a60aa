//! A set of game numbers, at a bit for each.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

#[derive(Clone, Default)]
pub(crate) struct GameSet {
    /// Bit B of block N stands for game 64N + B.
    blocks: BTreeMap<u64, u64>,
}

impl GameSet {
    /// Adds a game's number. Returns `false` if it was there already.
    pub(crate) fn insert(&mut self, game: u64) -> bool {
        let block = self.blocks.entry(game / 64).or_default();
        let bit = 1 << (game % 64);
        let is_new = *block & bit == 0;
        *block |= bit;
        is_new
    }

    /// The runs of numbers, from 1 up to the highest in the set, that are absent.
    pub(crate) fn gaps(&self) -> Vec<RangeInclusive<u64>> {
        let mut gaps = Vec::new();
        let mut expected = 1;
        for (&block, &bits) in &self.blocks {
            for bit in (0..64).filter(|bit| bits & (1 << bit) != 0) {
                let game = 64 * block + bit;
                if game > expected {
                    gaps.push(expected..=game - 1);
                }
                expected = game + 1;
            }
        }
        gaps
    }
}
