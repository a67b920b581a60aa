//! Proved bounds, under keys that hold the whole node.
//!
//! A bucket is one cache line: a header, a word of three 21-bit facts, and three two-word keys.
//! The header is a sequence lock, so a reader never takes parts of two writes for an entry.
//!
//! The part in use grows with the work, a bucket at a time, by linear hashing. So a small proof
//! touches little memory, and a large one never stops to move the whole table.

use std::hint::select_unpredictable;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize, fence};

use super::bounds::Bounds;
use super::fact::{FACT_BITS, FACT_MASK, Fact};
use super::hints::EPOCH_BITS;
use super::key::Key;
use crate::game::Node;
use crate::io::{OutOfMemory, Words, prefetch};

/// The entries of a bucket.
const SLOTS: usize = 3;
/// Where a bucket has its header, its facts, and the first word of its keys.
const HEADER: usize = 0;
const FACTS: usize = 1;
const KEYS: usize = 2;

/// A header holds the epoch above this bit. Below, it counts writes, and is odd during one.
const EPOCH_SHIFT: u32 = u64::BITS - EPOCH_BITS;
const WRITES_MASK: u64 = (1 << EPOCH_SHIFT) - 1;
const LOCKED: u64 = 1;
const LAST_EPOCH: u64 = u64::MAX >> EPOCH_SHIFT;

/// The buckets in use at first, and the nodes that earn one more.
const FIRST_BUCKETS: usize = 4096;
const NODES_PER_BUCKET: u64 = 24;
/// Marks an empty slot. No board has every bit set.
const NO_KEY: [u64; 2] = [u64::MAX; 2];

type Bucket = [AtomicU64; 8];

pub(super) struct ProofTable {
    words: Words,
    /// Buckets of other epochs read as empty, which makes forgetting free. It is never 0.
    epoch: AtomicU64,
    /// The buckets in use. A thread that sees a stale count only fails to find an entry.
    used: AtomicUsize,
    /// The buckets that have been earned, and not yet added.
    owed: AtomicU64,
    /// Held by the one thread that is adding buckets.
    growing: Mutex<()>,
}

impl ProofTable {
    pub(super) fn new(bytes: u64) -> Result<ProofTable, OutOfMemory> {
        let words = Words::new(bytes.max(size_of::<Bucket>() as u64))?;
        words.prefer_huge_pages_after(FIRST_BUCKETS * size_of::<Bucket>());
        let buckets = size_of_val(&*words) / size_of::<Bucket>();
        Ok(ProofTable {
            words,
            epoch: AtomicU64::new(1),
            used: AtomicUsize::new(FIRST_BUCKETS.min(buckets)),
            owed: AtomicU64::new(0),
            growing: Mutex::new(()),
        })
    }

    /// Has the system hand over the memory now.
    pub(super) fn warm(&self) {
        self.words.warm();
    }

    /// The number that marks the entries stored since the table was last cleared.
    #[inline(always)]
    pub(super) fn epoch(&self) -> u64 {
        self.epoch.load(Relaxed)
    }

    /// Forgets every entry, by starting a new epoch.
    pub(super) fn clear(&self) {
        let epoch = self.epoch.load(Relaxed);
        if epoch == LAST_EPOCH {
            self.erase_epochs();
            self.epoch.store(1, Relaxed);
        } else {
            self.epoch.store(epoch + 1, Relaxed);
        }
        self.used.fetch_min(FIRST_BUCKETS, Relaxed);
    }

    /// Puts every bucket in epoch 0, so that no old entry comes back when the epochs start again.
    fn erase_epochs(&self) {
        for bucket in self.buckets() {
            // Writing to a bucket that was never used would make the system hand over its page.
            if bucket[HEADER].load(Relaxed) != 0 {
                bucket[HEADER].fetch_and(WRITES_MASK, Relaxed);
            }
        }
    }

    /// Makes room for what a search of `nodes` finds, as far as the memory goes.
    pub(super) fn grow(&self, nodes: u64) {
        if self.unused_buckets() == 0 {
            return;
        }
        let earned = self.unused_buckets().min(nodes / NODES_PER_BUCKET);
        self.owed.fetch_add(earned, Relaxed);
        // If another thread is adding buckets, these stay owed until a later call.
        let Ok(_lock) = self.growing.try_lock() else { return };
        let owed = self.owed.swap(0, Relaxed);
        for _ in 0..owed.min(self.unused_buckets()) {
            self.add_bucket();
        }
    }

    fn unused_buckets(&self) -> u64 {
        (self.buckets().len() - self.used.load(Relaxed)) as u64
    }

    /// Takes one more bucket into use, and moves to it the entries that now belong there.
    fn add_bucket(&self) {
        let new = self.used.fetch_add(1, Relaxed);
        // Until now, its keys went to the same index without the top bit: see `index`.
        let top_bit = 1 << new.ilog2();
        let old = &self.buckets()[new - top_bit];
        while !self.try_write(old, || self.move_entries(old, new)) {
            std::thread::yield_now();
        }
    }

