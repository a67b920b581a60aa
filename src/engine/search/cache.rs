//! Remembers the net's estimates, since each depth meets the nodes of the last one again.
//!
//! An estimate depends on the node alone, so the cache changes only the speed of a search, and
//! need not be cleared between games.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::engine::eval::Estimate;
use crate::io::{OutOfMemory, Words, place_of_hash, prefetch};

/// A word is 38 bits of the hash, over 12 of uncertainty and 14 of value.
const CHECK_SHIFT: u32 = 26;
const VALUE_BITS: u32 = 14;
const VALUE_OFFSET: i32 = 1 << (VALUE_BITS - 1);

pub(super) struct Cache {
    words: Words,
}

impl Cache {
    pub(super) fn new(bytes: u64) -> Result<Cache, OutOfMemory> {
        Ok(Cache { words: Words::new(bytes)? })
    }

    pub(super) fn warm(&self) {
        self.words.warm();
    }

    pub(super) fn clear(&self) {
        for word in self.words.iter() {
            word.store(0, Relaxed);
        }
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.words[place_of_hash(hash, self.words.len())]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(self.slot(hash));
    }

    /// The estimate for the node with this hash, unless another has taken its slot.
    #[inline(always)]
    pub(super) fn get(&self, hash: u64) -> Option<Estimate> {
        // If the word is for this hash, its check bits cancel, and leave only the two fields.
        let fields = self.slot(hash).load(Relaxed) ^ (hash << CHECK_SHIFT);
        if fields >> CHECK_SHIFT != 0 {
            return None;
        }
        Some(Estimate {
            value: fields as i32 % (1 << VALUE_BITS) - VALUE_OFFSET,
            uncertainty: fields as i32 >> VALUE_BITS,
        })
    }

    /// Stores an estimate over whatever its slot holds.
    #[inline(always)]
    pub(super) fn put(&self, hash: u64, estimate: Estimate) {
        // The offset makes the value positive, so that it keeps to its own bits.
        let fields = (estimate.uncertainty << VALUE_BITS) + estimate.value + VALUE_OFFSET;
        self.slot(hash).store(hash << CHECK_SHIFT | fields as u64, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::eval::net::weights::MAX_UNCERTAINTY;

    #[test]
    fn the_widest_estimates_come_back_unchanged_and_only_for_their_hash() {
        let cache = Cache::new(4096).unwrap();
        for (value, uncertainty) in
            [(-5400, 0), (5400, MAX_UNCERTAINTY), (-5400, MAX_UNCERTAINTY), (0, 0)]
        {
            cache.put(u64::MAX, Estimate { value, uncertainty });
            assert_eq!(cache.get(u64::MAX), Some(Estimate { value, uncertainty }));
            assert_eq!(cache.get(u64::MAX - 1), None);
        }
    }
}
