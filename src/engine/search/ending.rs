//! Exact endings: the solver gets a turn after each depth, once the position is within its reach.
//!
//! What it has proved stays in its table, so each turn goes on from the last.

use std::cmp::Reverse;

use super::limits::OutOfBudget;
use super::request::{Report, holes_of};
use super::tree::{MAX_DEPTH, SharedSearch};
use super::wdl::{WdlModel, per_mille, within};
use crate::engine::eval::BEAN;
use crate::engine::solver::Bounds;
use crate::game::{Hole, Node};

/// The solver reports its nodes in steps of about this many, so it needs as many to spare.
const STEP: u64 = 300;

/// A move at the root, and what has been proved of the final margin after it.
struct ProvedMove {
    hole: Hole,
    child: Node,
    /// The mover's lead in claimed beans after the move.
    lead: i32,
    margin: Bounds,
    line: Vec<usize>,
}

pub(super) struct EndingSearch<'a> {
    shared: SharedSearch<'a>,
    root: Node,
    moves: Vec<ProvedMove>,
    /// The nodes left of this turn.
    allowance: u64,
}

impl<'a> EndingSearch<'a> {
    /// A search of the moves from these `holes`, with nothing proved yet. `lead` is the mover's
    /// lead in claimed beans at the root.
    pub(super) fn new(
        shared: SharedSearch<'a>,
        root: Node,
        lead: i32,
        holes: &[Hole],
    ) -> EndingSearch<'a> {
        let unproved_move = |&hole: &Hole| {
            let (child, gain) = root.play(shared.rules, hole.offset());
            ProvedMove { hole, child, lead: lead + gain, margin: Bounds::WIDEST, line: Vec::new() }
        };
        EndingSearch {
            shared,
            root,
            moves: holes.iter().map(unproved_move).collect(),
            allowance: 0,
        }
    }

    /// Spends up to `nodes` on proving the best `lines` moves, and returns them if it succeeds.
    ///
    /// `favourite` is the search's move, which is tried first, and `guess` its score.
    pub(super) fn solve(
        &mut self,
        nodes: u64,
        lines: usize,
        favourite: Hole,
        guess: i32,
    ) -> Option<Vec<Report>> {
        if !is_within_reach(self.shared, self.root, nodes) {
            return None;
        }
        self.allowance = nodes;
        // `false` sorts first.
        self.moves.sort_by_key(|candidate| candidate.hole != favourite);
        self.prove_best(lines, guess).ok()?;
        let mut reports = Vec::new();
        for (index, proved) in self.moves.iter().take(lines).enumerate() {
            reports.push(Report {
                rank: index + 1,
                score: proved.margin.lower * BEAN,
                exact: true,
                line: holes_of(proved.hole, proved.line.iter().copied()),
                ..Report::default()
            });
        }
        Some(reports)
    }

    /// Brings the best `lines` moves to the front, in order, and proves their exact margins.
    fn prove_best(&mut self, lines: usize, guess: i32) -> Result<(), OutOfBudget> {
        self.secure_result()?;
        for rank in 0..lines {
            self.moves[rank..].sort_by_key(|candidate| Reverse(candidate.margin.lower));
            self.find_margin(rank, guess / BEAN)?;
            for index in rank + 1..self.moves.len() {
                // A later move takes this rank only if it is at least one bean better.
                let better = self.moves[rank].margin.lower + 1;
                if self.reaches(index, better)? {
                    self.find_margin(index, better)?;
                    self.moves[rank..=index].rotate_right(1);
                }
            }
        }
        Ok(())
    }

    /// The search's choice, unless the proofs so far show another move to be safer.
    pub(super) fn correct(&self, choice: Report) -> Report {
        let Some(own) = self.moves.iter().find(|own| Some(&own.hole) == choice.line.first()) else {
            return choice;
        };
        let safer_moves = self.moves.iter().filter(|other| is_safer(other.margin, own.margin));
        let (margin, line) = match safer_moves.max_by_key(|other| other.margin.lower) {
            Some(safest) => (safest.margin, vec![safest.hole]),
            None => (own.margin, choice.line),
        };
        let score = choice.score.max(margin.lower * BEAN).min(margin.upper * BEAN);
        let chances = within(WdlModel::BUILT_IN.chances(score, self.root.live()), margin);
        Report { score, line, wdl: Some(per_mille(chances)), ..choice }
    }

    /// Looks for a move that wins, or else draws. That costs far less than a margin does.
    fn secure_result(&mut self) -> Result<(), OutOfBudget> {
        for goal in [1, 0] {
            for index in 0..self.moves.len() {
                if self.reaches(index, goal)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Whether the move at `index` makes sure of a final margin of `goal`. The solver is asked if
    /// that is not yet known, and what it proves is kept.
    fn reaches(&mut self, index: usize, goal: i32) -> Result<bool, OutOfBudget> {
        let ProvedMove { child, lead, margin, .. } = &mut self.moves[index];
        if margin.reaches(goal).is_none() {
            let SharedSearch { solver, rules, .. } = self.shared;
            let mut poll = poll(self.shared, &mut self.allowance)?;
            // The move falls short if the opponent can win back this much of its lead.
            let threshold = *lead - goal + 1;
            let proof = solver.prove(*child, rules, threshold, &mut poll);
            *margin = margin.and(proof.bounds.taken_from(*lead));
        }
        margin.reaches(goal).ok_or(OutOfBudget)
    }

    /// Proves the exact final margin of the move at `index`, and keeps it with its line. A good
    /// `guess` at it, in beans, makes that quicker.
    fn find_margin(&mut self, index: usize, guess: i32) -> Result<i32, OutOfBudget> {
        let ProvedMove { child, lead, margin, line, .. } = &mut self.moves[index];
        let SharedSearch { solver, rules, .. } = self.shared;
        let mut poll = poll(self.shared, &mut self.allowance)?;
        let solution = solver.find_margin(*child, rules, *lead - guess, &mut poll);
        *margin = margin.and(solution.bounds.taken_from(*lead));
        *line = if solution.bounds.exact().is_some() { solution.line } else { Vec::new() };
        margin.exact().ok_or(OutOfBudget)
    }
}

/// Whether a move with the bounds `other` is to be preferred to the search's `own`.
///
/// A sure win beats any hope of one, but a sure draw only beats a move that cannot win. A move
/// that might lose only beats one that is sure to.
fn is_safer(other: Bounds, own: Bounds) -> bool {
    match other.lower {
        1.. => own.lower < 1,
        0 => own.lower < 0 && own.upper < 1,
        _ => own.upper < 0 && other.upper >= 0,
    }
}

/// The solver's nodes after a depth that took `nodes`. After the last depth it may have them all.
pub(super) fn allowance(shared: SharedSearch<'_>, depth: u32, nodes: u64) -> u64 {
    let share = nodes.saturating_mul(shared.constants.solver_share as u64) / 100;
    // The first depths take too few nodes for a share of them to be of use.
    let least = 256 * u64::from(depth);
    if depth == MAX_DEPTH { u64::MAX } else { share + least }
}

/// The solver's poll: it counts the nodes, and returns `false` once the allowance or the budget
/// runs out. It is an error if one of them already has.
pub(super) fn poll(
    shared: SharedSearch<'_>,
    allowance: &mut u64,
) -> Result<impl FnMut(u64) -> bool, OutOfBudget> {
    let mut goes_on = move |nodes| {
        shared.budget.count(nodes);
        *allowance = allowance.saturating_sub(nodes);
        *allowance > 0 && shared.budget.nodes_left() > STEP && !shared.budget.is_spent()
    };
    if goes_on(0) { Ok(goes_on) } else { Err(OutOfBudget) }
}

/// Whether a proof in about `nodes` is likely enough to try for. Claims drain the board, so each
/// one brings more beans within reach.
pub(super) fn is_within_reach(shared: SharedSearch<'_>, node: Node, nodes: u64) -> bool {
    let claims = (0..18).filter(|&hole| node.board.is_claimed(hole)).count() as i32;
    // One more bean for each doubling of the nodes, and two for each of the first five claims.
    let reach = nodes.max(1).ilog2() as i32 + 2 * claims.min(5);
    node.live() <= reach - shared.constants.solver_caution
}
