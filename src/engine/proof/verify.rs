//! Puts what the solver has found to the checker, with the solver as its adviser.

use std::cmp::Reverse;

use anyhow::bail;

use super::checker::{CheckCounts, CheckFailure, Checker};
use super::confirmed::Confirmed;
use super::lemma::Promise;
use super::lemmas::Lemmas;
use super::pool::{SolveLimits, ThreadPool};
use super::settings::SolveSettings;
use super::task::{Finding, Task};
use crate::engine::solver::{Bounds, Goal};
use crate::game::{Hole, Node, Position, Rules};

/// What to check of a task that is not solved.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Partial {
    Nothing,
    /// The bounds that bear on its question.
    Relevant,
    /// The bounds that took a search.
    Searched,
}

pub(super) struct Verifier<'a, 'b> {
    pub(super) pool: &'a mut ThreadPool<'b>,
    checker: Checker,
}

impl<'a, 'b> Verifier<'a, 'b> {
    pub(super) fn new(pool: &'a mut ThreadPool<'b>, settings: &SolveSettings) -> Verifier<'a, 'b> {
        let rules = settings.question.rules;
        let tables = Confirmed::new(pool.solver.tablebase(), rules, settings.stop.clone());
        Verifier { pool, checker: Checker { rules, memory: settings.memory / 2, tables } }
    }

    /// Checks every task that is solved, and so much of the others. None if interrupted.
    ///
    /// If anything is confirmed, `findings` are cut down to that, since it is printed as confirmed.
    pub(super) fn confirm_all(
        &mut self,
        tasks: &[Task],
        findings: &mut Vec<Finding>,
        lemmas: &mut Lemmas,
        partial: Partial,
    ) -> anyhow::Result<Option<CheckCounts>> {
        self.pool.restart(SolveLimits::default());
        let mut total = CheckCounts::default();
        let mut confirmed = Vec::new();
        for (task, finding) in tasks.iter().zip(&*findings) {
            let rules = self.checker.rules;
            let live = task.node.live();
            let any = Bounds { lower: -live, upper: live };
            let mut bounds = task.node.ending(rules).map_or(any, Bounds::exactly);
            // The move that is printed must be the one that keeps the promise.
            let best = finding.holes(rules).first().copied();
            for (Goal { threshold, .. }, reached) in statements(task, finding.bounds(), partial) {
                let promise = promise_of(task, threshold, reached);
                let Some(tally) = self.confirm(task.position, promise, best, lemmas)? else {
                    return Ok(None);
                };
                total.visited += tally.visited;
                total.lemmas += tally.lemmas;
                if reached {
                    total.has_move = true;
                    bounds = bounds.and(Bounds { lower: threshold, ..any });
                } else {
                    bounds = bounds.and(Bounds { upper: threshold - 1, ..any });
                }
            }
            confirmed.push(finding.with_bounds(bounds));
        }
        if total.visited > 0 {
            *findings = confirmed;
        }
        Ok(Some(total))
    }

    /// Checks one promise, with `best` as the prover's first move. None if the adviser was stopped.
    pub(super) fn confirm(
        &mut self,
        start: Position,
        promise: Promise,
        best: Option<Hole>,
        lemmas: &mut Lemmas,
    ) -> anyhow::Result<Option<CheckCounts>> {
        let pool = &mut *self.pool;
        let rules = self.checker.rules;
        let mut asked = 0u64;
        let adviser = &mut |at: &Position| {
            if asked.is_multiple_of(1 << 16) {
                pool.headline = format!("checking the proof, {asked} moves so far");
                if !pool.poll(0) {
                    return None;
                }
            }
            asked += 1;
            if best.is_some() && *at == start { best } else { advise(pool, at, promise, rules) }
        };
        let cause =
            "if no checkpoint or lemma was used, this is a bug in gobeta, so please report it";
        match self.checker.check(start, promise, lemmas, adviser) {
            Ok(tally) => Ok(Some(tally)),
            Err(CheckFailure::NoAdvice(_)) if self.pool.meter.is_spent() => Ok(None),
            Err(CheckFailure::NoAdvice(at) | CheckFailure::Broken(at)) => {
                bail!("the checker rejects the proof for '{start}', at '{at}'; {cause}")
            }
            Err(CheckFailure::WrongTable(at)) => bail!(
                "the checker rejects the endgame table for '{at}'; this is a fault in gobeta or in \
                 the machine's memory, so please report it"
            ),
            Err(CheckFailure::NoMemory) => bail!("no memory is left for the checker"),
            Err(CheckFailure::Unsaved(error)) => Err(error.into()),
        }
    }
}

/// The mover's promise if he reaches the threshold, and otherwise the opponent's to keep him below.
fn promise_of(task: &Task, threshold: i32, reached: bool) -> Promise {
    let mover = task.position.mover();
    let margin = task.lead + threshold;
    if reached {
        Promise { player: mover, margin }
    } else {
        Promise { player: mover.opponent(), margin: 1 - margin }
    }
}

fn statements(task: &Task, bounds: Bounds, partial: Partial) -> Vec<(Goal, bool)> {
    match partial {
        // Any margin within the bounds has the result that was found.
        _ if task.is_answered(bounds) => task.statements(bounds.lower),
        Partial::Nothing => Vec::new(),
        _ => task.partial_statements(bounds, partial == Partial::Relevant),
    }
}

fn advise(
    pool: &mut ThreadPool,
    position: &Position,
    promise: Promise,
    rules: Rules,
) -> Option<Hole> {
    let (node, lead) = Node::new(position);
    let goal = Goal::new(node, rules, promise.margin - lead);
    let offset = if goal.trivial() == Some(true) {
        // Any move would do, but the checker does not know the solver's bounds. Bank beans fast.
        node.moves().max_by_key(|&offset| {
            let (next, gain) = node.play(rules, offset);
            let sure_margin = gain - next.ending(rules).unwrap_or(next.live());
            let replies = next.board.moves().count();
            (sure_margin, Reverse(replies))
        })
    } else {
        let solver = pool.solver;
        let proof = solver.pursue(goal, None, &mut |nodes| pool.poll(nodes));
        if proof.bounds.lower >= goal.threshold { proof.best } else { None }
    };
    if pool.meter.stop.is_set() {
        return None;
    }
    offset.map(|offset| Hole::seen_by(position.mover(), offset))
}
