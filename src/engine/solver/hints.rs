//! The numbers of goals that were put aside unsettled. They are found by a hash, and only steer.
//!
//! A goal whose hint is lost looks new, and its search is done again. So of the hints that meet in a
//! bucket, the one that took the least work gives way.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::numbers::ProofNumbers;
use crate::io::{OutOfMemory, Words, place_of_hash, prefetch};

const SLOTS: usize = 4;

// A hint is one word. From its low end: the proof number, the disproof number, the work, and a tag.
// The tag is the low bits of the goal's hash, as a check, under the epoch.

/// Each number keeps its float's exponent and four more bits.
const NUMBER_BITS: u32 = 12;
const NUMBER_MASK: u32 = (1 << NUMBER_BITS) - 1;
/// The low bits of a float that are not kept. Nor is its sign.
const DROPPED_BITS: u32 = 31 - NUMBER_BITS;
pub(super) const WORK_SHIFT: u32 = 2 * NUMBER_BITS;
pub(super) const MOST_WORK: u32 = 31;
const TAG_SHIFT: u32 = WORK_SHIFT + 5;
const CHECK_BITS: u32 = 16;
const CHECK_MASK: u64 = (1 << CHECK_BITS) - 1;
/// The bits that are left for the epoch.
pub(super) const EPOCH_BITS: u32 = u64::BITS - TAG_SHIFT - CHECK_BITS;

/// A table of more bytes than this was made for long proofs.
const LARGE_TABLE: usize = 64 << 20;

type HintBucket = [AtomicU64; SLOTS];

/// How the search of a goal stood when it was put aside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Hint {
    pub(super) numbers: ProofNumbers,
    /// The base 2 logarithm of the nodes that it had taken, up to `MOST_WORK`.
    pub(super) work: u32,
}

impl Hint {
    /// The hint for a goal that has these numbers after about so many `nodes`.
    #[inline(always)]
    pub(super) fn new(numbers: ProofNumbers, nodes: u64) -> Hint {
        Hint { numbers, work: nodes.max(1).ilog2().min(MOST_WORK) }
    }

    /// The middle of the counts of nodes that `work` stands for.
    #[inline(always)]
    pub(super) fn nodes(self) -> u64 {
        // That is 1.5 times 2 to the power of `work`.
        (3 << self.work) / 2
    }

    /// The hint as the low bits of a word, without its tag.
    #[inline(always)]
    fn pack(self) -> u64 {
        (u64::from(self.work) << WORK_SHIFT) | pack_numbers(self.numbers)
    }

    #[inline(always)]
    fn unpack(word: u64) -> Hint {
        Hint { numbers: unpack_numbers(word), work: (word >> WORK_SHIFT) as u32 & MOST_WORK }
    }
}

pub(super) struct Hints {
    words: Words,
}

impl Hints {
    pub(super) fn new(bytes: u64) -> Result<Hints, OutOfMemory> {
        let words = Words::new(bytes.max(size_of::<HintBucket>() as u64))?;
        Ok(Hints { words })
    }

