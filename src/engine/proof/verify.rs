//! Puts what the solver has found to the checker, with the solver as its adviser.

use std::cmp::Reverse;

use anyhow::bail;

use super::checker::{CheckCounts, CheckFailure, Checker};
use super::confirmed::Confirmed;
use super::lemma::Promise;
use super::lemmas::Lemmas;
use super::pool::{SolveLimits, ThreadPool};
use super::settings::SolveSettings;
use super::task::{Finding, Statement, Task};
use crate::engine::solver::{Bounds, Goal, Tablebase};
use crate::game::{Hole, Node, Position, Rules};

/// The adviser reports its progress, and looks at the limits, once in this many moves.
const POLL_EVERY: u64 = 1 << 16;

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
        // The checker takes half as much as the solver, in two equal parts.
        let memory = settings.memory / 4;
        let tables = Confirmed::new(Tablebase::new(memory), rules, settings.stop.clone());
        Verifier { pool, checker: Checker { rules, memory, tables } }
    }

    /// Checks every task that is solved, and as much of the others as `partial` says. Returns the
    /// checker's counts, or `None` if it is interrupted. A rejected proof is an error.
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
            // What is known without a proof, which each confirmed statement narrows.
            let mut bounds = task.node.ending(rules).map_or(any, Bounds::exactly);
            // The move that is printed must be the one that keeps the promise.
            let best = finding.holes(rules).first().copied();
            for statement in statements_to_check(task, finding.bounds(), partial) {
                let promise = promise_of(task, &statement);
                let Some(tally) = self.confirm(task.position, promise, best, lemmas)? else {
                    return Ok(None);
                };
                total.visited += tally.visited;
                total.lemmas += tally.lemmas;
                let threshold = statement.goal.threshold;
                if statement.is_reached {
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
            if asked.is_multiple_of(POLL_EVERY) {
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
                "the checker rejects the endgame table or the toll for '{at}'; this is a fault in \
                 gobeta or in the machine's memory, so please report it"
            ),
            Err(CheckFailure::NoMemory) => bail!("no memory is left for the checker"),
            Err(CheckFailure::Unsaved(error)) => Err(error.into()),
        }
    }
}

/// The mover's promise if he reaches the threshold, and otherwise the opponent's to keep him below.
fn promise_of(task: &Task, statement: &Statement) -> Promise {
    let mover = task.position.mover();
    let margin = task.lead + statement.goal.threshold;
    if statement.is_reached {
        Promise { player: mover, margin }
    } else {
        // The mover gets at most `margin - 1`, and his opponent at least the negative of that.
        Promise { player: mover.opponent(), margin: 1 - margin }
    }
}

/// What to check of the `bounds` that were found for a task.
fn statements_to_check(task: &Task, bounds: Bounds, partial: Partial) -> Vec<Statement> {
    if task.is_answered(bounds) {
        // Any margin within the bounds has the result that was found.
        return task.statements(bounds.lower);
    }
    let mut statements = task.statements_of(bounds);
    match partial {
        Partial::Nothing => statements.clear(),
        Partial::Relevant => statements.retain(|statement| task.turns_on(statement.goal)),
        Partial::Searched => statements.retain(|statement| statement.goal.trivial().is_none()),
    }
    statements
}

/// The prover's move that keeps his promise. `None` if the solver finds none, or is stopped.
fn advise(
    pool: &mut ThreadPool,
    position: &Position,
    promise: Promise,
    rules: Rules,
) -> Option<Hole> {
    let (node, lead) = Node::new(position);
    let goal = Goal::new(node, rules, promise.margin - lead);
    let offset = if goal.trivial() == Some(true) {
        // Any move would do, but the checker does not know all of the solver's bounds.
        quickest_to_bank(node, rules)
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

/// The move that leaves the mover best off if he then loses every live bean. Among equals it leaves
/// the opponent the fewest replies. Both keep the checker's walk short.
fn quickest_to_bank(node: Node, rules: Rules) -> Option<usize> {
    node.moves().max_by_key(|&offset| {
        let (next, gain) = node.play(rules, offset);
        let most_to_lose = next.ending(rules).unwrap_or(next.live());
        let replies = next.board.moves().count();
        (gain - most_to_lose, Reverse(replies))
    })
}
