//! Iterative deepening over the moves of an alternating turn.

use std::cmp::Reverse;
use std::thread::{self, ScopedJoinHandle};

use super::constants::Constants;
use super::ending::{EndingSearch, allowance};
use super::helper;
use super::request::{Report, Request, holes_of};
use super::tree::{INFINITY, Line, MAX_DEPTH, SharedSearch, Tree};
use crate::engine::eval::BEAN;
use crate::game::{Hole, Node, Rules};

/// A move at the root, and the last thing learned about it.
#[derive(Clone)]
struct RootMove {
    hole: Hole,
    child: Node,
    /// The mover's lead in claimed beans after the move.
    lead: i32,
    score: i32,
    /// The part of `score` that is only contempt.
    bonus: i32,
    depth: u32,
    line: Line,
}

/// One thread's search of the root.
struct Root<'a> {
    tree: Tree<'a>,
    rules: Rules,
    constants: &'a Constants,
    /// The best come first. There is at least one.
    moves: Vec<RootMove>,
}

pub(super) fn best_move(
    request: &Request,
    shared: SharedSearch<'_>,
    progress: &mut dyn FnMut(Report),
) -> Option<Report> {
    let mut root = Root::new(request, shared);
    let forced = request.is_forced(root.moves.len());
    let wanted_helpers = if forced { 0 } else { request.helpers() };
    let last_depth = if forced { 1 } else { MAX_DEPTH };
    thread::scope(|scope| {
        let mut helpers = Vec::new();
        while helpers.len() < wanted_helpers
            && shared.budget.allows(2, 1.0)
            && let Some(helper) = helper::spawn(scope, move || help(request, shared))
        {
            helpers.push(helper);
        }
        let best = root.deepen(request, shared, last_depth, helpers, progress);
        shared.budget.close();
        best
    })
}

/// A helper thread's work: one depth after another, until the main thread has its answer.
fn help(request: &Request, shared: SharedSearch<'_>) -> Option<Report> {
    let mut root = Root::new(request, shared);
    for depth in 2..=MAX_DEPTH {
        if !shared.budget.allows(depth, f64::MAX) || !root.search(depth, 1) {
            break;
        }
    }
    root.report(0)
}

/// Gives the first of a search's last lines. If there are several, `progress` hears them all.
fn conclude(lines: Vec<Report>, progress: &mut dyn FnMut(Report)) -> Option<Report> {
    if lines.len() > 1 {
        for line in &lines {
            progress(line.clone());
        }
    }
    lines.into_iter().next()
}

/// The move that was searched deepest. A main thread that had to wait for a core is far behind.
fn deepest(own: Report, helped: impl Iterator<Item = Report>) -> Report {
    helped.fold(own, |best, other| if other.depth > best.depth { other } else { best })
}

/// How much of its time a move gets when it has been best for this many depths.
fn time_scale(settled_for: u32) -> f64 {
    1.4 - 0.1 * f64::from(settled_for.min(8))
}

/// What a live bean is worth for its own sake. A player who is behind wants the game to stay open,
/// since that is where the opponent can go wrong.
fn contempt(constants: &Constants, score: i32) -> i32 {
    ((constants.contempt_below - score) / (BEAN / 2)).clamp(0, constants.contempt)
}

