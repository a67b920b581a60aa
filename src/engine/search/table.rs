//! The transposition table. An entry is one atomic word, so threads share it without locks.
//!
//! Entries are told apart by a hash, so they guide the search but never count as proof.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use crate::io::{OutOfMemory, Words, place_of_hash, prefetch};

const BUCKET: usize = 4;
const CHECK_SHIFT: u32 = 42;
const GAME_SHIFT: u32 = 36;
const AGE_SHIFT: u32 = 31;
/// Games are numbered from 1 to this, so that a zeroed word belongs to none.
const LAST_GAME: u8 = 63;
const AGES: u8 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bound {
    AtLeast = 1,
    AtMost = 2,
    Equal = 3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TableEntry {
    pub(super) value: i32,
    pub(super) bound: Bound,
    /// In quarters of a ply, from 0 to 511.
    pub(super) depth: i32,
    /// The best move's offset, or any number from 9 to 15 for none.
    pub(super) offset: usize,
}

impl TableEntry {
    /// Whether this entry tells if a search of the node to `depth` would reach `beta`: it is deep
    /// enough, and its bound points the right way.
    pub(super) fn settles(self, depth: i32, beta: i32) -> bool {
        // "At most" cannot show that the node reaches `beta`, nor "at least" that it fails to.
        let useless = if self.value >= beta { Bound::AtMost } else { Bound::AtLeast };
        self.depth >= depth && self.bound != useless
    }

    /// Value, depth, offset and bound in 16, 9, 4 and 2 bits. Age, game and check lie above them.
    fn pack(self) -> u64 {
        u64::from(self.value as u16)
            | (self.depth as u64) << 16
            | (self.offset as u64) << 25
            | (self.bound as u64) << 29
    }

    /// The inverse of `pack`.
    fn unpack(word: u64) -> TableEntry {
        let bound = match (word >> 29) & 3 {
            1 => Bound::AtLeast,
            2 => Bound::AtMost,
            _ => Bound::Equal,
        };
        let depth = (word >> 16) as i32 & 511;
        let offset = (word >> 25) as usize & 15;
        TableEntry { value: i32::from(word as i16), bound, depth, offset }
    }
}

pub(super) struct TranspositionTable {
    words: Words,
    /// Entries of other games read as empty, which makes forgetting free.
    game: AtomicU8,
    /// Counts the searches of this game.
    age: AtomicU8,
}

impl TranspositionTable {
    pub(super) fn new(bytes: u64) -> Result<TranspositionTable, OutOfMemory> {
        Ok(TranspositionTable {
            words: Words::new(bytes)?,
            game: AtomicU8::new(1),
            age: AtomicU8::new(0),
        })
    }

    pub(super) fn warm(&self) {
        self.words.warm();
    }

    /// Forgets every entry, by taking the next number for the game. Only when the numbers start
    /// again are the words wiped.
    pub(super) fn clear(&self) {
        let game = self.game.load(Relaxed);
        if game == LAST_GAME {
            // Reading first leaves the pages that were never used untouched.
            let used = self.words.iter().filter(|word| word.load(Relaxed) != 0);
            for word in used {
                word.store(0, Relaxed);
            }
        }
        // After `LAST_GAME` comes 1.
        self.game.store(game % LAST_GAME + 1, Relaxed);
        self.age.store(0, Relaxed);
    }

    /// Whether no search has begun since the table was made or forgotten.
    pub(super) fn is_fresh(&self) -> bool {
        self.age.load(Relaxed) == 0
    }

    /// Makes every entry one search older. The age runs from 1 to `AGES`, since 0 means fresh.
    pub(super) fn next_search(&self) {
        self.age.store(self.age.load(Relaxed) % AGES + 1, Relaxed);
    }

    #[inline(always)]
    fn bucket(&self, hash: u64) -> &[AtomicU64; BUCKET] {
        let (buckets, _) = self.words.as_chunks();
        &buckets[place_of_hash(hash, buckets.len())]
    }

    /// What the top of a word holds if it is this game's entry for `hash`.
    #[inline(always)]
    fn tag(&self, hash: u64) -> u64 {
        // The hash's low bits, since its high ones chose the bucket.
        let check = hash << CHECK_SHIFT;
        (check >> GAME_SHIFT) | u64::from(self.game.load(Relaxed))
    }

    fn is_of_this_game(&self, word: u64) -> bool {
        // `LAST_GAME` is all ones, and so is the mask too.
        let game = (word >> GAME_SHIFT) as u8 & LAST_GAME;
        game == self.game.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(&self.bucket(hash)[0]);
    }

    /// This game's entry for the node with this hash, if there is one.
    #[inline(always)]
    pub(super) fn get(&self, hash: u64) -> Option<TableEntry> {
        let tag = self.tag(hash);
        let mut words = self.bucket(hash).iter().map(|word| word.load(Relaxed));
        words.find(|word| word >> GAME_SHIFT == tag).map(TableEntry::unpack)
    }

    /// Stores over the node's own entry, or else over the shallowest and oldest.
    #[inline(always)]
    pub(super) fn put(&self, hash: u64, entry: TableEntry) {
        let tag = self.tag(hash);
        let age = self.age.load(Relaxed) % AGES;
        let worth = |slot: &&AtomicU64| self.worth_keeping(slot.load(Relaxed), tag, age);
        if let Some(slot) = self.bucket(hash).iter().min_by_key(worth) {
            slot.store(tag << GAME_SHIFT | u64::from(age) << AGE_SHIFT | entry.pack(), Relaxed);
        }
    }

    /// How much `word` is worth keeping, when an entry with this `tag` and `age` needs a slot. The
    /// node's own old entry is worth least, and then one of another game.
    #[inline(always)]
    fn worth_keeping(&self, word: u64, tag: u64, age: u8) -> i32 {
        if word >> GAME_SHIFT == tag {
            i32::MIN
        } else if !self.is_of_this_game(word) {
            i32::MIN + 1
        } else {
            // Each search since it was stored counts as two plies less.
            let searches_ago = age.wrapping_sub((word >> AGE_SHIFT) as u8) % AGES;
            TableEntry::unpack(word).depth - 8 * i32::from(searches_ago)
        }
    }

    /// The thousandths of the table that this game has filled.
    pub(super) fn hashfull(&self) -> u32 {
        let sample = self.words.iter().take(1000);
        sample.filter(|word| self.is_of_this_game(word.load(Relaxed))).count() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_kept_until_forgotten_and_never_comes_back() {
        let table = TranspositionTable::new(1 << 16).unwrap();
        let entry = TableEntry { value: -5400, bound: Bound::AtMost, depth: 511, offset: 8 };
        table.put(77, entry);
        table.next_search();
        assert_eq!((table.get(77), table.get(78)), (Some(entry), None));
        for _ in 0..200 {
            table.clear();
            assert_eq!((table.get(77), table.get(0), table.hashfull()), (None, None, 0));
        }
    }
}
