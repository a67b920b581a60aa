//! One thread's alpha-beta search of a node to a given depth.

use arrayvec::ArrayVec;

use super::BEAN;
use super::eval::evaluate;
use super::limits::Budget;
use super::node::Node;
use super::table::{Bound, Entry, Table};
use crate::rules::{Leftovers, MAX_BEANS};

pub(super) const MAX_PLY: usize = 120;
pub(super) const MAX_DEPTH: u32 = 100;
/// More than any score.
pub(super) const INFINITY: i32 = 3 * MAX_BEANS as i32 * BEAN;
const NO_LANE: usize = 15;
/// The nodes between two looks at the clock and the stop token.
const POLL: u64 = 128;

/// Moves as lanes, each seen by the player who makes it.
pub(super) type Lanes = ArrayVec<u8, MAX_PLY>;

pub(super) struct Tree<'a> {
    table: &'a Table,
    budget: &'a Budget,
    leftovers: Leftovers,
    /// The nodes not yet counted in the budget, and how many of them bring on the next poll.
    uncounted: u64,
    next_poll: u64,
    /// The budget ran out, and values returned since mean nothing.
    pub(super) halted: bool,
    pub(super) seldepth: usize,
    /// The best line from each ply.
    lines: Vec<Lanes>,
}

impl<'a> Tree<'a> {
    pub(super) fn new(table: &'a Table, budget: &'a Budget, leftovers: Leftovers) -> Tree<'a> {
        Tree {
            table,
            budget,
            leftovers,
            uncounted: 0,
            next_poll: 0,
            halted: false,
            seldepth: 0,
            lines: vec![Lanes::new(); MAX_PLY + 1],
        }
    }

    /// The value of a child of the root. At depth 0 it is sound even once the budget is spent.
    pub(super) fn value(&mut self, node: Node, depth: i32, alpha: i32, beta: i32) -> i32 {
        let value = self.search(node, depth, alpha, beta, 1);
        self.budget.count(std::mem::take(&mut self.uncounted));
        self.next_poll = 0;
        value
    }

    /// The play expected from the node last given to `value`.
    pub(super) fn line(&self) -> &Lanes {
        &self.lines[1]
    }

    #[cold]
    fn poll(&mut self) {
        self.budget.count(std::mem::take(&mut self.uncounted));
        self.halted |= self.budget.is_spent();
        self.next_poll = POLL.min(self.budget.nodes_left());
    }

    fn hash(&self, node: Node) -> u64 {
        node.hash().wrapping_add(self.leftovers as u64)
    }

    fn search(&mut self, node: Node, depth: i32, mut alpha: i32, beta: i32, ply: usize) -> i32 {
        self.uncounted += 1;
        self.seldepth = self.seldepth.max(ply);
        self.lines[ply].clear();
        if let Some(margin) = node.ending(self.leftovers) {
            return margin * BEAN;
        }
        let live = node.live() * BEAN;
        if live <= alpha {
            return live;
        } else if -live >= beta {
            return -live;
        } else if depth <= 0 || ply >= MAX_PLY {
            return evaluate(node).clamp(-live, live);
        }
        if self.uncounted >= self.next_poll {
            self.poll();
        }
        if self.halted {
            return 0;
        }

        let on_pv = beta - alpha > 1;
        let hash = self.hash(node);
        let known = self.table.get(hash);
        if let Some(entry) = known.filter(|entry| !on_pv && entry.depth >= depth) {
            match entry.bound {
                Bound::AtLeast if entry.value < beta => {}
                Bound::AtMost if entry.value > alpha => {}
                _ => return entry.value,
            }
        }
        let hint = known.map_or(NO_LANE, |entry| entry.lane);

        let mut children = ArrayVec::<_, 9>::new();
        for lane in node.board.moves() {
            let (child, gain) = node.play(lane);
            self.table.prefetch(self.hash(child));
            let cost = if lane == hint { -INFINITY } else { evaluate(child) - gain * BEAN };
            children.push((cost, lane, child, gain * BEAN));
        }
        children.sort_unstable_by_key(|&(cost, lane, ..)| (cost, lane));

        let mut best = Entry { value: -INFINITY, bound: Bound::AtMost, depth, lane: hint };
        for (index, &(_, lane, child, gain)) in children.iter().enumerate() {
            let ceiling = if index == 0 { beta } else { alpha + 1 };
            let mut value =
                gain - self.search(child, depth - 1, gain - ceiling, gain - alpha, ply + 1);
            if value >= ceiling && value < beta {
                value = gain - self.search(child, depth - 1, gain - beta, gain - alpha, ply + 1);
            }
            if self.halted {
                return 0;
            }
            best.value = best.value.max(value);
            if value > alpha {
                (alpha, best.lane) = (value, lane);
                best.bound = if value >= beta { Bound::AtLeast } else { Bound::Equal };
                if on_pv {
                    self.extend_line(ply, lane);
                }
                if value >= beta {
                    break;
                }
            }
        }
        self.table.put(hash, best);
        best.value
    }

    fn extend_line(&mut self, ply: usize, lane: usize) {
        let (above, below) = self.lines.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(lane as u8);
        above[ply].extend(below[0].iter().copied());
    }
}
