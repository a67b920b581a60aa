//! One thread's alpha-beta search of a node to a given depth.

use arrayvec::ArrayVec;

use super::BEAN;
use super::busy::Busy;
use super::cache::Cache;
use super::limits::Budget;
use super::net::Net;
use super::node::{Child, Children, Node};
use super::order::Order;
use super::prune::{self, PLY};
use super::solver::Solver;
use super::table::{Bound, Entry, Table};
use crate::rules::{Leftovers, MAX_BEANS};

pub(super) const MAX_PLY: usize = 120;
pub(super) const MAX_DEPTH: u32 = 100;
/// More than any score.
pub(super) const INFINITY: i32 = 3 * MAX_BEANS as i32 * BEAN;
const NO_LANE: usize = 15;
/// The nodes between two looks at the clock and the stop token.
const POLL: u64 = 128;
/// Threads share out the moves of nodes this deep. Shallower ones are over too soon.
const SHARED_DEPTH: i32 = 6 * PLY;

/// Moves as lanes, each seen by the player who makes it.
pub(super) type Lanes = ArrayVec<u8, MAX_PLY>;

/// What all the threads of a search have in common.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub(super) table: &'a Table,
    pub(super) solver: &'a Solver,
    pub(super) cache: &'a Cache,
    pub(super) net: &'a Net,
    pub(super) budget: &'a Budget,
    pub(super) leftovers: Leftovers,
    /// None with one thread.
    pub(super) busy: Option<&'a Busy>,
}

pub(super) struct Tree<'a> {
    shared: Shared<'a>,
    /// The nodes not yet counted in the budget, and how many of them bring on the next poll.
    uncounted: u64,
    next_poll: u64,
    /// The budget ran out, and values returned since mean nothing.
    halted: bool,
    pub(super) seldepth: usize,
    /// What the root's mover adds to an estimate for each live bean.
    pub(super) daring: i32,
    /// The best line from each ply.
    lines: Vec<Lanes>,
}

