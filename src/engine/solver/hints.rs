//! The numbers of goals that were put aside unsettled. They are found by a hash, and only steer.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::key::Key;
use super::numbers::ProofNumbers;
use crate::io::{OutOfMemory, Words, prefetch};

// A hint is one word. From its low end: the proof number, the disproof number, and a tag. The tag
// is the low bits of the goal's hash, as a check, under the epoch.

/// Each number keeps its float's exponent and four more bits.
const NUMBER_BITS: u32 = 12;
const NUMBER_MASK: u32 = (1 << NUMBER_BITS) - 1;
/// The low bits of a float that are not kept. Nor is its sign.
const DROPPED_BITS: u32 = 31 - NUMBER_BITS;
pub(super) const TAG_SHIFT: u32 = 2 * NUMBER_BITS;
const CHECK_BITS: u32 = 16;
const CHECK_MASK: u64 = (1 << CHECK_BITS) - 1;

/// A table of more bytes than this was made for long proofs.
const LARGE_TABLE: usize = 64 << 20;

pub(super) struct Hints {
    words: Words,
}

impl Hints {
    pub(super) fn new(bytes: u64) -> Result<Hints, OutOfMemory> {
        let words = Words::new(bytes.max(size_of::<AtomicU64>() as u64))?;
        Ok(Hints { words })
    }

    /// Hints are few and scattered, so huge pages pay only in a table made for long proofs.
    pub(super) fn wants_huge_pages(&self) -> bool {
        size_of_val(&*self.words) > LARGE_TABLE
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

    /// The word for a hash, which is as far through the table as the hash is through all `u64`s.
    #[inline(always)]
    fn word(&self, hash: u64) -> &AtomicU64 {
        let index = (u128::from(hash) * self.words.len() as u128) >> 64;
        &self.words[index as usize]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: &Key, threshold: i32) {
        prefetch(self.word(goal_hash(key, threshold)));
    }

    /// The numbers that a goal was last put aside with, unless another goal has taken its word.
    #[inline(always)]
    pub(super) fn get(&self, epoch: u64, key: &Key, threshold: i32) -> Option<ProofNumbers> {
        let hash = goal_hash(key, threshold);
        let hint = self.word(hash).load(Relaxed);
        if hint >> TAG_SHIFT == tag(epoch, hash) { Some(unpack(hint)) } else { None }
    }

    #[inline(always)]
    pub(super) fn put(&self, epoch: u64, key: &Key, threshold: i32, numbers: ProofNumbers) {
        self.store(epoch, goal_hash(key, threshold), numbers);
    }

    /// As `put`, for a goal of which only the hash is known.
    #[inline(always)]
    pub(super) fn store(&self, epoch: u64, hash: u64, numbers: ProofNumbers) {
        let hint = (tag(epoch, hash) << TAG_SHIFT) | pack(numbers);
        self.word(hash).store(hint, Relaxed);
    }

    /// The hints for goals whose numbers are at least `least`, each under a hash that leads to its word.
    pub(super) fn export(
        &self,
        epoch: u64,
        least: f32,
    ) -> impl Iterator<Item = (u64, ProofNumbers)> {
        self.words.iter().enumerate().filter_map(move |(index, word)| {
            let hint = word.load(Relaxed);
            let tag = hint >> TAG_SHIFT;
            let numbers = unpack(hint);
            if tag >> CHECK_BITS == epoch && numbers.least() >= least {
                Some((self.hash_for(index, tag & CHECK_MASK), numbers))
            } else {
                None
            }
        })
    }

    /// A hash that leads to the word at `index`, and ends in `check`. A goal's own is not stored.
    fn hash_for(&self, index: usize, check: u64) -> u64 {
        // The middle of the hashes that lead there is (index + 1/2) / length of the way to 2^64.
        let scaled = ((index as u128) << 64) + (1 << 63);
        let middle = (scaled / self.words.len() as u128) as u64;
        (middle & !CHECK_MASK) | check
    }
}

/// The hash of the goal to reach `threshold` in the node that has this key.
#[inline(always)]
fn goal_hash(key: &Key, threshold: i32) -> u64 {
    // This is 2^64 over the golden ratio, whose multiples lie far apart.
    let scattered = (threshold as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    key.hash.wrapping_add(scattered)
}

/// What marks a hint as being for this hash, in this epoch.
#[inline(always)]
fn tag(epoch: u64, hash: u64) -> u64 {
    (epoch << CHECK_BITS) | (hash & CHECK_MASK)
}

/// The numbers, rounded down, as the bits of a hint under its tag.
#[inline(always)]
pub(super) fn pack(numbers: ProofNumbers) -> u64 {
    let proof = u64::from(numbers.proof.to_bits() >> DROPPED_BITS);
    let disproof = u64::from(numbers.disproof.to_bits() >> DROPPED_BITS);
    (disproof << NUMBER_BITS) | proof
}

/// The inverse of `pack`. It ignores the tag.
#[inline(always)]
pub(super) fn unpack(hint: u64) -> ProofNumbers {
    let proof = hint as u32 & NUMBER_MASK;
    let disproof = (hint >> NUMBER_BITS) as u32 & NUMBER_MASK;
    let numbers = ProofNumbers {
        proof: f32::from_bits(proof << DROPPED_BITS),
        disproof: f32::from_bits(disproof << DROPPED_BITS),
    };
    numbers.capped()
}
