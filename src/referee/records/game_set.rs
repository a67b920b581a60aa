//! A set of game numbers, at a bit for each.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// In blocks of 64.
#[derive(Clone, Default)]
pub(crate) struct GameSet(BTreeMap<u64, u64>);

impl GameSet {
    /// Returns whether it is new.
    pub(crate) fn insert(&mut self, game: u64) -> bool {
        let block = self.0.entry(game / 64).or_default();
        let bit = 1 << (game % 64);
        let is_new = *block & bit == 0;
        *block |= bit;
        is_new
    }

    /// The runs of numbers that are absent below the highest.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = RangeInclusive<u64>> {
        let games = self.0.iter().flat_map(|(&block, &bits)| {
            (0..64).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| 64 * block + bit)
        });
        let mut last = 0;
        let gaps = games.map(move |game| {
            let gap = last + 1..=game - 1;
            last = game;
            gap
        });
        gaps.filter(|gap| !gap.is_empty())
    }
}