impl<'a> Tree<'a> {
    pub(super) fn new(shared: Shared<'a>) -> Tree<'a> {
        let lines = (0..=MAX_PLY).map(|_| Lanes::new()).collect();
        Tree { shared, uncounted: 0, next_poll: 0, halted: false, seldepth: 0, daring: 0, lines }
    }

    /// The net's value of a child of the root, which needs no budget.
    pub(super) fn glance(&mut self, node: Node) -> i32 {
        self.start(node, 0, -INFINITY, INFINITY)
    }

    /// The value of a child of the root. `None` if the budget ran out.
    pub(super) fn value(&mut self, node: Node, depth: i32, alpha: i32, beta: i32) -> Option<i32> {
        Some(self.start(node, depth, alpha, beta)).filter(|_| !self.halted)
    }

    fn start(&mut self, node: Node, depth: i32, alpha: i32, beta: i32) -> i32 {
        let value = self.search(node, depth * PLY, alpha, beta, 1);
        self.shared.budget.count(std::mem::take(&mut self.uncounted));
        self.next_poll = 0;
        value
    }

    /// The play expected from the node last given to `value`.
    pub(super) fn line(&self) -> &Lanes {
        &self.lines[1]
    }

    #[cold]
    fn poll(&mut self) {
        let budget = self.shared.budget;
        budget.count(std::mem::take(&mut self.uncounted));
        self.halted |= budget.is_spent();
        self.next_poll = POLL.min(budget.nodes_left());
    }

    fn hash(&self, node: Node) -> u64 {
        node.hash().wrapping_add(self.shared.leftovers as u64)
    }

    /// Answers without trying a move wherever that will do: from the rules, the net or the table.
    fn search(&mut self, node: Node, depth: i32, alpha: i32, beta: i32, ply: usize) -> i32 {
        let Shared { table, cache, net, leftovers, .. } = self.shared;
        self.uncounted += 1;
        self.seldepth = self.seldepth.max(ply);
        self.lines[ply].clear();
        if let Some(margin) = node.ending(leftovers) {
            return margin * BEAN;
        }
        let live = node.live() * BEAN;
        if live <= alpha {
            return live;
        } else if -live >= beta {
            return -live;
        }

        let (hash, mut children, mut judgement) = (self.hash(node), Children::new(), None);
        let mut estimate = cache.get(hash).unwrap_or_else(|| {
            node.expand(&mut children);
            let estimate = judgement.insert(net.judge(node, &children)).estimate;
            cache.put(hash, estimate);
            estimate
        });
        let bonus = if ply.is_multiple_of(2) { self.daring } else { -self.daring } * node.live();
        estimate.value = (estimate.value + bonus).clamp(-live, live);
        let on_pv = beta - alpha > 1;
        let depth = if on_pv { depth } else { prune::depth_needed(estimate, beta, depth) };
        if depth <= 0 || ply >= MAX_PLY {
            return estimate.value;
        }
        if self.uncounted >= self.next_poll {
            self.poll();
        }

        // Sowing fills the wait for the table.
        table.prefetch(hash);
        if judgement.is_none() {
            node.expand(&mut children);
        }
        children.iter().for_each(|child| cache.prefetch(self.hash(child.node)));
        let known = table.get(hash);
        if let Some(entry) = known.filter(|entry| !on_pv && entry.settles(depth, beta)) {
            return entry.value;
        }
        let hint = known.map_or(NO_LANE, |entry| entry.lane);
        let moves = Order::new(net, node, &mut children, judgement, hint);
        let Some(best) = self.try_moves(moves, depth, alpha, beta, ply) else { return 0 };
        table
            .put(hash, Entry { lane: if best.lane == NO_LANE { hint } else { best.lane }, ..best });
        best.value
    }

    /// Principal variation search: after the first move, each is only asked whether it is better.
    /// `None` if the budget ran out.
    #[inline(always)]
    fn try_moves(
        &mut self,
        mut moves: Order<'_>,
        depth: i32,
        mut alpha: i32,
        beta: i32,
        ply: usize,
    ) -> Option<Entry> {
        let (on_pv, next) = (beta - alpha > 1, depth - PLY);
        let mut best = Entry { value: -INFINITY, bound: Bound::AtMost, depth, lane: NO_LANE };
        let busy = self.shared.busy.filter(|_| depth >= SHARED_DEPTH);
        // The moves that another thread was on. By the time they come up, the table may have them.
        let mut put_off = ArrayVec::<(Child, i32), 9>::new();
        for rank in 0.. {
            let wanted =
                |&(_, lack): &(Child, i32)| rank == 0 || on_pv || !prune::is_hopeless(lack, depth);
            let fresh = moves.next().filter(wanted);
            let Some((child, lack)) = fresh.or_else(|| put_off.pop_at(0)) else { break };
            let value = if rank == 0 {
                self.worth(child, next, alpha, beta, ply)?
            } else if let Some(busy) = busy {
                let hash = child.node.hash();
                if fresh.is_some() && busy.is_taken(hash) {
                    put_off.push((child, lack));
                    continue;
                }
                busy.take(hash);
                let value = self.challenge(child, lack, next, alpha, beta, ply);
                busy.leave(hash);
                value?
            } else {
                self.challenge(child, lack, next, alpha, beta, ply)?
            };
            best.value = best.value.max(value);
            if value >= beta {
                return Some(Entry { bound: Bound::AtLeast, lane: child.lane.into(), ..best });
            } else if value > alpha {
                (alpha, best.lane, best.bound) = (value, child.lane.into(), Bound::Equal);
                self.extend_line(ply, child.lane);
            }
        }
        Some(best)
    }

    /// A later move's worth, searched in full only if shallower looks find it better than `alpha`.
    #[inline(always)]
    fn challenge(
        &mut self,
        child: Child,
        lack: i32,
        depth: i32,
        alpha: i32,
        beta: i32,
        ply: usize,
    ) -> Option<i32> {
        let mut value = self.worth(child, depth - prune::reduction(lack), alpha, alpha + 1, ply)?;
        if value > alpha && depth > 0 {
            value = self.worth(child, depth, alpha, alpha + 1, ply)?;
        }
        if value > alpha && value < beta {
            value = self.worth(child, depth, alpha, beta, ply)?;
        }
        Some(value)
    }

    /// What a move is worth to the player who makes it. `None` if the budget ran out.
    #[inline(always)]
    fn worth(
        &mut self,
        child: Child,
        depth: i32,
        alpha: i32,
        beta: i32,
        ply: usize,
    ) -> Option<i32> {
        if self.halted {
            return None;
        }
        let gain = i32::from(child.gain) * BEAN;
        let value = gain - self.search(child.node, depth, gain - beta, gain - alpha, ply + 1);
        (!self.halted).then_some(value)
    }

    fn extend_line(&mut self, ply: usize, lane: u8) {
        let (above, below) = self.lines.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(lane);
        above[ply].extend(below[0].iter().copied());
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Limits, Searcher, Stop};
    use super::*;

    /// The value and the nodes of a search, in which every move may be taken by another thread.
    fn search(node: Node, moves_are_taken: bool) -> (Option<i32>, u64) {
        let (Searcher { table, cache, solver, .. }, busy) =
            (&Searcher::new(1).unwrap(), Busy::new());
        for lane in node.board.moves().filter(|_| moves_are_taken) {
            busy.take(node.play(lane).0.hash());
        }
        let (leftovers, budget) =
            (Leftovers::Uncounted, &Budget::new(&Limits::default(), &Stop::default()));
        let net = Net::built_in(leftovers);
        let shared = Shared { table, solver, cache, net, budget, leftovers, busy: Some(&busy) };
        (Tree::new(shared).value(node, SHARED_DEPTH / PLY, -INFINITY, INFINITY), budget.nodes())
    }

    #[test]
    fn moves_that_are_put_off_are_still_searched() {
        let (node, _) = Node::new(&"1,2,1,3,6,14*,2,5,0/0,2,0,1,12*,2,1,0,2 p2".parse().unwrap());
        assert_eq!(search(node, true), search(node, false));
    }
}
