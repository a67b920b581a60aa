//! A node on the search's path: what its moves are known to be worth, and which to try next.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::bounds::Bounds;
use super::goal::Goal;
use super::key::Key;
use super::numbers::{ProofNumbers, smaller};
use super::table::{Fact, ProofTable};
use super::tablebase::Tablebase;

/// A move is given up for the next best once it looks this many times as hard, and then some.
const SLACK: f32 = 1.05;
const SLACK_NODES: f32 = 16.0;
/// Where missing the goal looks this many times as easy as reaching it, every move will have to be
/// searched, and changing between them mostly wastes time. So they get more slack.
const HOPELESS: f32 = 8.0;
const HOPELESS_SLACK: f32 = 6.0;
/// A visit that would end at once may go on until its numbers have grown by this factor.
const ROOM: f32 = 1.4;

/// A move whose worth is still open.
#[derive(Clone, Copy)]
pub(super) struct OpenMove {
    pub(super) goal: Goal,
    pub(super) key: Key,
    pub(super) numbers: ProofNumbers,
    /// It has been searched before, so its own children may have hints.
    pub(super) seen: bool,
    pub(super) offset: u8,
    gain: i8,
}

impl OpenMove {
    pub(super) fn root(goal: Goal) -> OpenMove {
        let key = Key::new(goal.node, goal.rules);
        OpenMove { goal, key, numbers: ProofNumbers::UNLIMITED, seen: true, offset: 0, gain: 0 }
    }
}

#[derive(Default)]
pub(super) struct Frame {
    pub(super) key: Key,
    pub(super) threshold: i32,
    pub(super) open: ArrayVec<OpenMove, 9>,
    /// The open move that is being searched.
    pub(super) current: usize,
    /// The node is put aside when its proof numbers come up to this...
    pub(super) limit: ProofNumbers,
    /// ...but not before the search has counted this many nodes.
    pub(super) stay_until: u64,
    pub(super) entered_at: u64,
    /// About how many nodes went into its moves on earlier visits.
    earlier_nodes: u64,
    /// The best that its settled moves are worth.
    best: Bounds,
    /// The move that makes sure of `best.lower`.
    offset: u8,
}

impl Frame {
    /// Starts on a goal that is not trivial, keeps the moves that are not, and counts those played.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        from: &OpenMove,
        table: &ProofTable,
        tablebase: &Tablebase,
    ) -> u64 {
        self.key = from.key;
        self.threshold = from.goal.threshold;
        self.best = Bounds::exactly(i32::MIN);
        self.earlier_nodes = 0;
        self.open.clear();
        let mut played = 0;
        let mut entries = ArrayVec::<(u8, i8, &i8), 9>::new();
        for offset in from.goal.node.moves() {
            let (goal, gain) = from.goal.after(offset);
            let offset = offset as u8;
            let gain = gain as i8;
            played += 1;
            if goal.trivial().is_some() {
                if self.count_in(offset, gain, goal.bounds) {
                    self.open.clear();
                    return played;
                }
            } else if let Some(entry) = tablebase.entry(goal.node, goal.rules) {
                entries.push((offset, gain, entry));
            } else {
                let key = Key::new(goal.node, goal.rules);
                let numbers = ProofNumbers::UNLIMITED;
                self.open.push(OpenMove { goal, key, numbers, seen: false, offset, gain });
            }
        }
        // In a large table each of these waits for its page to be found. Side by side, they overlap.
        for child in self.open.iter() {
            table.prefetch(&child.key);
        }
        let mut reached = false;
        for (offset, gain, &margin) in entries {
            reached = self.count_in(offset, gain, Bounds::exactly(margin.into()));
        }
        if reached {
            self.open.clear();
        }
        played
    }

    /// Counts in a move that is settled, and says whether it reaches the goal.
    #[inline(always)]
    fn count_in(&mut self, offset: u8, gain: i8, after: Bounds) -> bool {
        let worth = after.taken_from(gain.into());
        if worth.lower > self.best.lower {
            self.best.lower = worth.lower;
            self.offset = offset;
        }
        self.best.upper = self.best.upper.max(worth.upper);
        self.best.lower >= self.threshold
    }

    /// Closes an open move, or all of them if it reaches the goal.
    #[inline(always)]
    pub(super) fn settle(&mut self, index: usize, after: Bounds) {
        let OpenMove { offset, gain, .. } = self.open[index];
        if self.count_in(offset, gain, after) {
            self.open.clear();
        } else {
            self.open.swap_remove(index);
        }
    }

    /// Closes the moves that the table settles. `again` says that the node was searched before.
    #[inline(always)]
    pub(super) fn consult(&mut self, table: &ProofTable, again: bool) {
        for index in (0..self.open.len()).rev() {
            let Some(OpenMove { goal, key, .. }) = self.open.get(index) else { return };
            if let Some(fact) = table.get(key)
                && fact.bounds.reaches(goal.threshold).is_some()
            {
                self.earlier_nodes += u64::from(again) * (3 << (3 * fact.cost));
                self.settle(index, fact.bounds);
            }
        }
    }

    /// What has been proved, once no move is open.
    #[inline(always)]
    pub(super) fn fact(&self, nodes: u64) -> Fact {
        // The moves that were not needed may be worth anything.
        let reached = self.best.lower >= self.threshold;
        let upper = if reached { Bounds::WIDEST.upper } else { self.best.upper };
        let cost = (nodes - self.entered_at + self.earlier_nodes).max(1).ilog2() / 3;
        let bounds = Bounds { upper, ..self.best }.and(Bounds::WIDEST);
        Fact { bounds, offset: self.offset.into(), cost: cost.min(7) }
    }

    #[inline(always)]
    pub(super) fn numbers(&self) -> ProofNumbers {
        ProofNumbers::of(self.open.iter().map(|child| child.numbers))
    }

    /// Makes the most promising open move current, and returns the limit for its search.
    ///
    /// Where every move will have to be searched, threads with different `salt` start apart. More
    /// bias would put off the replies that show a plan to be wrong, and so waste work on it.
    #[inline(always)]
    pub(super) fn choose(&mut self, numbers: ProofNumbers, salt: u64) -> ProofNumbers {
        let is_hopeless = numbers.disproof * HOPELESS < numbers.proof;
        let salt = select_unpredictable(is_hopeless, salt, 0);
        let bias = |child: &OpenMove| (1 + (child.key.hash.wrapping_mul(salt) >> 63)) as f32;
        let mut best = 0;
        let mut least = f32::INFINITY;
        let mut second = f32::INFINITY;
        for (index, child) in self.open.iter().enumerate() {
            let size = child.numbers.disproof * bias(child);
            second = smaller(second, select_unpredictable(size < least, least, size));
            best = select_unpredictable(size < least, index, best);
            least = smaller(least, size);
        }
        self.current = best;
        let child = &self.open[best];
        let slack = select_unpredictable(is_hopeless, HOPELESS_SLACK, SLACK);
        let second_best = (second * slack + SLACK_NODES) / bias(child);
        let proof = self.limit.disproof - (numbers.disproof - child.numbers.proof);
        let limit = ProofNumbers { proof, disproof: smaller(second_best, self.limit.proof) };
        if !child.numbers.passes(limit) {
            return limit;
        }
        // A biased choice, or a stay past this node's limit, must still get some work done.
        let room = |size: f32, limit: f32| limit.max(size * ROOM + SLACK_NODES);
        ProofNumbers {
            proof: room(child.numbers.proof, proof),
            disproof: room(child.numbers.disproof, limit.disproof),
        }
    }
}
