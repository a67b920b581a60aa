//! The tables that have been built, and when to build more.
//!
//! A layer is built once the search has spent about as long on its positions as building it takes.
//! So tables cost little where they do not help.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock};

use super::layer::Layer;
use super::layout::{LayerLayout, MAX_LIVE, claims_of};
use super::sweep::Sweep;
use crate::engine::eval::with_widest;
use crate::game::{Board, FLAGS, Leftovers, Node, Rules};

/// A side's claims, as `number` gives them, are under this.
const SIDES: usize = 1024;
/// What a table costs besides its margins, in entries: the time to set up a sweep, and the memory.
const OVERHEAD: usize = 512;

type Slots<T> = Box<[OnceLock<Box<T>>]>;

pub(crate) struct Tablebase {
    /// By the rules and player 0's side, and then by player 1's.
    tables: Slots<Slots<EndgameTable>>,
    bytes: u64,
    free: AtomicU64,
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
        Tablebase {
            tables: slots(if bytes == 0 { 0 } else { 4 * SIDES }),
            bytes,
            free: bytes.into(),
        }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(crate) fn used(&self) -> u64 {
        self.bytes - self.free.load(Relaxed)
    }

    /// Where a node's margin to come is kept, if its layer is built.
    #[inline(always)]
    pub(crate) fn entry(&self, node: Node, rules: Rules) -> Option<&i8> {
        let live = node.live() as usize;
        if live > MAX_LIVE {
            return None;
        }
        let (claims, player) = claims_of(node.board);
        let [first, second] = place(claims, rules);
        let EndgameTable { layout, layers, .. } =
            &**self.tables.get(first)?.get()?[second].get()?;
        let layer = layers[live].get()?;
        let [front, back] = layout.halves(node.board, player);
        let (count, front) = layout.front.rank(front);
        let (_, back) = layout.back.rank(back);
        layer.margins().get(layer.rows.row(layout, count, back, player).start + front)
    }

    /// Notes that a search has spent as long on nodes like this one as `entries` take to build, and
    /// builds their layer if that has paid for it. A build is given up when `go_on` says so.
    pub(crate) fn earn(
        &self,
        node: Node,
        rules: Rules,
        entries: usize,
        go_on: &mut dyn FnMut() -> bool,
    ) {
        let live = node.live() as usize;
        let Some(table) = self.table(node.board, rules).filter(|_| live <= MAX_LIVE) else {
            return;
        };
        let earned = table.earned[live].fetch_add(entries, Relaxed) + entries;
        // The less memory is left, the more a layer must be needed.
        let share = self.free.load(Relaxed) as f32 / self.bytes as f32;
        let worth = (earned as f32 * share) as usize;
        if worth >= table.missing(live) && self.extend(table, live, go_on).is_none() {
            table.earned[live].store(0, Relaxed);
        }
    }

    /// Builds a node's layer. None if it has no table, does not fit, or is given up.
    pub(crate) fn build(
        &self,
        node: Node,
        rules: Rules,
        go_on: &mut dyn FnMut() -> bool,
    ) -> Option<()> {
        let live = Some(node.live() as usize).filter(|&live| live <= MAX_LIVE)?;
        self.extend(self.table(node.board, rules)?, live, go_on)
    }

    /// The table for a board's claims. None without a claim, or without memory.
    fn table(&self, board: Board, rules: Rules) -> Option<&EndgameTable> {
        let claims = claims_of(board).0;
        let [first, second] = place(claims, rules);
        let row = made(self.tables.get(first)?, || {
            self.take(SIDES * size_of::<OnceLock<Box<EndgameTable>>>()).map(|()| slots(SIDES))
        })?;
        made(&row[second], || {
            let layout = LayerLayout::new(claims)?;
            self.take(size_of::<EndgameTable>())?;
            let (layers, earned, building) = Default::default();
            Some(EndgameTable { layout, rules, layers, earned, building })
        })
    }

    fn take(&self, bytes: usize) -> Option<()> {
        self.free
            .fetch_update(Relaxed, Relaxed, |free| free.checked_sub(bytes as u64))
            .ok()
            .map(drop)
    }

    /// Builds a table's layers up to `live`, and those of other tables that they lead to.
    fn extend(
        &self,
        table: &EndgameTable,
        live: usize,
        go_on: &mut dyn FnMut() -> bool,
    ) -> Option<()> {
        if table.layers[live].get().is_some() {
            return Some(());
        }
        if table.missing(live) as u64 > self.free.load(Relaxed) {
            return None;
        }
        // A thread that would have to wait here searches on instead.
        let _alone = table.building.try_lock().ok()?;
        let EndgameTable { layout, rules, layers, .. } = table;
        let mut smaller = Vec::new();
        for (live, slot) in layers.iter().enumerate().take(live + 1) {
            if slot.get().is_none() {
                if let Some(left) = live.checked_sub(4) {
                    for claimed in with_one_more(layout.claims) {
                        self.extend(self.table(claimed, *rules)?, left, go_on)?;
                    }
                }
                let probe = &|node| *self.entry(node, *rules).expect("its layer was just built");
                let sweep = Sweep { layout, rules: *rules, smaller: &smaller, probe };
                let layer = self.fill(&sweep, go_on)?;
                slot.get_or_init(|| layer);
            }
            smaller.extend(slot.get());
        }
        Some(())
    }

    fn fill(&self, sweep: &Sweep, go_on: &mut dyn FnMut() -> bool) -> Option<Layer> {
        let bytes = sweep.layout.entries(sweep.smaller.len());
        self.take(bytes)?;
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
    /// What it would take to have the layers up to `live`, in entries, apart from other tables.
    fn missing(&self, live: usize) -> usize {
        let missing = (0..=live).filter(|&live| self.layers[live].get().is_none());
        missing.map(|live| self.layout.entries(live) + OVERHEAD).sum()
    }
}

fn slots<T>(count: usize) -> Slots<T> {
    std::iter::repeat_with(OnceLock::new).take(count).collect()
}

fn made<T>(slot: &OnceLock<Box<T>>, make: impl FnOnce() -> Option<T>) -> Option<&T> {
    let found = slot.get().or_else(|| make().map(|new| slot.get_or_init(|| Box::new(new))));
    found.map(Box::as_ref)
}

#[inline(always)]
fn place(claims: [u64; 2], rules: Rules) -> [usize; 2] {
    // Modulo 1023 a flag lands on its bit's place modulo 10, which differs for all nine.
    let number = |flags: u64| (flags % (SIDES as u64 - 1)) as usize;
    let rules = 2 * usize::from(rules.passing) + usize::from(rules.leftovers == Leftovers::Owner);
    [rules * SIDES + number(claims[0]), number(claims[1])]
}

/// An empty board for each claim that can be added to these.
fn with_one_more(claims: [u64; 2]) -> impl Iterator<Item = Board> {
    let flags = (0..18).map(|hole| (hole / 9, FLAGS & 127 << (7 * (hole % 9))));
    flags.filter(move |&(side, flag)| claims[side] & flag == 0).map(move |(side, flag)| {
        let mut words = claims;
        words[side] |= flag;
        Board::from_words(words)
    })
}
