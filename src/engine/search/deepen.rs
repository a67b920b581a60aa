//! Iterative deepening over the moves of an alternating turn.

use std::cmp::Reverse;
use std::thread::{self, ScopedJoinHandle};

use super::constants::Constants;
use super::ending::{EndingSearch, allowance};
use super::helper;
use super::limits::OutOfBudget;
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

/// Searches with as many threads as are asked for, and returns the chosen move's report.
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
        // A helper starts at depth 2, so none is made once that is out of reach.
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

/// A helper thread's work: one depth after another, until the main thread has its answer. Returns
/// the report on its own best move.
fn help(request: &Request, shared: SharedSearch<'_>) -> Option<Report> {
    let mut root = Root::new(request, shared);
    for depth in 2..=MAX_DEPTH {
        // Only the main thread decides when a move has had its share of the clock.
        if !shared.budget.allows(depth, f64::MAX) || root.search(depth, 1).is_err() {
            break;
        }
    }
    root.report(0)
}

/// Returns the first of a search's final lines, which is the move to play. If there are several,
/// `progress` is first told of them all.
fn conclude(lines: Vec<Report>, progress: &mut dyn FnMut(Report)) -> Option<Report> {
    if lines.len() > 1 {
        for line in &lines {
            progress(line.clone());
        }
    }
    lines.into_iter().next()
}

/// The deepest of the main thread's `own` report and its helpers'. A main thread that had to wait
/// for a core can be far behind.
fn deepest(own: Report, helped: impl Iterator<Item = Report>) -> Report {
    let mut best = own;
    for other in helped {
        if other.depth > best.depth {
            best = other;
        }
    }
    best
}

/// How much of its time a move gets when it has been best for this many depths: from 1.4 times the
/// usual for a new best move, down to 0.6 for one that is long settled.
fn time_scale(settled_for: u32) -> f64 {
    1.4 - 0.1 * f64::from(settled_for.min(8))
}

/// What a live bean is worth for its own sake. A player who is behind wants the game to stay open,
/// since that is where the opponent can go wrong.
fn contempt(constants: &Constants, score: i32) -> i32 {
    let half_beans_behind = (constants.contempt_below - score) / (BEAN / 2);
    half_beans_behind.clamp(0, constants.contempt)
}

impl<'a> Root<'a> {
    /// Scores every move at depth 1, which no limit can prevent.
    fn new(request: &Request, shared: SharedSearch<'a>) -> Root<'a> {
        let (node, lead) = Node::new(&request.position);
        let mut tree = Tree::new(shared);
        let candidates = request.candidates();
        let mut moves = Vec::with_capacity(candidates.len());
        for hole in candidates {
            let (child, gain) = node.play(request.rules, hole.offset());
            let lead = (lead + gain) * BEAN;
            let score = lead - tree.static_eval(child);
            moves.push(RootMove {
                hole,
                child,
                lead,
                score,
                bonus: 0,
                depth: 1,
                line: Line::new(),
            });
        }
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
        // The depths for which the best move has stayed the same.
        let mut settled_for = 0;
        let mut last_depths_nodes = 0;
        for depth in 1..=last_depth {
            let RootMove { hole: favourite, score, bonus, .. } = *self.moves.first()?;
            let allowance = allowance(shared, depth, last_depths_nodes);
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
                || self.search(depth + 1, lines).is_err()
            {
                break;
            }
            last_depths_nodes = shared.budget.nodes() - before;
            settled_for = if self.moves[0].hole == favourite { settled_for + 1 } else { 0 };
        }
        shared.budget.close();
        if lines > 1 {
            return conclude(self.final_lines(lines, &ending)?, progress);
        }
        // Helpers look for one move only, so with more lines they help through the table alone.
        let helped = helpers.into_iter().filter_map(|helper| helper.join().ok().flatten());
        let choice = deepest(self.report(0)?, helped);
        Some(ending.correct(choice))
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

    /// Finds the best `lines` moves at `depth`.
    fn search(&mut self, depth: u32, lines: usize) -> Result<(), OutOfBudget> {
        for rank in 0..lines {
            self.search_rank(depth, rank)?;
        }
        self.moves[..lines].sort_by_key(|root| Reverse(root.score));
        Ok(())
    }

    /// Searches the moves from place `rank` on to `depth`, and brings the best of them to that
    /// place. If it is cut short, the best so far is there.
    fn search_rank(&mut self, depth: u32, rank: usize) -> Result<(), OutOfBudget> {
        let score = self.aspiration_search(rank, depth)?;
        self.promote(rank, rank, depth, score);
        for index in rank + 1..self.moves.len() {
            let to_beat = self.moves[rank].score;
            // The move next in line is the likeliest rival, so only those after it are reduced.
            let is_late = index > rank + 1 && depth > 4;
            let reduced =
                if is_late { depth - self.constants.root_reduction as u32 } else { depth };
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
        Ok(())
    }

    /// Whether a move scores more than `to_beat`, by a search with a null window.
    fn beats(&mut self, index: usize, depth: u32, to_beat: i32) -> Result<bool, OutOfBudget> {
        let score = self.score(index, depth, to_beat, to_beat + 1)?;
        Ok(score > to_beat)
    }

    /// A move's score, looked for first in a narrow window around its last one.
    fn aspiration_search(&mut self, index: usize, depth: u32) -> Result<i32, OutOfBudget> {
        let guess = self.moves[index].score;
        let reach = if depth > 3 { self.constants.aspiration_window } else { INFINITY };
        let mut alpha = guess - reach;
        let mut beta = guess + reach;
        loop {
            let score = self.score(index, depth, alpha, beta)?;
            // The side that failed moves past the score, by the window's whole width.
            let width = beta - alpha;
            if score <= alpha {
                alpha = score - width;
            } else if score >= beta {
                beta = score + width;
            } else {
                return Ok(score);
            }
        }
    }

    /// A move's score, searched within a window.
    fn score(
        &mut self,
        index: usize,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, OutOfBudget> {
        let RootMove { child, lead, .. } = self.moves[index];
        // The tree gives the opponent's margin to come, so the window is turned round.
        let for_opponent = self.tree.value(child, depth as i32 - 1, lead - beta, lead - alpha);
        Ok(lead - for_opponent.ok_or(OutOfBudget)?)
    }

    /// Records the search just made of a move, and moves it up to `rank`.
    fn promote(&mut self, index: usize, rank: usize, depth: u32, score: i32) {
        let line = self.tree.line().clone();
        let bonus = self.contempt_at_end(self.moves[index].child, &line);
        self.moves[index] = RootMove { score, bonus, depth, line, ..self.moves[index] };
        self.moves[rank..=index].rotate_right(1);
    }

    /// What contempt added to the score of a line. A game that is over gets none.
    fn contempt_at_end(&self, mut node: Node, line: &Line) -> i32 {
        for &offset in line {
            (node, _) = node.play(self.rules, offset.into());
        }
        let is_over = node.board.moves().is_empty() && !self.rules.passing;
        if is_over { 0 } else { self.tree.contempt * node.live() }
    }

    /// The report on the move at this place, from 0. Its score is without contempt.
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
