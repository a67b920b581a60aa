//! The null-window search: is a node's margin to come at least some threshold?
//!
//! It keeps its own stack, since a game can last longer than a thread's stack would.

use arrayvec::ArrayVec;

use super::bounds::Bounds;
use super::table::{Fact, Key, Table};
use super::{Poll, Proof, order};
use crate::rules::Leftovers;
use crate::search::node::Node;

/// The nodes between two polls.
const POLL_EVERY: u64 = 256;

/// A move whose worth is still open.
#[derive(Clone, Copy)]
struct Child {
    node: Node,
    key: Key,
    lane: usize,
    gain: i32,
    /// The lowest is tried first.
    rank: i32,
}

/// A node on the path from the root.
struct Frame {
    key: Key,
    threshold: i32,
    /// What the node's moves have been shown to be worth so far, at best.
    best: Bounds,
    /// The move that makes sure of `best.lower`.
    lane: usize,
    /// The next to try is the last.
    open: ArrayVec<Child, 9>,
    nodes_before: u64,
}

impl Frame {
    #[inline(always)]
    fn count_in(&mut self, lane: usize, worth: Bounds) {
        if worth.lower > self.best.lower {
            (self.best.lower, self.lane) = (worth.lower, lane);
        }
        self.best.upper = self.best.upper.max(worth.upper);
    }

    /// Counts a move in if `worth` settles it, and says whether it did.
    #[inline(always)]
    fn settles(&mut self, lane: usize, worth: Bounds) -> bool {
        let settled = worth.reaches(self.threshold).is_some();
        if settled {
            self.count_in(lane, worth);
        }
        settled
    }

    #[inline(always)]
    fn is_reached(&self) -> bool {
        self.best.lower >= self.threshold
    }
}

/// One thread's search.
pub(super) struct Prover<'a> {
    table: &'a Table,
    leftovers: Leftovers,
    poll: Poll<'a>,
    path: Vec<Frame>,
    nodes: u64,
    nodes_polled: u64,
}

impl<'a> Prover<'a> {
    pub(super) fn new(table: &'a Table, leftovers: Leftovers, poll: Poll<'a>) -> Prover<'a> {
        Prover { table, leftovers, poll, path: Vec::new(), nodes: 0, nodes_polled: 0 }
    }

    /// What is known of `node` without a search.
    pub(super) fn known(&self, node: Node) -> Proof {
        let bounds = Bounds::of(node, self.leftovers);
        let any = node.board.moves().next().filter(|_| node.ending(self.leftovers).is_none());
        let stored = self.table.get(&Key::new(node, self.leftovers));
        Proof { bounds, best: any }.and(stored.map(Proof::from))
    }

    /// Searches until the bounds settle `threshold`, or the poll says to stop.
    pub(super) fn prove(&mut self, node: Node, threshold: i32) -> Proof {
        let known = self.known(node);
        if known.bounds.reaches(threshold).is_some() {
            return known;
        }
        self.path.clear();
        self.enter(node, Key::new(node, self.leftovers), threshold);
        known.and(self.run().map(Proof::from))
    }

    fn run(&mut self) -> Option<Fact> {
        loop {
            if self.nodes - self.nodes_polled >= POLL_EVERY && !self.report() {
                return None;
            }
            let frame = self.path.last_mut()?;
            if let Some(&Child { node, key, gain, .. }) = frame.open.last()
                && !frame.is_reached()
            {
                let threshold = gain - frame.threshold + 1;
                self.enter(node, key, threshold);
                continue;
            }
            let fact = self.leave()?;
            let Some(parent) = self.path.last_mut() else { return Some(fact) };
            let child = parent.open.pop()?;
            parent.count_in(child.lane, fact.bounds.taken_from(child.gain));
        }
    }

    /// Tells the poll of the nodes since it was last called, and returns its answer.
    fn report(&mut self) -> bool {
        let fresh = self.nodes - std::mem::replace(&mut self.nodes_polled, self.nodes);
        (self.poll)(fresh)
    }

    /// Puts a node whose game is not over on the path, with the moves that need a search.
    #[inline(always)]
    fn enter(&mut self, node: Node, key: Key, threshold: i32) {
        let (best, nodes_before) = (Bounds::exactly(i32::MIN), self.nodes);
        self.path.push(Frame {
            key,
            threshold,
            best,
            lane: 0,
            open: ArrayVec::new(),
            nodes_before,
        });
        let Some(frame) = self.path.last_mut() else { return };
        for lane in node.board.moves() {
            let (node, gain) = node.play(lane);
            self.nodes += 1;
            if !frame.settles(lane, Bounds::of(node, self.leftovers).taken_from(gain)) {
                let key = Key::new(node, self.leftovers);
                self.table.prefetch(&key);
                frame.open.push(Child { node, key, lane, gain, rank: 0 });
            } else if frame.is_reached() {
                return;
            }
        }
        for index in (0..frame.open.len()).rev() {
            let Child { key, lane, gain, .. } = frame.open[index];
            let stored = self.table.get(&key);
            if stored.is_some_and(|fact| frame.settles(lane, fact.bounds.taken_from(gain))) {
                if frame.is_reached() {
                    return;
                }
                frame.open.swap_remove(index);
            }
        }
        if frame.open.len() > 1 {
            frame
                .open
                .iter_mut()
                .for_each(|child| child.rank = order::rank(child.node, child.gain));
            frame.open.sort_unstable_by_key(|child| -child.rank);
        }
    }

    /// Takes the last node, which is settled, off the path and stores what was proved.
    #[inline(always)]
    fn leave(&mut self) -> Option<Fact> {
        let frame = self.path.last()?;
        // Moves that were not needed may be worth anything.
        let upper = if frame.is_reached() { Bounds::WIDEST.upper } else { frame.best.upper };
        let cost = ((self.nodes - frame.nodes_before).max(1).ilog2() / 3).min(7);
        let bounds = Bounds { upper, ..frame.best }.and(Bounds::WIDEST);
        let fact = Fact { bounds, lane: frame.lane, cost };
        self.table.put(&frame.key, fact);
        self.path.truncate(self.path.len() - 1);
        Some(fact)
    }
}

impl Drop for Prover<'_> {
    fn drop(&mut self) {
        if self.nodes > self.nodes_polled {
            self.report();
        }
    }
}
