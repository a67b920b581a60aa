//! The tables that have been built, and when to build more.
//!
//! A layer is built once the search has spent about as long on its positions as building it takes.
//! So tables cost little where they do not help. A long search moves on to other claims, for which
//! the old tables leave little room. They are then *stale*, and it starts again without them.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock};

use super::layer::Layer;
use super::layout::{LayerLayout, MAX_LIVE, claims_of};
use super::sweep::Sweep;
use crate::engine::eval::with_widest;
use crate::game::{Board, CLAIMED, FIELD_BITS, HOLES, Leftovers, Node, Rules, SIDE};

/// Every `side_number` is under this.
const SIDES: usize = 1024;
/// The rules that a table depends on: with or without passing, and either kind of leftovers.
const RULE_SETS: usize = 4;
/// A claim takes this many beans out of play.
const CLAIM_BEANS: usize = 4;
/// What a table costs besides its margins, in entries: the time to set up a sweep, and the memory.
const OVERHEAD: usize = 512;
/// Tables that take half of their memory are stale once the search has spent so many times as long
/// on endings that they lack as it takes to fill that memory.
const STALE_AFTER: u64 = 5;

/// Places that are each filled at most once, and read without a lock.
type Slots<T> = Box<[OnceLock<Box<T>>]>;

/// A layer has no table, does not fit in memory, is being built by another thread, or was given up.
#[derive(Debug)]
pub(crate) struct NotBuilt;

pub(crate) struct Tablebase {
    /// By the rules and player 0's side, and then by player 1's.
    tables: Slots<Slots<EndgameTable>>,
    bytes: u64,
    free: AtomicU64,
    /// The entries that searching has paid for since half of the memory was taken.
    earned_since_half: AtomicU64,
    /// How many threads are building layers that a search has paid for.
    builders: AtomicUsize,
}

struct EndgameTable {
    layout: LayerLayout,
    rules: Rules,
    layers: [OnceLock<Layer>; MAX_LIVE + 1],
    /// The entries of each layer that searching has paid for.
    earned: [AtomicUsize; MAX_LIVE + 1],
    /// Held by the one thread that is adding a layer.
    building: Mutex<()>,
}

impl Tablebase {
    /// It holds nothing yet, and will take up to `bytes`.
    pub(crate) fn new(bytes: u64) -> Tablebase {
        let groups = if bytes == 0 { 0 } else { RULE_SETS * SIDES };
        Tablebase {
            tables: empty_slots(groups),
            bytes,
            free: AtomicU64::new(bytes),
            earned_since_half: AtomicU64::new(0),
            builders: AtomicUsize::new(0),
        }
    }

    /// The most memory that it may take.
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The bytes that it has taken.
    pub(crate) fn used(&self) -> u64 {
        self.bytes - self.free.load(Relaxed)
    }

    /// Whether a search would do better to start again with no tables.
    pub(crate) fn is_stale(&self) -> bool {
        self.earned_since_half.load(Relaxed) / STALE_AFTER > self.bytes
    }

    /// Where a node's margin to come is kept, if its layer is built.
    #[inline(always)]
    pub(crate) fn entry(&self, node: Node, rules: Rules) -> Option<&i8> {
        let live = node.live() as usize;
        if live > MAX_LIVE {
            return None;
        }
        let (claims, player) = claims_of(node.board);
        let [group_index, table_index] = place(claims, rules);
        let group = self.tables.get(group_index)?.get()?;
        let table = group[table_index].get()?;
        let layer = table.layers[live].get()?;

        let layout = &table.layout;
        let [front_beans, back_beans] = layout.halves(node.board, player);
        let front = layout.front.index(front_beans);
        let back = layout.back.index(back_beans);
        let row = layer.rows.row(layout, front.count, back.rank, player);
        layer.margins().get(row.start + front.rank)
    }