    /// Takes out of the locked bucket `old` the entries whose index is `new`, and puts them there.
    fn move_entries(&self, old: &Bucket, new: usize) {
        for slot in 0..SLOTS {
            let key = Key::of(key_words(old, slot));
            if key.words != NO_KEY && self.index(&key) == new {
                self.put(&key, fact_in(old[FACTS].load(Relaxed), slot));
                empty_slot(old, slot);
            }
        }
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        let (buckets, _rest) = self.words.as_chunks();
        buckets
    }

    /// The index of a key's bucket: as many low bits of its hash as the count in use has, or one bit
    /// fewer if that bucket is not yet in use.
    #[inline(always)]
    fn index(&self, key: &Key) -> usize {
        let used = self.used.load(Relaxed);
        let mask = usize::MAX >> used.leading_zeros();
        let index = key.hash as usize & mask;
        let without_top_bit = index & (mask >> 1);
        select_unpredictable(index < used, index, without_top_bit)
    }

    #[inline(always)]
    fn bucket(&self, key: &Key) -> &Bucket {
        &self.buckets()[self.index(key)]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: &Key) {
        prefetch(&self.bucket(key)[HEADER]);
    }

    /// A node's fact. It takes no lock, so a read that overlaps a write finds nothing.
    #[inline(always)]
    pub(super) fn get(&self, key: &Key) -> Option<Fact> {
        let bucket = self.bucket(key);
        let header = bucket[HEADER].load(Acquire);
        let slot = find(bucket, key)?;
        let facts = bucket[FACTS].load(Relaxed);
        // The entry must be read before the header is read again.
        fence(Acquire);
        let is_whole = header & LOCKED == 0 && bucket[HEADER].load(Relaxed) == header;
        let is_current = header >> EPOCH_SHIFT == self.epoch.load(Relaxed);
        if is_whole && is_current { Some(fact_in(facts, slot)) } else { None }
    }

    /// Adds to the node's own entry, or else replaces the cheapest. The fact is dropped if another
    /// thread is writing to the bucket.
    #[inline(always)]
    pub(super) fn put(&self, key: &Key, fact: Fact) {
        let bucket = self.bucket(key);
        self.try_write(bucket, || {
            let facts = bucket[FACTS].load(Relaxed);
            let (slot, to_store) = match find(bucket, key) {
                Some(slot) => (slot, fact_in(facts, slot).and(fact)),
                None => (cheapest_slot(facts), fact),
            };
            fill_slot(bucket, slot, key.words, to_store.pack());
        });
    }

    /// Changes a bucket under its lock, or gives way to another writer and returns `false`.
    /// A bucket of another epoch is emptied first.
    #[inline(always)]
    fn try_write(&self, bucket: &Bucket, change: impl FnOnce()) -> bool {
        let unlocked = bucket[HEADER].load(Relaxed) & !LOCKED;
        if bucket[HEADER].compare_exchange(unlocked, unlocked | LOCKED, Acquire, Relaxed).is_err() {
            return false;
        }
        // A reader that sees any of the change must also see the lock.
        fence(Release);
        let epoch = self.epoch.load(Relaxed);
        if unlocked >> EPOCH_SHIFT != epoch {
            for slot in 0..SLOTS {
                empty_slot(bucket, slot);
            }
        }
        change();
        // The next even count unlocks the bucket, and tells readers that it has changed.
        let writes = unlocked.wrapping_add(2) & WRITES_MASK;
        bucket[HEADER].store((epoch << EPOCH_SHIFT) | writes, Release);
        true
    }

    /// Each entry that has at least `least_cost`, as the two words of its key and then its packed
    /// fact.
    pub(super) fn export(&self, least_cost: u32) -> impl Iterator<Item = [u64; 3]> {
        let slots = self.used.load(Relaxed) * SLOTS;
        (0..slots).filter_map(move |number| {
            let bucket = &self.buckets()[number / SLOTS];
            let slot = number % SLOTS;
            if fact_in(bucket[FACTS].load(Relaxed), slot).cost < least_cost {
                return None;
            }
            let key = Key::of(key_words(bucket, slot));
            // Looking the key up again leaves out other epochs, and anything torn.
            let fact = self.get(&key)?;
            Some([key.words[0], key.words[1], fact.pack()])
        })
    }

    /// Takes in an entry of an `export`. Returns `false`, and stores nothing, if it goes against the
    /// rules or against what the table holds.
    pub(super) fn import(&self, entry: [u64; 3]) -> bool {
        // These facts were costly, so they get all the room at once.
        self.grow(u64::MAX);
        let [mine, theirs, packed] = entry;
        let key = Key::of([mine, theirs]);
        let fact = Fact::unpack(packed);
        let Some((board, rules)) = key.board() else { return false };

        let mut bounds = fact.bounds.and(Bounds::of(Node { board, turns: 0 }, rules));
        if let Some(stored) = self.get(&key) {
            bounds = bounds.and(stored.bounds);
        }
        let is_legal = board.moves().or_pass().any(|offset| offset == fact.offset);
        if !bounds.is_possible() || !is_legal {
            return false;
        }
        self.put(&key, fact);
        true
    }
}

