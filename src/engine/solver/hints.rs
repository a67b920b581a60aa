//! The numbers of goals that were put aside unsettled. They are found by a hash, and only steer.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::key::Key;
use super::numbers::ProofNumbers;
use crate::io::{OutOfMemory, Words, prefetch};

/// Each number keeps its exponent and four more bits. A check and the epoch lie above the two.
const SIZE_BITS: u32 = 12;
const DROPPED: u32 = 31 - SIZE_BITS;
pub(super) const SIZES_BITS: u32 = 2 * SIZE_BITS;
const CHECK_BITS: u32 = 16;
const CHECK: u64 = (1 << CHECK_BITS) - 1;

pub(super) struct Hints(Words);

impl Hints {
    pub(super) fn new(bytes: u64) -> Result<Hints, OutOfMemory> {
        Ok(Hints(Words::new(bytes.max(8))?))
    }

    /// Hints are few and scattered, so huge pages pay only in a table made for long proofs.
    pub(super) fn wants_huge_pages(&self) -> bool {
        size_of_val(&*self.0) > 64 << 20
    }

    pub(super) fn warm(&self) {
        self.0.warm();
    }

    pub(super) fn clear(&self) {
        let used = self.0.iter().filter(|word| word.load(Relaxed) != 0);
        for word in used {
            word.store(0, Relaxed);
        }
    }

    /// A hash's word, and the tag that it holds if it is that hash's in this `epoch`.
    #[inline(always)]
    fn place(&self, epoch: u64, hash: u64) -> (&AtomicU64, u64) {
        let index = (u128::from(hash) * self.0.len() as u128) >> 64;
        (&self.0[index as usize], epoch << CHECK_BITS | hash & CHECK)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: &Key, threshold: i32) {
        prefetch(self.place(0, hash(key, threshold)).0);
    }

    #[inline(always)]
    pub(super) fn get(&self, epoch: u64, key: &Key, threshold: i32) -> Option<ProofNumbers> {
        let (word, tag) = self.place(epoch, hash(key, threshold));
        let word = word.load(Relaxed);
        if word >> SIZES_BITS == tag { Some(unpack(word)) } else { None }
    }

    #[inline(always)]
    pub(super) fn put(&self, epoch: u64, key: &Key, threshold: i32, numbers: ProofNumbers) {
        self.store(epoch, hash(key, threshold), numbers);
    }

    #[inline(always)]
    pub(super) fn store(&self, epoch: u64, hash: u64, numbers: ProofNumbers) {
        let (word, tag) = self.place(epoch, hash);
        word.store(tag << SIZES_BITS | pack(numbers), Relaxed);
    }

    /// The hints for goals whose numbers are at least `least`, each under a hash that leads to its word.
    pub(super) fn export(
        &self,
        epoch: u64,
        least: f32,
    ) -> impl Iterator<Item = (u64, ProofNumbers)> {
        self.0.iter().enumerate().filter_map(move |(index, word)| {
            let word = word.load(Relaxed);
            let tag = word >> SIZES_BITS;
            let numbers = unpack(word);
            if tag >> CHECK_BITS == epoch && numbers.least() >= least {
                let middle = (((2 * index as u128 + 1) << 63) / self.0.len() as u128) as u64;
                Some((middle & !CHECK | tag & CHECK, numbers))
            } else {
                None
            }
        })
    }
}

#[inline(always)]
fn hash(key: &Key, threshold: i32) -> u64 {
    key.hash.wrapping_add((threshold as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}

#[inline(always)]
pub(super) fn pack(numbers: ProofNumbers) -> u64 {
    let bits = |size: f32| u64::from(size.to_bits() >> DROPPED);
    bits(numbers.disproof) << SIZE_BITS | bits(numbers.proof)
}

#[inline(always)]
pub(super) fn unpack(word: u64) -> ProofNumbers {
    let size = |bits: u64| f32::from_bits((bits as u32 & ((1 << SIZE_BITS) - 1)) << DROPPED);
    ProofNumbers { proof: size(word), disproof: size(word >> SIZE_BITS) }.capped()
}
