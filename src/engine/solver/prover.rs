//! A depth-first proof-number search: is a node's margin to come at least some threshold?
//!
//! It stays under a move while that looks like the cheapest way to an answer, and then puts it
//! aside for another. Proof numbers choose only where to look: a fact comes from other facts alone.
//! It keeps its own stack, since a game can last longer than a thread's stack would.

use std::sync::Arc;

use super::fact::Fact;
use super::frame::{Frame, OpenMove, Shelf};
use super::goal::Goal;
use super::numbers::ProofNumbers;
use super::proof::{Poll, Proof};
use super::tablebase::{MAX_LIVE, Tablebase};
use super::tables::Tables;
use crate::engine::eval::with_widest;

/// The nodes between two polls. The visit that passes this count may add up to 90 more.
const POLL_EVERY: u64 = 200;
/// The nodes between two looks at what other threads have done. A thread that looks more often
/// keeps leaving its work for theirs.
const SHARE_EVERY: u64 = 1 << 16;
/// A node whose likelier proof looks under this size is not put aside. To finish it costs less than
/// to come back to it.
const FINISH_SIZE: f32 = 32.0;
/// A visit gets at least this share of its parent's nodes so far. That alone ends every search,
/// whatever the guide says and however small the table is.
const STAY_SHARE: u64 = 4096;
/// It also gets this share of the nodes of its own earlier visits. So a node that the guide took for
/// far easier than it is comes up only a few times more.
const RETURN_SHARE: u64 = 3;
/// With fewer live beans than this, lines are long and thin, and walking down one again costs more
/// than a better choice of move saves. So each visit gets this many more nodes.
const LAST_BEANS: i32 = 14;
const LAST_BEANS_STAY: u64 = 200;
/// A thread's shelf may take the memory of the hints, divided by this.
const SHELF_SHARE: usize = 2;

/// One visit in this many is counted towards an endgame table, so that threads seldom meet there.
const SAMPLE: u64 = 16;
/// A visit takes about as long as this many entries of such a table do, with the visits to come.
const VISIT_WORTH: usize = 250;

/// One thread's search.
pub(super) struct Prover<'a> {
    tables: &'a Tables,
    tablebase: Arc<Tablebase>,
    poll: Poll<'a>,
    /// Set when other threads work on the same goal. Each has its own.
    salt: Option<u64>,
    /// The first `depth` are the path from the root. The rest are kept for use again.
    #[expect(clippy::vec_box, reason = "frames change places with those of the shelf")]
    frames: Vec<Box<Frame>>,
    depth: usize,
    shelf: Shelf,
    nodes: u64,
    polled_at: u64,
    shared_at: u64,
}

