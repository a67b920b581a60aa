//! One thread's alpha-beta search of a node to a given depth.

use arrayvec::ArrayVec;

use super::abdada::InProgress;
use super::cache::Cache;
use super::constants::Constants;
use super::limits::Budget;
use super::order::{Order, OrderedMove};
use super::prune::PLY;
use super::table::{Bound, TableEntry, TranspositionTable};
use crate::engine::eval::{BEAN, Evaluation, Net, expand, with_widest};
use crate::engine::solver::Solver;
use crate::game::{Child, Children, MAX_BEANS, Node, PASS, Rules};

pub(super) const MAX_PLY: usize = 120;
pub(super) const MAX_DEPTH: u32 = 100;
/// More than any score.
pub(super) const INFINITY: i32 = 3 * MAX_BEANS as i32 * BEAN;
const NO_MOVE: usize = 15;
/// The nodes between two looks at the clock and the stop token.
const POLL: u64 = 128;
/// Threads share out the moves of nodes this deep. Shallower ones are over too soon.
const SHARED_DEPTH: i32 = 6 * PLY;

/// Moves as offsets, each seen by the player who makes it.
pub(super) type Line = ArrayVec<u8, MAX_PLY>;

/// What all the threads of a search have in common.
#[derive(Clone, Copy)]
pub(super) struct SharedSearch<'a> {
    pub(super) table: &'a TranspositionTable,
    pub(super) solver: &'a Solver,
    pub(super) cache: &'a Cache,
    pub(super) net: &'a Net,
    pub(super) constants: &'a Constants,
    pub(super) budget: &'a Budget,
    pub(super) rules: Rules,
    /// None with one thread.
    pub(super) in_progress: Option<&'a InProgress>,
}

pub(super) struct Tree<'a> {
    shared: SharedSearch<'a>,
    /// The nodes not yet counted in the budget, and how many of them bring on the next poll.
    uncounted: u64,
    next_poll: u64,
    /// The budget ran out, and values returned since mean nothing.
    halted: bool,
    pub(super) seldepth: usize,
    /// What the root's mover adds to an estimate for each live bean.
    pub(super) contempt: i32,
    /// The best line from each ply.
    lines: Vec<Line>,
    /// For each ply, the last estimate on the way there, as a value of that ply's node.
    expected: [Option<i32>; MAX_PLY + 2],
}

