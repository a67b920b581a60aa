//! Puts what the solver has found to the checker, with the solver as its adviser.

use anyhow::bail;

use super::checker::{Failure, Promise, check};
use super::crew::{Crew, Limits, Meter};
use super::task::{Finding, Task};
use crate::arena::is_interrupted;
use crate::rules::{Hole, Position};
use crate::search::node::Node;
use crate::search::solver::Goal;

/// What the checker takes for each position that it remembers, at worst.
const BYTES_REMEMBERED: u64 = 80;

/// Checks every task that is solved, and returns the positions visited. None if interrupted.
pub(super) fn all(
    tasks: &[Task],
    findings: &[Finding],
    crew: &mut Crew,
    memory: u64,
) -> anyhow::Result<Option<u64>> {
    (crew.meter, crew.headline) = (Meter::new(Limits::default()), "checking the proof".to_owned());
    let (mut visited, memory) = (0, (memory / BYTES_REMEMBERED) as usize);
    for (task, finding) in tasks.iter().zip(findings) {
        if task.next_goal(finding.bounds()).is_some() {
            continue;
        }
        // Any margin within the bounds has the result that was found.
        for (goal, reached) in task.statements(finding.bounds().lower) {
            let (mover, leftovers) = (task.position.mover(), goal.leftovers);
            let margin = task.lead + goal.threshold;
            let (player, margin) =
                if reached { (mover, margin) } else { (mover.opponent(), 1 - margin) };
            let promise = Promise { player, margin, leftovers };
            match check(task.position, promise, memory, &mut |at| advise(crew, at, promise)) {
                Ok(positions) => visited += positions,
                Err(Failure::NoAdvice) if is_interrupted() => return Ok(None),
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
    }
    Ok(Some(visited))
}

fn advise(crew: &mut Crew, position: &Position, promise: Promise) -> Option<Hole> {
    let (node, lead) = Node::new(position);
    let goal = Goal::new(node, promise.leftovers, promise.margin - lead);
    let lane = if goal.plain() == Some(true) {
        // Any move would do, but the checker does not know the solver's bounds. Bank beans fast.
        node.board.moves().max_by_key(|&lane| {
            let (next, gain) = node.play(lane);
            let sure = gain - next.ending(promise.leftovers).unwrap_or(next.live());
            (sure, -(next.board.moves().count() as i32))
        })
    } else {
        let solver = crew.solver;
        let proof = solver.pursue(goal, None, &mut |nodes| crew.poll(nodes));
        proof.best.filter(|_| proof.bounds.lower >= goal.threshold)
    };
    lane.filter(|_| !is_interrupted()).map(|lane| Hole::seen_by(position.mover(), lane))
}