impl<'a> Prover<'a> {
    /// A search with an empty path. `thread` is its number if several threads share the goal, and
    /// `None` if it works alone.
    pub(super) fn new(tables: &'a Tables, thread: Option<usize>, poll: Poll<'a>) -> Prover<'a> {
        // The first thread's salt is 0, and the others' lie far apart.
        let salt = thread.map(|thread| (thread as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let tablebase = tables.fresh_tablebase();
        Prover {
            tables,
            tablebase,
            poll,
            salt,
            frames: Vec::new(),
            depth: 0,
            shelf: Shelf::new(tables.hints.bytes() / SHELF_SHARE),
            nodes: 0,
            polled_at: 0,
            shared_at: 0,
        }
    }

    /// Searches until the goal is settled, or the poll says to stop. Returns all that is then known
    /// of its node.
    pub(super) fn prove(&mut self, goal: Goal) -> Proof {
        let known = self.tables.known(&self.tablebase, goal.node, goal.rules);
        if known.bounds.reaches(goal.threshold).is_some() {
            return known;
        }
        self.depth = 0;
        self.enter(&OpenMove::root(goal), ProofNumbers::UNLIMITED, 0);
        let fact = with_widest(
            #[inline(always)]
            || self.run(),
        );
        known.and(fact.map(Proof::from))
    }

    /// Searches from the path as it stands. Returns the root's fact, or None if it is stopped.
    #[inline(always)]
    fn run(&mut self) -> Option<Fact> {
        loop {
            if self.nodes - self.polled_at >= POLL_EVERY && !self.pause() {
                return None;
            }
            let (above, below) = self.frames.split_at_mut(self.depth - 1);
            let parent = above.last_mut().map(Box::as_mut);
            let frame = &mut below[0];

            // The node is settled.
            if frame.open.is_empty() {
                let fact = frame.fact(self.nodes);
                if frame.is_worth_storing || parent.is_none() {
                    self.tables.table.put(&frame.key, fact);
                }
                let Some(parent) = parent else { return Some(fact) };
                parent.settle(parent.current, fact.bounds);
                self.depth -= 1;
                continue;
            }

            // Another node now looks more promising.
            let numbers = frame.numbers();
            let may_leave = self.nodes >= frame.stay_until && numbers.least() >= FINISH_SIZE;
            if parent.is_some() && may_leave && numbers.passes(frame.limit) {
                frame.put_aside(self.tables, parent, self.nodes);
                frame.end_visit(self.nodes);
                self.shelf.put(frame);
                self.depth -= 1;
                continue;
            }

            // The search goes one move deeper.
            let limit = frame.choose(numbers, self.salt.unwrap_or(0));
            let child = frame.open[frame.current];
            let stay = least_stay(&child, self.nodes - frame.entered_at);
            self.enter(&child, limit, stay);
            if counts_towards_table(&child) && !self.earn_table(&child.goal) {
                return None;
            }
        }
    }

    /// Puts the goal after a move on the path. It stays there until it is settled, or until it has
    /// had `stay` nodes and its proof numbers have come up to `limit`.
    #[inline(always)]
    fn enter(&mut self, child: &OpenMove, limit: ProofNumbers, stay: u64) {
        if self.depth == self.frames.len() {
            self.frames.push(Box::default());
        }
        let frame = &mut self.frames[self.depth];
        self.depth += 1;
        let is_resumed = child.was_searched() && self.shelf.take(child, frame);
        frame.limit = limit;
        frame.entered_at = self.nodes;
        frame.stay_until = self.nodes + stay;
        if is_resumed && self.salt.is_some() {
            // Other threads may have settled some of its moves since.
            frame.settle_from_table(self.tables);
        }
        // A resumed visit counts as a node too, so that every step brings a poll nearer.
        self.nodes += if is_resumed { 1 } else { frame.start(child, self.tables, &self.tablebase) };
        self.tables.hints.prefetch(frame.goal_hash());
    }

    /// Counts a visit towards the endgame table that would have spared it, which is built once
    /// enough are counted. Returns `false` if the poll says to stop during that.
    #[cold]
    fn earn_table(&mut self, goal: &Goal) -> bool {
        // Only one visit in `SAMPLE` comes here, so it stands for the others too.
        let entries = SAMPLE as usize * VISIT_WORTH;
        let mut go_on = true;
        self.tablebase.earn(goal.node, goal.rules, entries, &mut || {
            go_on = (self.poll)(0);
            go_on
        });
        if !go_on {
            self.leave_hints();
        }
        go_on
    }

    /// Polls, and now and then swaps findings with other threads. Returns `false` if the search is
    /// to stop. It then leaves hints, from which a later search picks up.
    #[cold]
    fn pause(&mut self) -> bool {
        let go_on = self.report();
        if self.tablebase.is_stale() {
            self.tablebase = self.tables.fresh_tablebase();
        }
        let is_time_to_share = self.salt.is_some() && self.nodes - self.shared_at >= SHARE_EVERY;
        if is_time_to_share || !go_on {
            self.leave_hints();
        }
        if is_time_to_share {
            self.shared_at = self.nodes;
            self.catch_up();
        }
        go_on
    }

    /// Stores a hint for every open node on the path, from the deepest up. The path stays as it is.
    fn leave_hints(&mut self) {
        for depth in (0..self.depth).rev() {
            let (above, below) = self.frames.split_at_mut(depth);
            // With no open move, even a goal that is reached has the numbers of one that is missed.
            if !below[0].open.is_empty() {
                below[0].put_aside(self.tables, above.last_mut().map(Box::as_mut), self.nodes);
            }
        }
    }

    /// Tells the poll of the nodes since it was last called, and lets the table grow by them.
    /// Returns `false` if the poll says to stop.
    fn report(&mut self) -> bool {
        let fresh = self.nodes - self.polled_at;
        self.polled_at = self.nodes;
        self.tables.table.grow(fresh);
        (self.poll)(fresh)
    }

    /// Takes in what other threads have found of the moves along the path. If they have settled a
    /// move that is being searched, the path is cut back to the node before it.
    fn catch_up(&mut self) {
        for depth in 0..self.depth - 1 {
            let frame = &mut self.frames[depth];
            let current = frame.open[frame.current].offset;
            frame.settle_from_table(self.tables);
            frame.recall_hints(self.tables);
            let Some(index) = frame.open.iter().position(|child| child.offset == current) else {
                self.depth = depth + 1;
                return;
            };
            frame.current = index;
        }
    }
}

/// The fewest nodes that a visit to `child` gets, when the visit to its parent has `spent` so many.
#[inline(always)]
fn least_stay(child: &OpenMove, spent: u64) -> u64 {
    let for_last_beans = if child.goal.node.live() < LAST_BEANS { LAST_BEANS_STAY } else { 0 };
    spent / STAY_SHARE + child.nodes / RETURN_SHARE + for_last_beans
}

/// Whether a visit is among those that are counted towards an endgame table.
#[inline(always)]
fn counts_towards_table(child: &OpenMove) -> bool {
    // These bits of the hash do not choose the node's bucket.
    let is_sampled = (child.key().hash >> 40).is_multiple_of(SAMPLE);
    is_sampled && child.goal.node.live() <= MAX_LIVE as i32
}

impl Drop for Prover<'_> {
    /// Reports the nodes since the last poll, so that none goes uncounted.
    fn drop(&mut self) {
        if self.nodes > self.polled_at {
            self.report();
        }
    }
}
