//! The positions that the checker has taken on. Forgetting one only makes it check that one again.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::io::{OutOfMemory, Words};
use crate::rules::{Node, mix};

const SLOTS: usize = 3;
const FIRST_BUCKETS: u64 = 1024;
const BUCKET_BYTES: u64 = size_of::<Bucket>() as u64;
const NOTE_BITS: usize = 21;
/// Keeps a note's count of spare beans positive.
const SPARE_ZERO: i32 = 64;

/// A cache line: a two-word board for each slot, then a word of their notes.
type Bucket = [AtomicU64; 8];

#[derive(Clone, Copy)]
struct Entry {
    board: [u64; 2],
    /// The live beans above the turn count, in 14 bits. It is 0 only in an empty slot.
    stage: u64,
    /// With `SPARE_ZERO` added, in 7 bits.
    spare: u64,
}

pub(super) struct TakenOn {
    words: Words,
    most_bytes: u64,
    entries: usize,
}

impl TakenOn {
    /// It grows with its entries, and never takes more than `bytes`, or one bucket.
    pub(super) fn new(bytes: u64) -> Result<TakenOn, OutOfMemory> {
        let words = Words::new(bytes.clamp(BUCKET_BYTES, FIRST_BUCKETS * BUCKET_BYTES))?;
        Ok(TakenOn { words, most_bytes: bytes, entries: 0 })
    }

    /// Takes on a node that has live beans, with no more than those to spare or to make up. Returns
    /// `false` if it was taken on before with as little to spare.
    pub(super) fn insert(&mut self, node: Node, spare: i32) -> bool {
        if self.entries > self.buckets().len() * 2 {
            self.grow();
        }
        let stage = (node.live() as u64) << 8 | u64::from(node.turns);
        self.put(Entry { board: node.board.words(), stage, spare: (spare + SPARE_ZERO) as u64 })
    }

    fn buckets(&self) -> &[Bucket] {
        self.words.as_chunks().0
    }

    fn put(&mut self, new: Entry) -> bool {
        let index = (u128::from(mix(new.board, 0)) * self.buckets().len() as u128) >> 64;
        let bucket = &self.buckets()[index as usize];
        let old: [Entry; SLOTS] = std::array::from_fn(|slot| read(bucket, slot));
        let own = old.iter().position(|old| (old.board, old.stage) == (new.board, new.stage));
        if own.is_some_and(|slot| old[slot].spare <= new.spare) {
            return false;
        }
        // The fewer the live beans, the less it costs to check a position again.
        let slot = own.or_else(|| (0..SLOTS).min_by_key(|&slot| old[slot].stage)).unwrap_or(0);
        write(bucket, slot, new);
        self.entries += usize::from(old[slot].stage == 0);
        true
    }

    /// Moves to a larger table, if both fit at once.
    fn grow(&mut self) {
        let bytes = size_of_val(self.buckets()) as u64;
        let room = self.most_bytes.saturating_sub(bytes);
        let wanted = if room >= 16 * bytes { 4 * bytes } else { room };
        let Some(words) = (wanted > bytes).then(|| Words::new(wanted).ok()).flatten() else {
            return;
        };
        words.prefer_huge_pages_after(0);
        let old = std::mem::replace(&mut self.words, words);
        self.entries = 0;
        for bucket in old.as_chunks().0 {
            let entries = (0..SLOTS).map(|slot| read(bucket, slot));
            entries.filter(|entry| entry.stage != 0).for_each(|entry| _ = self.put(entry));
        }
    }
}

fn read(bucket: &Bucket, slot: usize) -> Entry {
    let note = bucket[2 * SLOTS].load(Relaxed) >> (NOTE_BITS * slot) & ((1 << NOTE_BITS) - 1);
    let board = [0, 1].map(|word| bucket[2 * slot + word].load(Relaxed));
    Entry { board, stage: note >> 7, spare: note & 127 }
}

fn write(bucket: &Bucket, slot: usize, Entry { board, stage, spare }: Entry) {
    let (notes, shift) = (&bucket[2 * SLOTS], NOTE_BITS * slot);
    let others = notes.load(Relaxed) & !(((1 << NOTE_BITS) - 1) << shift);
    notes.store(others | (stage << 7 | spare) << shift, Relaxed);
    bucket[2 * slot].store(board[0], Relaxed);
    bucket[2 * slot + 1].store(board[1], Relaxed);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Board;

    fn node(number: u32) -> Node {
        let holes = std::array::from_fn(|hole| (1 + (number >> hole & 1) as u8, false));
        Node { board: Board::new(holes), turns: 0 }
    }

    #[test]
    fn only_the_same_node_with_no_less_to_spare_is_skipped() {
        let (mut taken_on, full) = (TakenOn::new(0).unwrap(), Board::START);
        let mut insert = |turns, spare| taken_on.insert(Node { board: full, turns }, spare);
        assert!(insert(199, 53) && insert(199, 0) && insert(71, 0) && insert(199, -54));
        assert!(!insert(199, -54) && !insert(199, 53) && !insert(71, 0) && insert(71, -1));
    }

    #[test]
    fn a_new_node_is_never_skipped_and_the_table_keeps_to_its_memory() {
        for (bytes, least_kept) in [(0, 0), (100_000, 0), (1 << 20, 20_000), (1 << 24, 40_000)] {
            let mut taken_on = TakenOn::new(bytes).unwrap();
            assert!((0..50_000).all(|number| taken_on.insert(node(number), 0)));
            assert!(size_of_val(taken_on.buckets()) as u64 <= bytes.max(BUCKET_BYTES));
            assert!(taken_on.entries > least_kept, "{}", taken_on.entries);
        }
    }
}