    /// Notes that a search has spent as long on nodes like this one as `entries` take to build, and
    /// builds their layer if that has paid for it. A build is given up when `go_on` says so, or
    /// when the tables go stale.
    pub(crate) fn earn(
        &self,
        node: Node,
        rules: Rules,
        entries: usize,
        go_on: &mut dyn FnMut() -> bool,
    ) {
        let live = node.live() as usize;
        if live > MAX_LIVE {
            return;
        }
        // Many threads that lack the layer that is being built would soon have it given up.
        if self.used() > self.bytes / 2 && self.builders.load(Relaxed) == 0 {
            self.earned_since_half.fetch_add(entries as u64, Relaxed);
        }
        let Some(table) = self.table(node.board, rules) else { return };
        let earned = table.earned[live].fetch_add(entries, Relaxed) + entries;
        // The less memory is left, the more a layer must be needed.
        let free_share = self.free.load(Relaxed) as f32 / self.bytes as f32;
        let worth = (earned as f32 * free_share) as usize;
        if worth < table.missing(live) {
            return;
        }
        self.builders.fetch_add(1, Relaxed);
        // Stale tables keep their memory until every thread has let go of them.
        let built = self.extend(table, live, &mut || go_on() && !self.is_stale());
        self.builders.fetch_sub(1, Relaxed);
        if built.is_err() {
            // It must be paid for again before the next try.
            table.earned[live].store(0, Relaxed);
        }
    }

    /// Builds a node's layer, whether or not it has been paid for.
    pub(crate) fn build(
        &self,
        node: Node,
        rules: Rules,
        go_on: &mut dyn FnMut() -> bool,
    ) -> Result<(), NotBuilt> {
        let live = node.live() as usize;
        if live > MAX_LIVE {
            return Err(NotBuilt);
        }
        let table = self.table(node.board, rules).ok_or(NotBuilt)?;
        self.extend(table, live, go_on)
    }

    /// The table for a board's claims, which is made at first use. None without a claim, or without
    /// memory.
    fn table(&self, board: Board, rules: Rules) -> Option<&EndgameTable> {
        let (claims, _player) = claims_of(board);
        let [group_index, table_index] = place(claims, rules);
        let group = get_or_make(self.tables.get(group_index)?, || self.new_group())?;
        get_or_make(&group[table_index], || self.new_table(claims, rules))
    }

    /// The slots for the tables that share their rules and player 0's side. None without memory.
    fn new_group(&self) -> Option<Slots<EndgameTable>> {
        let bytes = SIDES * size_of::<OnceLock<Box<EndgameTable>>>();
        if self.reserve(bytes) { Some(empty_slots(SIDES)) } else { None }
    }

    /// A table with no layers. None without a claim, or without memory.
    fn new_table(&self, claims: [u64; 2], rules: Rules) -> Option<EndgameTable> {
        let layout = LayerLayout::new(claims)?;
        if !self.reserve(size_of::<EndgameTable>()) {
            return None;
        }
        Some(EndgameTable {
            layout,
            rules,
            layers: Default::default(),
            earned: Default::default(),
            building: Mutex::new(()),
        })
    }

    /// Counts `bytes` as used, or returns `false` if so many are not free.
    fn reserve(&self, bytes: usize) -> bool {
        self.free.fetch_update(Relaxed, Relaxed, |free| free.checked_sub(bytes as u64)).is_ok()
    }

    /// Builds a table's layers up to `live`, and those of other tables that they lead to.
    fn extend(
        &self,
        table: &EndgameTable,
        live: usize,
        go_on: &mut dyn FnMut() -> bool,
    ) -> Result<(), NotBuilt> {
        if table.layers[live].get().is_some() {
            return Ok(());
        }
        if table.missing(live) as u64 > self.free.load(Relaxed) {
            return Err(NotBuilt);
        }
        // A thread that would have to wait here searches on instead.
        let Ok(_lock) = table.building.try_lock() else { return Err(NotBuilt) };
        let mut smaller = Vec::new();
        for (beans, slot) in table.layers[..=live].iter().enumerate() {
            if let Some(layer) = slot.get() {
                smaller.push(layer);
                continue;
            }
            self.extend_after_claims(table, beans, go_on)?;
            let layer = self.next_layer(table, &smaller, go_on).ok_or(NotBuilt)?;
            smaller.push(slot.get_or_init(|| layer));
        }
        Ok(())
    }

