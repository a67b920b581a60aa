//! Proved bounds, under keys that hold the whole node.
//!
//! A bucket is one cache line: a header, a word of three 21-bit facts, and three two-word keys.
//! The header is a sequence lock, so a reader never takes parts of two writes for an entry.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use super::bounds::Bounds;
use crate::rules::{Board, Leftovers, MAX_BEANS};
use crate::search::memory::{OutOfMemory, Words, prefetch};
use crate::search::node::{Node, mix};

const SLOTS: usize = 3;
const FACT_BITS: usize = 21;
const FACT: u64 = (1 << FACT_BITS) - 1;
/// A header holds the epoch above this bit. Below, it counts writes, and is odd during one.
const EPOCH_SHIFT: u32 = 40;
const LAST_EPOCH: u64 = u64::MAX >> EPOCH_SHIFT;

type Bucket = [AtomicU64; 8];

/// A node and the rule for leftovers, with nothing lost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Key {
    words: [u64; 2],
    /// Chooses the bucket, and nothing else.
    pub(super) hash: u64,
}

impl Key {
    #[inline(always)]
    pub(super) fn new(node: Node, leftovers: Leftovers) -> Key {
        let [mut mine, mut theirs] = node.board.words();
        mine |= u64::from(leftovers == Leftovers::Owner) << 63;
        if node.turns > 0 {
            // No hole is claimed, so the claim flags are free to hold the count.
            let spread = (0..8).map(|bit| u64::from(node.turns >> bit & 1) << (7 * bit + 6));
            theirs |= 1 << 63 | spread.sum::<u64>();
        }
        Key::of([mine, theirs])
    }

    #[inline(always)]
    fn of(words: [u64; 2]) -> Key {
        Key { words, hash: mix(words, 0) }
    }

    /// What the key was made from, but for the turn count. None if it holds too many beans.
    fn board(&self) -> Option<(Board, Leftovers)> {
        let has_turns = self.words[1] >> 63 == 1;
        let holes: [(u8, bool); 18] = std::array::from_fn(|hole| {
            let lane = (self.words[hole / 9] >> (7 * (hole % 9))) as u8;
            (lane & 63, lane & 64 != 0 && !has_turns)
        });
        let beans: u32 = holes.iter().map(|&(beans, _)| u32::from(beans)).sum();
        let rule = if self.words[0] >> 63 == 1 { Leftovers::Owner } else { Leftovers::Uncounted };
        (beans <= MAX_BEANS).then(|| (Board::new(holes), rule))
    }
}

/// What has been proved of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fact {
    pub(super) bounds: Bounds,
    /// A move that makes sure of the lower bound.
    pub(super) lane: usize,
    /// From 0 to 7: the base 8 logarithm of the nodes that it took.
    pub(super) cost: u32,
}

impl Fact {
    #[inline(always)]
    fn pack(self) -> u64 {
        let [lower, upper] = [self.bounds.lower, self.bounds.upper].map(|b| (b + 64) as u64);
        lower | upper << 7 | (self.lane as u64) << 14 | u64::from(self.cost) << 18
    }

    #[inline(always)]
    fn unpack(facts: u64, slot: usize) -> Fact {
        let bits = (facts >> (FACT_BITS * slot) & FACT) as u32;
        let [lower, upper] = [bits, bits >> 7].map(|field| (field & 127) as i32 - 64);
        Fact { bounds: Bounds { lower, upper }, lane: bits as usize >> 14 & 15, cost: bits >> 18 }
    }

    #[inline(always)]
    fn and(self, other: Fact) -> Fact {
        let lane = if other.bounds.lower > self.bounds.lower { other.lane } else { self.lane };
        Fact { bounds: self.bounds.and(other.bounds), lane, cost: self.cost.max(other.cost) }
    }
}

pub(super) struct Table {
    words: Words,
    /// Buckets of other epochs read as empty, which makes forgetting free. It is never 0.
    epoch: AtomicU64,
}

impl Table {
    pub(super) fn new(bytes: u64) -> Result<Table, OutOfMemory> {
        let words = Words::new(bytes.max(size_of::<Bucket>() as u64))?;
        Ok(Table { words, epoch: AtomicU64::new(1) })
    }

    pub(super) fn warm(&self) {
        self.words.warm();
    }

    #[inline(always)]
    pub(super) fn epoch(&self) -> u64 {
        self.epoch.load(Relaxed)
    }

    pub(super) fn forget(&self) {
        let epoch = self.epoch.load(Relaxed);
        if epoch == LAST_EPOCH {
            for [header, ..] in self.buckets().iter().filter(|b| b[0].load(Relaxed) != 0) {
                header.fetch_and((1 << EPOCH_SHIFT) - 1, Relaxed);
            }
        }
        self.epoch.store(epoch % LAST_EPOCH + 1, Relaxed);
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        self.words.as_chunks().0
    }

