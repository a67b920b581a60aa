//! The numbers of goals that were put aside unsettled. They are found by a hash, and only steer.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::key::Key;
use super::numbers::ProofNumbers;
use crate::io::{OutOfMemory, Words, prefetch};

/// Each number keeps its exponent and four more bits. A check and the epoch lie above the two.
const SIZE_BITS: u32 = 12;
const DROPPED: u32 = 31 - SIZE_BITS;
const TAG_SHIFT: u32 = 2 * SIZE_BITS;
const CHECK_BITS: u32 = 16;
const CHECK: u64 = (1 << CHECK_BITS) - 1;
/// Marks the sizes of an exported hint as damped. Without it they are in nodes.
const DAMPED: u64 = 1 << TAG_SHIFT;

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
        used.for_each(|word| word.store(0, Relaxed));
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
        (word >> TAG_SHIFT == tag).then(|| unpack(word))
    }

    #[inline(always)]
    pub(super) fn put(&self, epoch: u64, key: &Key, threshold: i32, numbers: ProofNumbers) {
        self.store(epoch, hash(key, threshold), numbers);
    }

    #[inline(always)]
    fn store(&self, epoch: u64, hash: u64, numbers: ProofNumbers) {
        let bits = |size: f32| u64::from(size.to_bits() >> DROPPED);
        let (word, tag) = self.place(epoch, hash);
        let sizes = bits(numbers.disproof) << SIZE_BITS | bits(numbers.proof);
        word.store(tag << TAG_SHIFT | sizes, Relaxed);
    }

    /// The hints for goals whose numbers are at least `least`, each under a hash that leads to its word.
    pub(super) fn export(&self, epoch: u64, least: f32) -> impl Iterator<Item = [u64; 2]> {
        self.0.iter().enumerate().filter_map(move |(index, word)| {
            let word = word.load(Relaxed);
            let (tag, numbers) = (word >> TAG_SHIFT, unpack(word));
            (tag >> CHECK_BITS == epoch && numbers.least() >= least).then(|| {
                let middle = (((2 * index as u128 + 1) << 63) / self.0.len() as u128) as u64;
                [middle & !CHECK | tag & CHECK, DAMPED | word & (DAMPED - 1)]
            })
        })
    }

    pub(super) fn restore(&self, epoch: u64, [hash, sizes]: [u64; 2]) {
        let saved = unpack(sizes);
        let damped = || ProofNumbers::damped(saved.bits(), false);
        self.store(epoch, hash, if sizes & DAMPED == 0 { damped() } else { saved });
    }
}

#[inline(always)]
fn hash(key: &Key, threshold: i32) -> u64 {
    key.hash.wrapping_add((threshold as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}

#[inline(always)]
fn unpack(word: u64) -> ProofNumbers {
    let size = |bits: u64| f32::from_bits((bits as u32 & ((1 << SIZE_BITS) - 1)) << DROPPED);
    ProofNumbers { proof: size(word), disproof: size(word >> SIZE_BITS) }.capped()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_hint_is_damped_once() {
        let (hints, key) = (Hints::new(64).unwrap(), Key::of([1, 2]));
        let in_nodes = (127 + 40) << 4 << SIZE_BITS | (127 + 20) << 4;
        hints.restore(1, [hash(&key, 3), in_nodes]);
        assert_eq!(hints.get(1, &key, 3).unwrap().bits(), [17.0, 26.0]);
        hints.export(1, 0.0).for_each(|saved| hints.restore(2, saved));
        assert_eq!(hints.get(2, &key, 3).unwrap().bits(), [17.0, 26.0]);
    }
}