    /// Hints are few and scattered, so huge pages pay only in a table made for long proofs.
    pub(super) fn wants_huge_pages(&self) -> bool {
        self.bytes() > LARGE_TABLE
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.words)
    }

    /// Has the system hand over the memory now.
    pub(super) fn warm(&self) {
        self.words.warm();
    }

    pub(super) fn clear(&self) {
        for word in self.words.iter() {
            // Writing to a word that was never used would make the system hand over its page.
            if word.load(Relaxed) != 0 {
                word.store(0, Relaxed);
            }
        }
    }

    #[inline(always)]
    fn buckets(&self) -> &[HintBucket] {
        let (buckets, _spare_words) = self.words.as_chunks();
        buckets
    }

    /// The slots in which the hint for this hash may be.
    #[inline(always)]
    fn bucket(&self, hash: u64) -> &HintBucket {
        &self.buckets()[place_of_hash(hash, self.buckets().len())]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(&self.bucket(hash)[0]);
    }

    /// The hint that the goal with this hash was last put aside with, unless it has given way.
    #[inline(always)]
    pub(super) fn get(&self, epoch: u64, hash: u64) -> Option<Hint> {
        // No hint is all zeros, since no epoch is 0. This form needs no branch for each slot.
        let mut found = 0;
        for slot in self.bucket(hash) {
            let word = slot.load(Relaxed);
            found = if word >> TAG_SHIFT == tag(epoch, hash) { word } else { found };
        }
        if found == 0 { None } else { Some(Hint::unpack(found)) }
    }

    /// Stores a goal's hint. It replaces the goal's own, or else one of another epoch, or else the
    /// one that took the least work.
    #[inline(always)]
    pub(super) fn put(&self, epoch: u64, hash: u64, hint: Hint) {
        let bucket = self.bucket(hash);
        let own_tag = tag(epoch, hash);
        // The slot with the lowest rank gives way. `rank * SLOTS + number` holds both figures, so
        // that `min` finds that slot without a branch.
        let mut least = usize::MAX;
        for (number, slot) in bucket.iter().enumerate() {
            let word = slot.load(Relaxed);
            let rank = if word >> TAG_SHIFT == own_tag {
                0
            } else if epoch_of(word) != epoch {
                1
            } else {
                2 + Hint::unpack(word).work as usize
            };
            least = least.min(rank * SLOTS + number);
        }
        bucket[least % SLOTS].store((own_tag << TAG_SHIFT) | hint.pack(), Relaxed);
    }

    /// The hints with at least this `work`, each under a hash that leads to its bucket.
    pub(super) fn export(&self, epoch: u64, work: u32) -> impl Iterator<Item = (u64, Hint)> {
        let words = self.buckets().as_flattened().iter().enumerate();
        words.filter_map(move |(index, word)| {
            let word = word.load(Relaxed);
            let hint = Hint::unpack(word);
            if epoch_of(word) != epoch || hint.work < work {
                return None;
            }
            let check = (word >> TAG_SHIFT) & CHECK_MASK;
            Some((self.hash_for(index / SLOTS, check), hint))
        })
    }

    /// A hash that leads to the bucket at `index`, and ends in `check`. A goal's own is not stored.
    fn hash_for(&self, index: usize, check: u64) -> u64 {
        // The middle of the hashes that lead there is (index + 1/2) / length of the way to 2^64.
        let scaled = ((index as u128) << 64) + (1 << 63);
        let middle = (scaled / self.buckets().len() as u128) as u64;
        (middle & !CHECK_MASK) | check
    }
}

/// What marks a hint as being for this hash, in this epoch. A new epoch starts whenever the solver
/// forgets all that it knows.
#[inline(always)]
fn tag(epoch: u64, hash: u64) -> u64 {
    (epoch << CHECK_BITS) | (hash & CHECK_MASK)
}

#[inline(always)]
fn epoch_of(word: u64) -> u64 {
    word >> (TAG_SHIFT + CHECK_BITS)
}

/// The numbers, rounded down, as the low bits of a word.
#[inline(always)]
pub(super) fn pack_numbers(numbers: ProofNumbers) -> u64 {
    let proof = u64::from(numbers.proof.to_bits() >> DROPPED_BITS);
    let disproof = u64::from(numbers.disproof.to_bits() >> DROPPED_BITS);
    (disproof << NUMBER_BITS) | proof
}

/// The inverse of `pack_numbers`. It ignores the rest of the word.
#[inline(always)]
pub(super) fn unpack_numbers(word: u64) -> ProofNumbers {
    let proof = word as u32 & NUMBER_MASK;
    let disproof = (word >> NUMBER_BITS) as u32 & NUMBER_MASK;
    let numbers = ProofNumbers {
        proof: f32::from_bits(proof << DROPPED_BITS),
        disproof: f32::from_bits(disproof << DROPPED_BITS),
    };
    numbers.capped()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_costly_hint_outlasts_any_number_of_cheap_ones_but_not_its_epoch() {
        let hints = Hints::new(0).unwrap();
        let hint = |nodes| Hint::new(ProofNumbers::from_bits([9.0, 20.0]), nodes);
        hints.put(1, 0, hint(1 << 20));
        for hash in 1..1000 {
            hints.put(1, hash, hint(hash));
            assert_eq!(hints.get(1, hash), Some(hint(hash)));
        }
        assert_eq!(hints.get(1, 0), Some(hint(1 << 20)));
        assert_eq!(hints.export(1, 20).count(), 1);
        assert_eq!(hints.get(2, 0), None);
        for hash in 1..=SLOTS as u64 {
            hints.put(2, hash, hint(1));
        }
        assert_eq!(hints.export(2, 0).count(), SLOTS);
    }
}