    #[inline(always)]
    fn bucket(&self, key: &Key) -> &Bucket {
        let buckets = self.buckets();
        &buckets[((u128::from(key.hash) * buckets.len() as u128) >> 64) as usize]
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
        (whole && current).then(|| Fact::unpack(facts, slot))
    }

    /// Adds to the node's own entry, or else replaces the cheapest. Gives way to another writer.
    #[inline(always)]
    pub(super) fn put(&self, key: &Key, fact: Fact) {
        let bucket = self.bucket(key);
        let header = bucket[0].fetch_or(1, Acquire);
        if header & 1 != 0 {
            return;
        }
        fence(Release);
        let epoch = self.epoch.load(Relaxed);
        if header >> EPOCH_SHIFT != epoch {
            // No board has every bit set.
            bucket[2..].iter().for_each(|word| word.store(u64::MAX, Relaxed));
            bucket[1].store(0, Relaxed);
        }
        let facts = bucket[1].load(Relaxed);
        let (slot, fact) = match find(bucket, key) {
            Some(slot) => (slot, Fact::unpack(facts, slot).and(fact)),
            None => (cheapest(facts), fact),
        };
        let shift = FACT_BITS * slot;
        bucket[1].store(facts & !(FACT << shift) | fact.pack() << shift, Relaxed);
        bucket[2 + 2 * slot].store(key.words[0], Relaxed);
        bucket[3 + 2 * slot].store(key.words[1], Relaxed);
        let writes = header.wrapping_add(2) & ((1 << EPOCH_SHIFT) - 1);
        bucket[0].store(epoch << EPOCH_SHIFT | writes, Release);
    }

    /// The key and the packed fact of each entry with at least this `cost`.
    pub(super) fn export(&self, cost: u32) -> impl Iterator<Item = [u64; 3]> {
        let slots = self.buckets().iter().flat_map(|bucket| (0..SLOTS).map(move |s| (bucket, s)));
        let costly =
            slots.filter(move |(b, slot)| Fact::unpack(b[1].load(Relaxed), *slot).cost >= cost);
        costly.filter_map(|(bucket, slot)| {
            let words = [2, 3].map(|word| bucket[word + 2 * slot].load(Relaxed));
            // Looking the key up again leaves out other epochs, and anything torn.
            self.get(&Key::of(words)).map(|fact| [words[0], words[1], fact.pack()])
        })
    }

    /// Refuses a fact that goes against the rules, or against the table's own.
    pub(super) fn import(&self, [mine, theirs, fact]: [u64; 3]) -> bool {
        let (key, fact) = (Key::of([mine, theirs]), Fact::unpack(fact, 0));
        let Some((board, leftovers)) = key.board() else { return false };
        let known = self.get(&key).map_or(fact, |known| known.and(fact)).bounds;
        let fits = known.and(Bounds::of(Node { board, turns: 0 }, leftovers)).is_possible()
            && board.moves().any(|lane| lane == fact.lane);
        if fits {
            self.put(&key, fact);
        }
        fits
    }
}

#[inline(always)]
fn find(bucket: &Bucket, key: &Key) -> Option<usize> {
    let word = |index: usize| bucket[index].load(Relaxed);
    (0..SLOTS)
        .find(|slot| (word(2 + 2 * slot) ^ key.words[0]) | (word(3 + 2 * slot) ^ key.words[1]) == 0)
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
        (key, Fact { bounds, lane: (number % 9) as usize, cost: 0 })
    }

    #[test]
    fn threads_that_fight_over_one_bucket_read_only_whole_entries() {
        let table = Table::new(64).unwrap();
        let fight = |step: u64| {
            let mut hits = 0;
            for round in 0..400_000 {
                let (key, fact) = entry(round * step % 16);
                table.put(&key, fact);
                let (key, fact) = entry(round / 16 % 16);
                hits += table.get(&key).inspect(|found| assert_eq!(*found, fact)).iter().count();
            }
            hits
        };
        let hits = std::thread::scope(|scope| {
            [3, 5, 7].map(|step| scope.spawn(move || fight(step))).map(|t| t.join().unwrap())
        });
        assert!(hits.iter().sum::<usize>() > 0);
    }

    #[test]
    fn a_forgotten_entry_stays_forgotten_when_the_epochs_start_again() {
        let (table, (key, fact)) = (Table::new(64).unwrap(), entry(7));
        table.put(&key, fact);
        assert_eq!(table.get(&key), Some(fact));
        table.epoch.store(LAST_EPOCH, Relaxed);
        table.forget();
        assert_eq!((table.epoch.load(Relaxed), table.get(&key)), (1, None));
    }
}