impl<'a> Tree<'a> {
    pub(super) fn new(shared: SharedSearch<'a>) -> Tree<'a> {
        let lines = (0..=MAX_PLY + 1).map(|_| Line::new()).collect();
        Tree {
            shared,
            uncounted: 0,
            next_poll: 0,
            halted: false,
            seldepth: 0,
            contempt: 0,
            lines,
            expected: [None; MAX_PLY + 2],
        }
    }

    /// The net's value of a child of the root, which needs no budget.
    pub(super) fn static_eval(&mut self, node: Node) -> i32 {
        self.start(node, 0, -INFINITY, INFINITY)
    }

    /// The value of a child of the root. `None` if the budget ran out.
    pub(super) fn value(&mut self, node: Node, depth: i32, alpha: i32, beta: i32) -> Option<i32> {
        let value = self.start(node, depth, alpha, beta);
        if self.halted { None } else { Some(value) }
    }

    /// Searches a child of the root to a depth in whole plies, and counts its nodes in the budget.
    fn start(&mut self, node: Node, depth: i32, alpha: i32, beta: i32) -> i32 {
        self.expected[1] = None;
        let value = self.search(node, depth * PLY, alpha, beta, 1);
        self.shared.budget.count(std::mem::take(&mut self.uncounted));
        self.next_poll = 0;
        value
    }

    /// The play expected from the node last given to `value`.
    pub(super) fn line(&self) -> &Line {
        &self.lines[1]
    }

    /// Counts the nodes so far in the budget, and halts the search if that is spent.
    #[cold]
    fn poll(&mut self) {
        let budget = self.shared.budget;
        budget.count(std::mem::take(&mut self.uncounted));
        self.halted |= budget.is_spent();
        self.next_poll = POLL.min(budget.nodes_left());
    }

    /// A node's hash, with the rules mixed in, so that values under different rules never share an
    /// entry.
    fn hash(&self, node: Node) -> u64 {
        let rules = self.shared.rules;
        let rules_number = rules.leftovers as u64 + 2 * u64::from(rules.passing);
        node.hash().wrapping_add(rules_number)
    }

    /// A node's value: `visit`, compiled for the processor's widest instructions.
    fn search(&mut self, node: Node, depth: i32, alpha: i32, beta: i32, ply: usize) -> i32 {
        with_widest(
            #[inline(always)]
            || self.visit(node, depth, alpha, beta, ply),
        )
    }

    /// A node's value for its mover. It tries the moves only if the rules, the net's estimate and
    /// the table all fail to answer. Once the search is halted, the value means nothing.
    #[inline(always)]
    fn visit(&mut self, node: Node, depth: i32, alpha: i32, beta: i32, ply: usize) -> i32 {
        let SharedSearch { table, cache, net, rules, constants, .. } = self.shared;
        self.uncounted += 1;
        self.seldepth = self.seldepth.max(ply);
        self.lines[ply].clear();
        if let Some(margin) = node.ending(rules) {
            return margin * BEAN;
        }
        // No margin to come is wider than the live beans.
        let live = node.live() * BEAN;
        if live <= alpha {
            return live;
        } else if -live >= beta {
            return -live;
        }
        if rules.passing && node.board.moves().is_empty() {
            // A pass costs no depth, and the net is never asked about it.
            self.expected[ply + 1] = self.expected[ply].map(|value| -value);
            let (passed, _) = node.play(rules, PASS);
            let value = -self.search(passed, depth, -beta, -alpha, ply + 1);
            self.extend_line(ply, PASS as u8);
            return value;
        }

        let hash = self.hash(node);
        if depth > 0 {
            table.prefetch(hash);
        }
        // The net needs the children. A node that is in the cache goes without.
        let mut children = Children::new();
        let Evaluation { mut estimate, policy } = if let Some(evaluation) = cache.get(hash) {
            evaluation
        } else {
            expand(node, &mut children);
            let fresh = net.evaluate(rules, node, &children);
            cache.put(hash, fresh);
            fresh
        };
        // The root's mover is to move at the even plies.
        let contempt = if ply.is_multiple_of(2) { self.contempt } else { -self.contempt };
        estimate.value = (estimate.value + contempt * node.live()).clamp(-live, live);
        // Only the principal variation, the line of best play, has a window wider than 1.
        let on_pv = beta - alpha > 1;
        let depth = if on_pv { depth } else { constants.depth_needed(estimate, beta, depth) };
        if depth <= 0 || ply >= MAX_PLY {
            let expected = self.expected[ply].unwrap_or(estimate.value);
            return constants.blend(estimate.value, expected).clamp(-live, live);
        }
        self.expected[ply] = Some(estimate.value);
        if self.uncounted >= self.next_poll {
            self.poll();
        }

        for child in children.iter() {
            cache.prefetch(self.hash(child.node));
        }
        let known = table.get(hash);
        if let Some(entry) = known
            && !on_pv
            && constants.trusts(entry, estimate, beta, depth)
        {
            return entry.value;
        }
        let hint = known.map_or(NO_MOVE, |entry| entry.offset);
        let moves = Order::new(node, &children, policy, hint);
        let Some(best) = self.try_moves(moves, depth, alpha, beta, ply) else { return 0 };
        let offset = if best.offset == NO_MOVE { hint } else { best.offset };
        table.put(hash, TableEntry { offset, ..best });
        best.value
    }

    /// Searches a node's moves, and returns its value and best move as a table entry. `None` if the
    /// budget ran out.
    ///
    /// It is a principal variation search: after the first move, each is only asked whether it is
    /// better.
    #[inline(always)]
    fn try_moves(
        &mut self,
        mut moves: Order<'_>,
        depth: i32,
        mut alpha: i32,
        beta: i32,
        ply: usize,
    ) -> Option<TableEntry> {
        let constants = self.shared.constants;
        let on_pv = beta - alpha > 1;
        let child_depth = depth - PLY;
        let mut best =
            TableEntry { value: -INFINITY, bound: Bound::AtMost, depth, offset: NO_MOVE };
        let in_progress = if depth >= SHARED_DEPTH { self.shared.in_progress } else { None };
        // ABDADA: moves that another thread is on are deferred. By the time they come up, the table
        // may have them.
        let mut deferred = ArrayVec::<OrderedMove, 9>::new();
        for rank in 0.. {
            let may_prune = rank > 0 && !on_pv;
            let fresh = match moves.next() {
                Some(next) if may_prune && constants.is_pruned(next.gap, depth) => None,
                next => next,
            };
            let Some(next) = fresh.or_else(|| deferred.pop_at(0)) else { break };
            let OrderedMove { offset, gap } = next;
            let child = moves.child(offset);
            let value = if rank == 0 {
                self.search_move(child, child_depth, alpha, beta, ply)?
            } else if let Some(in_progress) = in_progress {
                let hash = child.node.hash();
                if fresh.is_some() && in_progress.contains(hash) {
                    deferred.push(next);
                    continue;
                }
                in_progress.enter(hash);
                let value = self.search_late_move(child, gap, child_depth, alpha, beta, ply);
                in_progress.leave(hash);
                value?
            } else {
                self.search_late_move(child, gap, child_depth, alpha, beta, ply)?
            };
            best.value = best.value.max(value);
            if value >= beta {
                return Some(TableEntry {
                    bound: Bound::AtLeast,
                    offset: child.offset.into(),
                    ..best
                });
            } else if value > alpha {
                alpha = value;
                best.offset = child.offset.into();
                best.bound = Bound::Equal;
                self.extend_line(ply, child.offset);
            }
        }
        Some(best)
    }

    /// A later move's value, searched in full only if shallower looks find it better than `alpha`.
    #[inline(always)]
    fn search_late_move(
        &mut self,
        child: Child,
        gap: i32,
        depth: i32,
        alpha: i32,
        beta: i32,
        ply: usize,
    ) -> Option<i32> {
        let reduced = depth - self.shared.constants.reduction(gap);
        let mut value = self.search_move(child, reduced, alpha, alpha + 1, ply)?;
        if value > alpha && depth > 0 {
            value = self.search_move(child, depth, alpha, alpha + 1, ply)?;
        }
        if value > alpha && value < beta {
            value = self.search_move(child, depth, alpha, beta, ply)?;
        }
        Some(value)
    }

    /// What a move is worth to the player who makes it. `None` if the budget ran out.
    #[inline(always)]
    fn search_move(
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
        self.expected[ply + 1] = self.expected[ply].map(|value| gain - value);
        let value = gain - self.search(child.node, depth, gain - beta, gain - alpha, ply + 1);
        if self.halted { None } else { Some(value) }
    }

    /// Makes the best line from `ply` this move, and then the best line from the next ply.
    fn extend_line(&mut self, ply: usize, offset: u8) {
        let (above, below) = self.lines.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(offset);
        above[ply].extend(below[0].iter().copied());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::search::engine::Engine;
    use crate::engine::search::limits::Limits;
    use crate::io::Stop;

    /// The value and the nodes of a search, in which every move may be taken by another thread.
    fn search(node: Node, moves_are_taken: bool) -> (Option<i32>, u64) {
        let Engine { table, cache, solver, .. } = &Engine::new(1).unwrap();
        let in_progress = InProgress::new();
        for offset in node.board.moves().filter(|_| moves_are_taken) {
            in_progress.enter(node.play(Rules::STANDARD, offset).0.hash());
        }
        let rules = Rules::STANDARD;
        let budget = &Budget::new(&Limits::default(), &Stop::default());
        let net = Net::built_in();
        let constants = &Constants::DEFAULT;
        let in_progress = Some(&in_progress);
        let shared =
            SharedSearch { table, solver, cache, net, constants, budget, rules, in_progress };
        (Tree::new(shared).value(node, SHARED_DEPTH / PLY, -INFINITY, INFINITY), budget.nodes())
    }

    #[test]
    fn deferred_moves_are_still_searched() {
        let (node, _) = Node::new(&"1,2,1,3,6,14*,2,5,0/0,2,0,1,12*,2,1,0,2 p2".parse().unwrap());
        assert_eq!(search(node, true), search(node, false));
    }
}
