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
use super::key::Key;
use crate::game::Node;
use crate::io::{OutOfMemory, Words, prefetch};

const SLOTS: usize = 3;
const FACT_BITS: usize = 21;
const FACT: u64 = (1 << FACT_BITS) - 1;
/// A header holds the epoch above this bit. Below, it counts writes, and is odd during one.
const EPOCH_SHIFT: u32 = 40;
const LAST_EPOCH: u64 = u64::MAX >> EPOCH_SHIFT;
/// The buckets in use at first, and the nodes that earn one more.
const FIRST_BUCKETS: usize = 4096;
const NODES_PER_BUCKET: u64 = 12;
/// Marks an empty slot. No board has every bit set.
const NO_KEY: [u64; 2] = [u64::MAX; 2];

type Bucket = [AtomicU64; 8];

/// What has been proved of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fact {
    pub(super) bounds: Bounds,
    /// A move that makes sure of the lower bound.
    pub(super) offset: usize,
    /// From 0 to 7: the base 8 logarithm of the nodes that it took.
    pub(super) cost: u32,
}

impl Fact {
    #[inline(always)]
    fn pack(self) -> u64 {
        let [lower, upper] = [self.bounds.lower, self.bounds.upper].map(|b| (b + 64) as u64);
        lower | upper << 7 | (self.offset as u64) << 14 | u64::from(self.cost) << 18
    }

    #[inline(always)]
    fn unpack(facts: u64, slot: usize) -> Fact {
        let bits = (facts >> (FACT_BITS * slot) & FACT) as u32;
        let [lower, upper] = [bits, bits >> 7].map(|field| (field & 127) as i32 - 64);
        Fact { bounds: Bounds { lower, upper }, offset: bits as usize >> 14 & 15, cost: bits >> 18 }
    }

