//! The positions that the checker has visited. Forgetting one only makes it check that one again.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::game::{Hole, Position, mix};
use crate::io::{OutOfMemory, Words, check_fits, place_of_hash};

const SLOTS: usize = 3;
const FIRST_BUCKETS: u64 = 1024;
const BUCKET_BYTES: u64 = size_of::<VisitedBucket>() as u64;
/// A slot's note is its stage, above 7 bits for its spare beans.
const NOTE_BITS: usize = 21;
const NOTE_MASK: u64 = (1 << NOTE_BITS) - 1;
/// The word of a bucket that holds its notes.
const NOTES: usize = 2 * SLOTS;
/// Keeps a note's count of spare beans positive.
const SPARE_ZERO: i32 = 64;

/// A cache line: a two-word board for each slot, then a word of their notes.
type VisitedBucket = [AtomicU64; 8];

/// All that the rest of a game depends on, but for who moves. The solver has a key of its own, so
/// that one mistake cannot fool both.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct VisitedKey {
    /// Seven bits for each hole: its beans, or all ones for a claim.
    board: [u64; 2],
    /// The live beans above 255 less the turn count, in 14 bits. It falls as a game goes on, and is
    /// 0 only in an empty slot.
    stage: u64,
}

impl VisitedKey {
    /// Packs a position into a key, with the beans in its claims left out.
    pub(super) fn new(position: &Position) -> VisitedKey {
        let mut board = [0; 2];
        let mut live = 0;
        let mut has_claims = false;
        for hole in Hole::all() {
            let is_claimed = position.claimant(hole).is_some();
            let beans = if is_claimed { 0 } else { u64::from(position.beans(hole)) };
            let side = &mut board[hole.index() / 9];
            let field = if is_claimed { 127 } else { beans };
            *side = *side << 7 | field;
            live += beans;
            has_claims |= is_claimed;
        }
        // The turn count matters only while nothing is claimed, and the game then ends at 200.
        let turns = if has_claims { 0 } else { position.played().min(200) };
        VisitedKey { board, stage: live << 8 | u64::from(255 - turns) }
    }

    /// The live beans of the position.
    pub(super) fn live(self) -> i32 {
        (self.stage >> 8) as i32
    }
}

#[derive(Clone, Copy)]
struct VisitedEntry {
    key: VisitedKey,
    /// With `SPARE_ZERO` added, in 7 bits.
    spare: u64,
}

impl VisitedEntry {
    fn is_empty(self) -> bool {
        self.key.stage == 0
    }
}

pub(super) struct Visited {
    words: Words,
    most_bytes: u64,
    entries: usize,
}

impl Visited {
    /// It grows with its entries, and never takes more than `bytes`, or one bucket.
    pub(super) fn new(bytes: u64) -> Result<Visited, OutOfMemory> {
        let words = Words::new(bytes.clamp(BUCKET_BYTES, FIRST_BUCKETS * BUCKET_BYTES))?;
        Ok(Visited { words, most_bytes: bytes, entries: 0 })
    }

    /// Notes a visit at which the prover is `spare` beans ahead of his promise, which must be
    /// within plus or minus the live beans.
    ///
    /// Returns `true` if the position must be checked, and `false` if an earlier visit had no more
    /// to spare, and so covers this one.
    pub(super) fn insert(&mut self, key: VisitedKey, spare: i32) -> bool {
        // It grows once two of every three slots are taken.
        if self.entries > self.buckets().len() * 2 {
            self.grow();
        }
        self.put(VisitedEntry { key, spare: (spare + SPARE_ZERO) as u64 })
    }

    fn buckets(&self) -> &[VisitedBucket] {
        self.words.as_chunks().0
    }

    /// Stores an entry. Returns `false` if its position is there already, with as little to spare.
    fn put(&mut self, new: VisitedEntry) -> bool {
        let hash = mix(new.key.board, new.key.stage as u32);
        let bucket = &self.buckets()[place_of_hash(hash, self.buckets().len())];
        let old: [VisitedEntry; SLOTS] = std::array::from_fn(|slot| read(bucket, slot));
        let slot = match old.iter().position(|entry| entry.key == new.key) {
            Some(own) if old[own].spare <= new.spare => return false,
            Some(own) => own,
            // The later in the game, the less it costs to check a position again.
            None => (0..SLOTS).min_by_key(|&slot| old[slot].key.stage).unwrap_or(0),
        };
        write(bucket, slot, new);
        if old[slot].is_empty() {
            self.entries += 1;
        }
        true
    }

