//! Remembers the net's evaluations, since each depth meets the nodes of the last one again.
//!
//! An evaluation depends on the node alone, so the cache changes only the speed of a search, and
//! need not be cleared between games.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::cast;

use crate::engine::eval::{Estimate, Evaluation};
use crate::io::{OutOfMemory, Words, place_of_hash, prefetch};

/// A word for the estimate, and three for the policy.
type Slot = [AtomicU64; 4];

/// The first word is 38 bits of `check`, over 12 of uncertainty and 14 of value.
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
    fn slot(&self, hash: u64) -> &Slot {
        let (slots, _) = self.words.as_chunks();
        &slots[place_of_hash(hash, slots.len())]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(&self.slot(hash)[0]);
    }

    /// The evaluation of the node with this hash, unless another has taken its slot.
    #[inline(always)]
    pub(super) fn get(&self, hash: u64) -> Option<Evaluation> {
        let [first, rest @ ..] = self.slot(hash);
        let policy = rest.each_ref().map(|word| word.load(Relaxed));
        // If the word is for this hash, its check bits cancel, and leave only the two fields.
        let fields = first.load(Relaxed) ^ check(hash, policy);
        if fields >> CHECK_SHIFT != 0 {
            return None;
        }
        let estimate = Estimate {
            value: fields as i32 % (1 << VALUE_BITS) - VALUE_OFFSET,
            uncertainty: fields as i32 >> VALUE_BITS,
        };
        Some(Evaluation { estimate, policy: cast(policy) })
    }

    /// Stores an evaluation over whatever its slot holds.
    #[inline(always)]
    pub(super) fn put(&self, hash: u64, Evaluation { estimate, policy }: Evaluation) {
        let [first, rest @ ..] = self.slot(hash);
        // The offset makes the value positive, so that it keeps to its own bits.
        let fields = (estimate.uncertainty << VALUE_BITS) + estimate.value + VALUE_OFFSET;
        let policy = cast(policy);
        first.store(check(hash, policy) | fields as u64, Relaxed);
        for (word, part) in rest.iter().zip(policy) {
            word.store(part, Relaxed);
        }
    }
}

/// The top bits of a slot's first word. They depend on the policy too, so a slot in which threads
/// have mixed the words of two nodes belongs to neither.
#[inline(always)]
fn check(hash: u64, policy: [u64; 3]) -> u64 {
    let [first, second, third] = policy;
    // The top bits of a product depend on all the bits of its factors.
    let digest = (first ^ second ^ third).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> CHECK_SHIFT;
    (hash ^ digest) << CHECK_SHIFT
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::eval::net::weights::MAX_UNCERTAINTY;

    #[test]
    fn the_widest_evaluations_come_back_unchanged_and_only_for_their_hash() {
        let cache = Cache::new(4096).unwrap();
        for (value, uncertainty) in
            [(-5400, 0), (5400, MAX_UNCERTAINTY), (-5400, MAX_UNCERTAINTY), (0, 0)]
        {
            let policy = cast([i16::MIN, i16::MAX, -1, 0, 1, 2, 3, 4, value as i16, 0, 0, 0]);
            let evaluation = Evaluation { estimate: Estimate { value, uncertainty }, policy };
            cache.put(u64::MAX, evaluation);
            assert_eq!(cache.get(u64::MAX), Some(evaluation));
            assert_eq!(cache.get(u64::MAX - 1), None);
        }
    }

    #[test]
    fn a_slot_with_a_word_of_another_policy_is_a_miss() {
        let cache = Cache::new(4096).unwrap();
        let estimate = Estimate { value: 0, uncertainty: 0 };
        for (word, bit) in [(1, 0), (2, 63), (3, 17)] {
            cache.put(7, Evaluation { estimate, policy: cast([5i16; 12]) });
            assert!(cache.get(7).is_some());
            cache.slot(7)[word].fetch_xor(1 << bit, Relaxed);
            assert_eq!(cache.get(7), None);
        }
    }
}