    #[inline(always)]
    fn and(self, other: Fact) -> Fact {
        let offset =
            if other.bounds.lower > self.bounds.lower { other.offset } else { self.offset };
        Fact { bounds: self.bounds.and(other.bounds), offset, cost: self.cost.max(other.cost) }
    }
}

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
        let used = FIRST_BUCKETS.min(words.as_chunks::<8>().0.len()).into();
        Ok(ProofTable {
            words,
            epoch: AtomicU64::new(1),
            used,
            owed: 0.into(),
            growing: Mutex::new(()),
        })
    }

    pub(super) fn warm(&self) {
        self.words.warm();
    }

    #[inline(always)]
    pub(super) fn epoch(&self) -> u64 {
        self.epoch.load(Relaxed)
    }

    pub(super) fn clear(&self) {
        let epoch = self.epoch.load(Relaxed);
        if epoch == LAST_EPOCH {
            for [header, ..] in self.buckets().iter().filter(|b| b[0].load(Relaxed) != 0) {
                header.fetch_and((1 << EPOCH_SHIFT) - 1, Relaxed);
            }
        }
        self.epoch.store(epoch % LAST_EPOCH + 1, Relaxed);
        self.used.fetch_min(FIRST_BUCKETS, Relaxed);
    }

    /// Makes room for what a search of `nodes` finds, as far as the memory goes.
    pub(super) fn grow(&self, nodes: u64) {
        let room = || (self.buckets().len() - self.used.load(Relaxed)) as u64;
        if room() == 0 {
            return;
        }
        self.owed.fetch_add(room().min(nodes / NODES_PER_BUCKET), Relaxed);
        if let Ok(_alone) = self.growing.try_lock() {
            for _ in 0..room().min(self.owed.swap(0, Relaxed)) {
                self.add_bucket();
            }
        }
    }

    /// Takes one more bucket into use, and moves to it the entries that now belong there.
    fn add_bucket(&self) {
        let new = self.used.fetch_add(1, Relaxed);
        let old = &self.buckets()[new - (1 << new.ilog2())];
        let split = || {
            for slot in 0..SLOTS {
                let key = key_in(old, slot);
                let facts = old[1].load(Relaxed);
                if key.words != NO_KEY && self.index(&key) == new {
                    self.put(&key, Fact::unpack(facts, slot));
                    fill(old, slot, NO_KEY, 0);
                }
            }
        };
        while !self.write(old, split) {
            std::thread::yield_now();
        }
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        self.words.as_chunks().0
    }

    #[inline(always)]
    fn index(&self, key: &Key) -> usize {
        let used = self.used.load(Relaxed);
        let mask = usize::MAX >> used.leading_zeros();
        let index = key.hash as usize & mask;
        select_unpredictable(index < used, index, index & mask >> 1)
    }

    #[inline(always)]
    fn bucket(&self, key: &Key) -> &Bucket {
        &self.buckets()[self.index(key)]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: &Key) {
        prefetch(&self.bucket(key)[0]);
    }

    #[inline(always)]
    pub(super) fn get(&self, key: &Key) -> Option<Fact> {
        let bucket = self.bucket(key);
        let header = bucket[0].load(Acquire);
        let slot = find(bucket, key)?;
        let facts = bucket[1].load(Relaxed);
        fence(Acquire);
        let whole = header & 1 == 0 && bucket[0].load(Relaxed) == header;
        let current = header >> EPOCH_SHIFT == self.epoch.load(Relaxed);
        if whole && current { Some(Fact::unpack(facts, slot)) } else { None }
    }

    /// Adds to the node's own entry, or else replaces the cheapest.
    #[inline(always)]
    pub(super) fn put(&self, key: &Key, fact: Fact) {
        let bucket = self.bucket(key);
        self.write(bucket, || {
            let facts = bucket[1].load(Relaxed);
            let (slot, fact) = match find(bucket, key) {
                Some(slot) => (slot, Fact::unpack(facts, slot).and(fact)),
                None => (cheapest(facts), fact),
            };
            fill(bucket, slot, key.words, fact.pack());
        });
    }

    /// Changes a bucket under its lock, or gives way to another writer and returns `false`.
    #[inline(always)]
    fn write(&self, bucket: &Bucket, change: impl FnOnce()) -> bool {
        let header = bucket[0].load(Relaxed) & !1;
        if bucket[0].compare_exchange(header, header | 1, Acquire, Relaxed).is_err() {
            return false;
        }
        fence(Release);
        let epoch = self.epoch.load(Relaxed);
        if header >> EPOCH_SHIFT != epoch {
            for slot in 0..SLOTS {
                fill(bucket, slot, NO_KEY, 0);
            }
        }
        change();
        let writes = header.wrapping_add(2) & ((1 << EPOCH_SHIFT) - 1);
        bucket[0].store(epoch << EPOCH_SHIFT | writes, Release);
        true
    }

    /// The key and the packed fact of each entry with at least this `cost`.
    pub(super) fn export(&self, cost: u32) -> impl Iterator<Item = [u64; 3]> {
        let used = &self.buckets()[..self.used.load(Relaxed)];
        let slots = used.iter().flat_map(|bucket| (0..SLOTS).map(move |s| (bucket, s)));
        let costly =
            slots.filter(move |(b, slot)| Fact::unpack(b[1].load(Relaxed), *slot).cost >= cost);
        costly.filter_map(|(bucket, slot)| {
            let key = key_in(bucket, slot);
            // Looking the key up again leaves out other epochs, and anything torn.
            self.get(&key).map(|fact| [key.words[0], key.words[1], fact.pack()])
        })
    }

    /// Refuses a fact that goes against the rules, or against the table's own.
    pub(super) fn import(&self, [mine, theirs, fact]: [u64; 3]) -> bool {
        // These facts were costly, so they get all the room at once.
        self.grow(u64::MAX);
        let key = Key::of([mine, theirs]);
        let fact = Fact::unpack(fact, 0);
        let Some((board, rules)) = key.board() else { return false };
        let known = self.get(&key).map_or(fact, |known| known.and(fact)).bounds;
        let fits = known.and(Bounds::of(Node { board, turns: 0 }, rules)).is_possible()
            && board.moves().or_pass().any(|offset| offset == fact.offset);
        if fits {
            self.put(&key, fact);
        }
        fits
    }
}

#[inline(always)]
fn key_in(bucket: &Bucket, slot: usize) -> Key {
    Key::of([2, 3].map(|word| bucket[word + 2 * slot].load(Relaxed)))
}

#[inline(always)]
fn fill(bucket: &Bucket, slot: usize, key: [u64; 2], fact: u64) {
    let facts = bucket[1].load(Relaxed);
    let shift = FACT_BITS * slot;
    bucket[1].store(facts & !(FACT << shift) | fact << shift, Relaxed);
    bucket[2 + 2 * slot].store(key[0], Relaxed);
    bucket[3 + 2 * slot].store(key[1], Relaxed);
}

#[inline(always)]
fn find(bucket: &Bucket, key: &Key) -> Option<usize> {
    let word = |index: usize| bucket[index].load(Relaxed);
    let holds =
        |slot| (word(2 + 2 * slot) ^ key.words[0]) | (word(3 + 2 * slot) ^ key.words[1]) == 0;
    let found = (0..SLOTS).fold(0, |found, slot| found | u32::from(holds(slot)) << slot);
    if found == 0 { None } else { Some(found.trailing_zeros() as usize) }
}

/// The cost is the top of a fact, and an empty slot is all zeros.
#[inline(always)]
fn cheapest(facts: u64) -> usize {
    let ranked = (0..SLOTS).map(|slot| (facts >> (FACT_BITS * slot) & FACT) << 2 | slot as u64);
    ranked.fold(u64::MAX, u64::min) as usize & 3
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
            table.grow(30_000);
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