    /// Moves to a larger table, if both fit at once.
    fn grow(&mut self) {
        let bytes = size_of_val(self.buckets()) as u64;
        let room = self.most_bytes.saturating_sub(bytes);
        // Four times the size while that leaves room to grow again, and then all that is left.
        let wanted = if room >= 16 * bytes { 4 * bytes } else { room };
        if wanted > bytes
            && check_fits(wanted).is_ok()
            && let Ok(words) = Words::new(wanted)
        {
            self.move_to(words);
        } else {
            // It does not try again.
            self.most_bytes = 0;
        }
    }

    /// Puts every entry into this new table.
    fn move_to(&mut self, words: Words) {
        words.prefer_huge_pages_after(0);
        let old = std::mem::replace(&mut self.words, words);
        self.entries = 0;
        for bucket in old.as_chunks().0 {
            let entries = (0..SLOTS).map(|slot| read(bucket, slot));
            for entry in entries.filter(|entry| !entry.is_empty()) {
                self.put(entry);
            }
        }
    }
}

/// Unpacks the entry in a slot.
fn read(bucket: &VisitedBucket, slot: usize) -> VisitedEntry {
    let note = (bucket[NOTES].load(Relaxed) >> (NOTE_BITS * slot)) & NOTE_MASK;
    let board = [0, 1].map(|word| bucket[2 * slot + word].load(Relaxed));
    VisitedEntry { key: VisitedKey { board, stage: note >> 7 }, spare: note & 127 }
}

/// Packs an entry into a slot, and leaves the notes of the other slots as they are.
fn write(bucket: &VisitedBucket, slot: usize, entry: VisitedEntry) {
    let VisitedKey { board, stage } = entry.key;
    let note = stage << 7 | entry.spare;
    let notes = &bucket[NOTES];
    let shift = NOTE_BITS * slot;
    let others = notes.load(Relaxed) & !(NOTE_MASK << shift);
    notes.store(others | note << shift, Relaxed);
    bucket[2 * slot].store(board[0], Relaxed);
    bucket[2 * slot + 1].store(board[1], Relaxed);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(text: &str) -> VisitedKey {
        VisitedKey::new(&text.parse().unwrap())
    }

    fn full_board(turns: u32) -> VisitedKey {
        key(&format!("3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1 {turns}"))
    }

    #[test]
    fn only_the_same_position_with_no_less_to_spare_is_skipped() {
        let mut visited = Visited::new(0).unwrap();
        let mut insert = |turns, spare| visited.insert(full_board(turns), spare);
        assert!(insert(199, 53) && insert(199, 0) && insert(71, 0) && insert(199, -54));
        assert!(!insert(199, -54) && !insert(199, 53) && !insert(71, 0) && insert(71, -1));
    }

    #[test]
    fn a_claim_counts_but_not_its_beans_or_the_turns_after_it() {
        let claimed = key("4*,0,0,1,0,0,0,0,2/1,0,0,0,0,0,0,0,0 p1 9");
        assert_eq!(claimed.live(), 4);
        assert!(claimed == key("9*,0,0,1,0,0,0,0,2/1,0,0,0,0,0,0,0,0 p1 300"));
        assert!(claimed != key("0,4*,0,1,0,0,0,0,2/1,0,0,0,0,0,0,0,0 p1 9"));
    }

    #[test]
    fn a_board_that_recurs_is_remembered_at_every_turn_count() {
        let mut visited = Visited::new(1 << 20).unwrap();
        assert!((0..200).all(|turns| visited.insert(full_board(turns), 0)));
        assert!((0..200).filter(|&turns| visited.insert(full_board(turns), 0)).count() < 5);
    }

    #[test]
    fn a_new_position_is_never_skipped_and_the_table_keeps_to_its_memory() {
        for (bytes, least_kept) in [(0, 0), (100_000, 0), (1 << 20, 20_000), (1 << 24, 40_000)] {
            let mut visited = Visited::new(bytes).unwrap();
            let key = |number| VisitedKey { board: [number, 1], stage: 1 };
            assert!((0..50_000).all(|number| visited.insert(key(number), 0)));
            assert!(size_of_val(visited.buckets()) as u64 <= bytes.max(BUCKET_BYTES));
            assert!(visited.entries > least_kept, "{}", visited.entries);
        }
    }
}
