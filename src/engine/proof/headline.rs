//! The progress line of a position: its bounds, how the real goal stands, and the climb towards it.

use super::climb::Climb;
use super::task::Task;
use super::text;
use crate::engine::solver::{Bounds, Goal, ProofNumbers};
use crate::game::Player;

/// A goal that is open, as its last turn left it.
#[derive(Clone, Copy)]
pub(super) struct OpenGoal {
    pub(super) goal: Goal,
    /// What this run has spent on it, apart from the climb.
    pub(super) nodes: u64,
    pub(super) numbers: ProofNumbers,
}

/// The progress line, given the `bounds` on the margin to come.
pub(super) fn headline(task: &Task, bounds: Bounds, open: &OpenGoal, climb: &Climb) -> String {
    let margin = text::range(bounds.for_p1(&task.position));
    let mut line = format!("margin {margin}; {}", standing(task, open));
    if let Some(step) = climb.next(task, bounds, open.goal)
        && step.threshold != open.goal.threshold
        && let Some(price) = climb.price(step)
    {
        let bound = bound(task, step, climb.from_below);
        line += &format!("; the climb to {bound} may take {price:.0e} nodes");
    }
    line
}

/// How the real goal stands: what it would prove, and the work on it so far.
fn standing(task: &Task, open: &OpenGoal) -> String {
    let is_reached = task.is_expected(open.goal);
    let bound = bound(task, open.goal, is_reached);
    if open.nodes == 0 {
        return format!("the goal, {bound}, is open");
    }
    let ProofNumbers { proof, disproof } = open.numbers;
    let [to_prove, to_refute] = if is_reached { [proof, disproof] } else { [disproof, proof] };
    format!(
        "the goal, {bound}, is open after {:.1e} nodes (proof number {to_prove:.0e}, disproof \
         {to_refute:.0e})",
        open.nodes as f64
    )
}

/// What is true of p1's final margin if the mover reaches a goal, or if he misses it, in words such
/// as "at least +2".
fn bound(task: &Task, goal: Goal, is_reached: bool) -> String {
    // To miss a threshold is to fall at least one bean short of it.
    let to_come = if is_reached { goal.threshold } else { goal.threshold - 1 };
    let for_p1 = Bounds::exactly(to_come).for_p1(&task.position).lower;
    let favours_p1 = is_reached == (task.position.mover() == Player::P1);
    format!("at {} {}", if favours_p1 { "least" } else { "most" }, text::signed(for_p1))
}