impl<'a> Root<'a> {
    /// Scores every move at depth 1, which no limit can prevent.
    fn new(request: &Request, shared: SharedSearch<'a>) -> Root<'a> {
        let (node, lead) = Node::new(&request.position);
        let mut tree = Tree::new(shared);
        let score = |hole: Hole| {
            let (child, gain) = node.play(request.rules, hole.offset());
            let lead = (lead + gain) * BEAN;
            let score = lead - tree.static_eval(child);
            RootMove { hole, child, lead, score, bonus: 0, depth: 1, line: Line::new() }
        };
        let mut moves: Vec<RootMove> = request.candidates().into_iter().map(score).collect();
        moves.sort_by_key(|root| Reverse(root.score));
        if request.contempt
            && let Some(best) = moves.first()
        {
            tree.contempt = contempt(shared.constants, best.score);
        }
        Root { tree, rules: request.rules, constants: shared.constants, moves }
    }

    /// The main thread's work: one depth after another, with a turn for the solver between them.
    fn deepen(
        &mut self,
        request: &Request,
        shared: SharedSearch<'_>,
        last_depth: u32,
        helpers: Vec<ScopedJoinHandle<'_, Option<Report>>>,
        progress: &mut dyn FnMut(Report),
    ) -> Option<Report> {
        let (node, lead) = Node::new(&request.position);
        let mut ending = EndingSearch::new(shared, node, lead, &request.candidates());
        let lines = request.lines.min(self.moves.len());
        let mut settled_for = 0;
        let mut nodes = 0;
        for depth in 1..=last_depth {
            let RootMove { hole: favourite, score, bonus, .. } = *self.moves.first()?;
            let allowance = allowance(shared, depth, nodes);
            if let Some(mut proved) = ending.solve(allowance, lines, favourite, score - bonus) {
                for report in &mut proved {
                    report.depth = depth;
                    report.seldepth = self.tree.seldepth as u32;
                }
                return conclude(proved, progress);
            }
            for rank in 0..lines {
                progress(self.report(rank)?);
            }
            let before = shared.budget.nodes();
            if depth == last_depth
                || !shared.budget.allows(depth + 1, time_scale(settled_for))
                || !self.search(depth + 1, lines)
            {
                break;
            }
            nodes = shared.budget.nodes() - before;
            settled_for = if self.moves[0].hole == favourite { settled_for + 1 } else { 0 };
        }
        shared.budget.close();
        if lines > 1 {
            return conclude(self.final_lines(lines, &ending)?, progress);
        }
        // Helpers look for one move only, so with more lines they help through the table alone.
        let helped = helpers.into_iter().filter_map(|helper| helper.join().ok()?);
        Some(ending.correct(deepest(self.report(0)?, helped)))
    }

    /// The best `lines` moves as they stand, the chosen one first. A depth that was cut short, or
    /// a proof, may have changed their order since they were last reported.
    fn final_lines(&self, lines: usize, ending: &EndingSearch<'_>) -> Option<Vec<Report>> {
        let choice = ending.correct(self.report(0)?);
        let mut reports = Vec::from_iter((0..lines).filter_map(|rank| self.report(rank)));
        reports.retain(|report| report.line.first() != choice.line.first());
        reports.truncate(lines - 1);
        reports.sort_by_key(|report| Reverse(report.score));
        reports.insert(0, choice);
        for (index, report) in reports.iter_mut().enumerate() {
            report.rank = index + 1;
        }
        Some(reports)
    }

    /// Finds the best `lines` moves at `depth`. False if the budget ran out first.
    fn search(&mut self, depth: u32, lines: usize) -> bool {
        for rank in 0..lines {
            if self.search_rank(depth, rank).is_none() {
                return false;
            }
        }
        self.moves[..lines].sort_by_key(|root| Reverse(root.score));
        true
    }

    /// Brings the best of the moves from `rank` on to that rank. `None` if it was cut short, which
    /// leaves the best so far there.
    fn search_rank(&mut self, depth: u32, rank: usize) -> Option<()> {
        let score = self.aspiration_search(rank, depth)?;
        self.promote(rank, rank, depth, score);
        for index in rank + 1..self.moves.len() {
            let to_beat = self.moves[rank].score;
            let is_late = index > rank + 1 && depth > 4;
            let reduced = depth - if is_late { self.constants.root_reduction as u32 } else { 0 };
            // Each cheaper search must find it better before the next is made.
            if reduced != depth && !self.beats(index, reduced, to_beat)? {
                continue;
            }
            if !self.beats(index, depth, to_beat)? {
                continue;
            }
            let score = self.score(index, depth, to_beat, INFINITY)?;
            if score > to_beat {
                self.promote(index, rank, depth, score);
            }
        }
        Some(())
    }

    /// Whether a move scores more than `to_beat`. `None` if the budget ran out.
    fn beats(&mut self, index: usize, depth: u32, to_beat: i32) -> Option<bool> {
        Some(self.score(index, depth, to_beat, to_beat + 1)? > to_beat)
    }

    /// A move's score, looked for first in a narrow window around its last one.
    fn aspiration_search(&mut self, index: usize, depth: u32) -> Option<i32> {
        let guess = self.moves[index].score;
        let reach = if depth > 3 { self.constants.aspiration_window } else { INFINITY };
        let mut alpha = guess - reach;
        let mut beta = guess + reach;
        loop {
            match self.score(index, depth, alpha, beta)? {
                score if score <= alpha => alpha = score - (beta - alpha),
                score if score >= beta => beta = score + (beta - alpha),
                score => return Some(score),
            }
        }
    }

    /// A move's score, searched within a window. `None` if the budget ran out.
    fn score(&mut self, index: usize, depth: u32, alpha: i32, beta: i32) -> Option<i32> {
        let RootMove { child, lead, .. } = self.moves[index];
        Some(lead - self.tree.value(child, depth as i32 - 1, lead - beta, lead - alpha)?)
    }

    /// Records the search just made of a move, and moves it up to `rank`.
    fn promote(&mut self, index: usize, rank: usize, depth: u32, score: i32) {
        let line = self.tree.line().clone();
        let follow = |node: Node, &offset: &u8| node.play(self.rules, offset.into()).0;
        let end = line.iter().fold(self.moves[index].child, follow);
        let bonus = if end.board.moves().is_empty() && !self.rules.passing {
            0
        } else {
            self.tree.contempt * end.live()
        };
        self.moves[index] = RootMove { score, bonus, depth, line, ..self.moves[index] };
        self.moves[rank..=index].rotate_right(1);
    }

    fn report(&self, rank: usize) -> Option<Report> {
        let root = self.moves.get(rank)?;
        Some(Report {
            depth: root.depth,
            seldepth: self.tree.seldepth as u32,
            rank: rank + 1,
            score: root.score - root.bonus,
            line: holes_of(root.hole, root.line.iter().map(|&offset| offset.into())),
            ..Report::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_helper_decides_the_move_only_if_it_went_deeper() {
        let report = |(depth, score)| Report { depth, score, ..Report::default() };
        let chosen =
            |own| deepest(report((own, 0)), [(9, 1), (8, 2)].map(report).into_iter()).score;
        assert_eq!([1, 9, 10].map(chosen), [1, 0, 0]);
    }
}
