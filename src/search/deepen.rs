//! Iterative deepening over the moves of an alternating turn.

use std::cmp::Reverse;
use std::thread;

use super::limits::Budget;
use super::node::Node;
use super::table::Table;
use super::tree::{INFINITY, Lanes, MAX_DEPTH, Tree};
use super::{BEAN, Report, Request};
use crate::rules::Hole;

/// A move at the root, and the last thing learned about it.
#[derive(Clone)]
struct RootMove {
    hole: Hole,
    child: Node,
    /// The mover's lead in claimed beans after the move.
    lead: i32,
    score: i32,
    depth: u32,
    line: Lanes,
}

/// One thread's search of the root.
struct Root<'a> {
    tree: Tree<'a>,
    /// The best come first.
    moves: Vec<RootMove>,
}

pub(super) fn best_move(
    request: &Request,
    table: &Table,
    budget: &Budget,
    progress: &mut dyn FnMut(Report),
) -> Option<Report> {
    let new_root = || Root::new(request, Tree::new(table, budget, request.leftovers));
    let mut root = new_root();
    let lines = request.lines.min(root.moves.len());
    let forced = root.moves.len() == 1 && request.limits.is_timed();
    if forced || !budget.allows(2, 1.0) {
        (0..lines).filter(|_| lines > 1).filter_map(|rank| root.report(rank)).for_each(progress);
        return root.report(0);
    }
    thread::scope(|scope| {
        // Helpers search the same root, and are of use only through the table.
        for helper in 1..request.threads as u32 {
            let help = move || {
                let mut root = new_root();
                (2 + helper % 2..=MAX_DEPTH).all(|depth| root.search(depth, 1))
            };
            if budget.is_spent() || thread::Builder::new().spawn_scoped(scope, help).is_err() {
                break;
            }
        }
        let mut settled_for = 0;
        for depth in 2..=MAX_DEPTH {
            (0..lines).filter_map(|rank| root.report(rank)).for_each(&mut *progress);
            let favourite = root.moves[0].hole;
            if !budget.allows(depth, patience(settled_for)) || !root.search(depth, lines) {
                break;
            }
            settled_for = if root.moves[0].hole == favourite { settled_for + 1 } else { 0 };
        }
        budget.close();
    });
    root.report(0)
}

/// How much of its time a move gets when it has been best for this many depths.
fn patience(settled_for: u32) -> f64 {
    1.4 - 0.1 * f64::from(settled_for.min(8))
}

impl<'a> Root<'a> {
    /// Scores every move at depth 1, which no limit can prevent.
    fn new(request: &Request, mut tree: Tree<'a>) -> Root<'a> {
        let (node, lead) = Node::new(&request.position);
        let score = |hole: Hole| {
            let (child, gain) = node.play(hole.lane());
            let lead = (lead + gain) * BEAN;
            let score = lead - tree.value(child, 0, -INFINITY, INFINITY);
            RootMove { hole, child, lead, score, depth: 1, line: Lanes::new() }
        };
        let mut moves: Vec<RootMove> = request.candidates().into_iter().map(score).collect();
        moves.sort_by_key(|root| Reverse(root.score));
        Root { tree, moves }
    }

    /// Finds the best `lines` moves at `depth`. False if the budget ran out first.
    fn search(&mut self, depth: u32, lines: usize) -> bool {
        for rank in 0..lines {
            self.search_rank(depth, rank);
            if self.tree.halted {
                return false;
            }
        }
        self.moves[..lines].sort_by_key(|root| Reverse(root.score));
        true
    }

    /// Brings the best of the moves from `rank` on to that rank. Sound even if it is cut short.
    fn search_rank(&mut self, depth: u32, rank: usize) {
        for index in rank..self.moves.len() {
            let RootMove { child, lead, .. } = self.moves[index];
            let mut score_within = |alpha: i32, beta: i32| {
                let value = self.tree.value(child, depth as i32 - 1, lead - beta, lead - alpha);
                (!self.tree.halted).then_some(lead - value)
            };
            let to_beat = if index == rank { -INFINITY } else { self.moves[rank].score };
            if index > rank && score_within(to_beat, to_beat + 1).is_none_or(|s| s <= to_beat) {
                continue;
            }
            let Some(score) = score_within(to_beat, INFINITY) else { return };
            if score > to_beat {
                let line = self.tree.line().clone();
                self.moves[index] = RootMove { score, depth, line, ..self.moves[index] };
                self.moves[rank..=index].rotate_right(1);
            }
        }
    }

    fn report(&self, rank: usize) -> Option<Report> {
        let root = self.moves.get(rank)?;
        let mut line = vec![root.hole];
        let mut mover = root.hole.side();
        for &lane in &root.line {
            mover = mover.opponent();
            line.push(Hole::seen_by(mover, lane.into()));
        }
        Some(Report {
            depth: root.depth,
            seldepth: self.tree.seldepth as u32,
            rank: rank + 1,
            score: root.score,
            line,
            ..Report::default()
        })
    }
}