/// One slot's bits of a bucket's word of `facts`.
#[inline(always)]
fn packed_fact(facts: u64, slot: usize) -> u64 {
    (facts >> (FACT_BITS * slot)) & FACT_MASK
}

/// One slot's fact, from a bucket's word of `facts`.
#[inline(always)]
fn fact_in(facts: u64, slot: usize) -> Fact {
    Fact::unpack(packed_fact(facts, slot))
}

/// The two words of the key in a slot.
#[inline(always)]
fn key_words(bucket: &Bucket, slot: usize) -> [u64; 2] {
    let first = KEYS + 2 * slot;
    [bucket[first].load(Relaxed), bucket[first + 1].load(Relaxed)]
}

/// Writes a key and its packed fact into a slot of a locked bucket.
#[inline(always)]
fn fill_slot(bucket: &Bucket, slot: usize, key: [u64; 2], fact: u64) {
    let shift = FACT_BITS * slot;
    let other_facts = bucket[FACTS].load(Relaxed) & !(FACT_MASK << shift);
    bucket[FACTS].store(other_facts | (fact << shift), Relaxed);
    let first = KEYS + 2 * slot;
    bucket[first].store(key[0], Relaxed);
    bucket[first + 1].store(key[1], Relaxed);
}

#[inline(always)]
fn empty_slot(bucket: &Bucket, slot: usize) {
    fill_slot(bucket, slot, NO_KEY, 0);
}

/// The slot that holds a key.
///
/// The processor cannot predict which one does, so all are compared without a branch.
#[inline(always)]
fn find(bucket: &Bucket, key: &Key) -> Option<usize> {
    // Bit n is set if slot n holds the key.
    let mut matches = 0;
    for slot in 0..SLOTS {
        let stored = key_words(bucket, slot);
        let differing_bits = (stored[0] ^ key.words[0]) | (stored[1] ^ key.words[1]);
        matches |= u32::from(differing_bits == 0) << slot;
    }
    if matches == 0 { None } else { Some(matches.trailing_zeros() as usize) }
}

/// The slot to replace: an empty one, or else one whose fact cost the least.
///
/// That is the least packed fact, since the cost is its top and an empty slot is all zeros.
#[inline(always)]
fn cheapest_slot(facts: u64) -> usize {
    // Each fact gets its slot as two more low bits, so that `min` finds the slot without a branch.
    let mut least = u64::MAX;
    for slot in 0..SLOTS {
        let fact_and_slot = (packed_fact(facts, slot) << 2) | slot as u64;
        least = least.min(fact_and_slot);
    }
    (least & 0b11) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(number: u64) -> (Key, Fact) {
        let bounds = Bounds { lower: -((number % 55) as i32), upper: (number % 53) as i32 };
        // The keys are made of few words, so that halves of two make a third.
        let key = Key { words: [number / 4, number % 4], hash: 0 };
        (key, Fact { bounds, offset: (number % 9) as usize, cost: 0 })
    }

    #[test]
    fn threads_that_fight_over_one_bucket_read_only_whole_entries() {
        let table = ProofTable::new(64).unwrap();
        let fight = |step: u64| {
            let mut hits = 0;
            for round in 0..400_000 {
                let (key, fact) = entry(round * step % 16);
                table.put(&key, fact);
                let (key, fact) = entry(round / 16 % 16);
                if let Some(found) = table.get(&key) {
                    assert_eq!(found, fact);
                    hits += 1;
                }
            }
            hits
        };
        let hits = std::thread::scope(|scope| {
            [3, 5, 7].map(|step| scope.spawn(move || fight(step))).map(|t| t.join().unwrap())
        });
        assert!(hits.iter().sum::<usize>() > 0);
    }

    #[test]
    fn entries_are_still_found_as_the_table_grows_to_its_limit() {
        let table = ProofTable::new(3 << 20).unwrap();
        let fact = |number| entry(number).1;
        let key = |number: u64| Key::of([number, 1]);
        for number in 0..500 {
            table.put(&key(number), fact(number));
        }
        for _ in 0..20 {
            table.grow(2500 * NODES_PER_BUCKET);
            assert!((0..500).all(|number| table.get(&key(number)) == Some(fact(number))));
        }
        assert_eq!(table.used.load(Relaxed), table.buckets().len());
        assert_eq!(table.export(0).count(), 500);
    }

    #[test]
    fn a_forgotten_entry_stays_forgotten_when_the_epochs_start_again() {
        let table = ProofTable::new(64).unwrap();
        let (key, fact) = entry(7);
        table.put(&key, fact);
        assert_eq!(table.get(&key), Some(fact));
        table.epoch.store(LAST_EPOCH, Relaxed);
        table.clear();
        assert_eq!((table.epoch.load(Relaxed), table.get(&key)), (1, None));
    }
}