    /// Builds the layers of other tables that a new claim can lead to from a table's layer for `live`.
    fn extend_after_claims(
        &self,
        table: &EndgameTable,
        live: usize,
        go_on: &mut dyn FnMut() -> bool,
    ) -> Result<(), NotBuilt> {
        if live < CLAIM_BEANS {
            return Ok(());
        }
        for board in with_one_more(table.layout.claims) {
            let other = self.table(board, table.rules).ok_or(NotBuilt)?;
            self.extend(other, live - CLAIM_BEANS, go_on)?;
        }
        Ok(())
    }

    /// Works out the layer that follows a table's `smaller` ones, once all that it leads to is built.
    /// None if it does not fit, or is given up.
    fn next_layer(
        &self,
        table: &EndgameTable,
        smaller: &[&Layer],
        go_on: &mut dyn FnMut() -> bool,
    ) -> Option<Layer> {
        let bytes = table.layout.entries(smaller.len());
        if !self.reserve(bytes) {
            return None;
        }
        let rules = table.rules;
        let probe = &|node| *self.entry(node, rules).expect("its layer was just built");
        let sweep = Sweep { layout: &table.layout, rules, smaller, probe };
        let layer = with_widest(
            #[inline(always)]
            || sweep.run(go_on),
        );
        if layer.is_none() {
            self.free.fetch_add(bytes as u64, Relaxed);
        }
        layer
    }
}

#[cfg(test)]
impl Tablebase {
    /// Makes a node's entry wrong by one.
    pub(crate) fn spoil(&mut self, node: Node, rules: Rules) {
        let entry = std::ptr::from_ref(self.entry(node, rules).unwrap()).addr();
        let [first, second] = place(claims_of(node.board).0, rules);
        let table = self.tables[first].get_mut().unwrap()[second].get_mut().unwrap();
        let margins = table.layers[node.live() as usize].get_mut().unwrap().margins_mut();
        margins[entry - margins.as_ptr().addr()] += 1;
    }
}

impl EndgameTable {
    /// The cost, in entries, of building this table's missing layers up to `live`. Those of other
    /// tables that they lead to are not counted.
    fn missing(&self, live: usize) -> usize {
        let missing = (0..=live).filter(|&live| self.layers[live].get().is_none());
        missing.map(|live| self.layout.entries(live) + OVERHEAD).sum()
    }
}

fn empty_slots<T>(count: usize) -> Slots<T> {
    std::iter::repeat_with(OnceLock::new).take(count).collect()
}

/// What a slot holds. An empty one is first filled by `make`, unless that fails.
fn get_or_make<T>(slot: &OnceLock<Box<T>>, make: impl FnOnce() -> Option<T>) -> Option<&T> {
    if let Some(found) = slot.get() {
        return Some(found);
    }
    let new = make()?;
    Some(slot.get_or_init(|| Box::new(new)))
}

/// Where a table is kept: the index of its group, and its own index within that.
#[inline(always)]
fn place(claims: [u64; 2], rules: Rules) -> [usize; 2] {
    let owner_keeps = rules.leftovers == Leftovers::Owner;
    // The two rules are the two bits of a number under `RULE_SETS`.
    let rule_set = 2 * usize::from(rules.passing) + usize::from(owner_keeps);
    [rule_set * SIDES + side_number(claims[0]), side_number(claims[1])]
}

/// Packs a side's claim flags into ten bits, so that each set of claims has a number of its own.
#[inline(always)]
fn side_number(flags: u64) -> usize {
    // Modulo 1023, bit n becomes bit n % 10. That differs for all nine flags.
    (flags % (SIDES as u64 - 1)) as usize
}

/// An empty board for each claim that can be added to these.
fn with_one_more(claims: [u64; 2]) -> impl Iterator<Item = Board> {
    let board = Board::from_words(claims);
    let unclaimed = (0..HOLES).filter(move |&hole| !board.is_claimed(hole));
    unclaimed.map(move |hole| {
        let mut words = claims;
        words[hole / SIDE] |= CLAIMED << (FIELD_BITS * (hole % SIDE));
        Board::from_words(words)
    })
}
