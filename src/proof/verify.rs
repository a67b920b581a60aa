//! Puts what the solver has found to the checker, with the solver as its adviser.

use anyhow::bail;

use super::checker::{Failure, Promise, check};
use super::pool::{Limits, ThreadPool};
use super::task::{Finding, Task};
use crate::rules::{Hole, Node, Position};
use crate::solver::{Bounds, Goal};

/// Checks every task that is solved, or with `partial` all that is known of any, and returns the
/// positions visited. None if interrupted.
///
/// If anything is confirmed, `findings` are cut down to that, since it is printed as confirmed.
pub(super) fn all(
    tasks: &[Task],
    findings: &mut Vec<Finding>,
    pool: &mut ThreadPool,
    memory: u64,
    partial: bool,
) -> anyhow::Result<Option<u64>> {
    pool.restart(Limits::default());
    pool.headline = "checking the proof".to_owned();
    let (mut visited, mut confirmed) = (0, Vec::new());
    for (task, finding) in tasks.iter().zip(&*findings) {
        match confirm(task, finding, pool, memory, partial) {
            Ok((bounds, positions)) => {
                confirmed.push(finding.with_bounds(bounds));
                visited += positions;
            }
            Err(Failure::NoAdvice) if pool.meter.stop.is_set() => return Ok(None),
            Err(Failure::NoMemory) => bail!("no memory is left for the checker"),
            Err(failure) => {
                let at = if let Failure::Broken(at) = failure { at } else { task.position };
                bail!(
                    "the checker rejects the proof for '{}', at '{at}'; if no checkpoint was \
                     used, this is a bug in gobeta, so please report it",
                    task.position
                )
            }
        }
    }
    if visited > 0 {
        *findings = confirmed;
    }
    Ok(Some(visited))
}

/// The bounds that the checker vouches for, and the positions that it visited.
fn confirm(
    task: &Task,
    finding: &Finding,
    pool: &mut ThreadPool,
    memory: u64,
    partial: bool,
) -> Result<(Bounds, u64), Failure> {
    let (mover, rules, live) = (task.position.mover(), task.question.rules, task.node.live());
    let any = Bounds { lower: -live, upper: live };
    let (mut bounds, mut visited) = (task.node.ending(rules).map_or(any, Bounds::exactly), 0);
    // Any margin within the bounds has the result that was found.
    let statements = match task.is_answered(finding.bounds()) {
        true => task.statements(finding.bounds().lower),
        false if partial => task.partial_statements(finding.bounds()),
        false => Vec::new(),
    };
    let best = finding.holes(rules).first().copied();
    for (Goal { threshold, .. }, reached) in statements {
        let margin = task.lead + threshold;
        let (player, margin) =
            if reached { (mover, margin) } else { (mover.opponent(), 1 - margin) };
        let promise = Promise { player, margin, rules };
        // The move that is printed must be the one that keeps the promise.
        let adviser = &mut |at: &Position| {
            best.filter(|_| *at == task.position).or_else(|| advise(pool, at, promise))
        };
        visited += check(task.position, promise, memory, adviser)?;
        let shown = if reached { [threshold, live] } else { [-live, threshold - 1] };
        bounds = bounds.and(Bounds { lower: shown[0], upper: shown[1] });
    }
    Ok((bounds, visited))
}

fn advise(pool: &mut ThreadPool, position: &Position, promise: Promise) -> Option<Hole> {
    let (node, lead) = Node::new(position);
    let goal = Goal::new(node, promise.rules, promise.margin - lead);
    let offset = if goal.trivial() == Some(true) {
        // Any move would do, but the checker does not know the solver's bounds. Bank beans fast.
        node.moves().max_by_key(|&offset| {
            let (next, gain) = node.play(promise.rules, offset);
            let sure = gain - next.ending(promise.rules).unwrap_or(next.live());
            (sure, -(next.board.moves().count() as i32))
        })
    } else {
        let solver = pool.solver;
        let proof = solver.pursue(goal, None, &mut |nodes| pool.poll(nodes));
        proof.best.filter(|_| proof.bounds.lower >= goal.threshold)
    };
    offset
        .filter(|_| !pool.meter.stop.is_set())
        .map(|offset| Hole::seen_by(position.mover(), offset))
}
