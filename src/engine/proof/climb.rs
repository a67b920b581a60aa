//! Climbs to a hard goal by way of weaker ones, which give bounds early and the price of the next.

use super::task::Task;
use crate::engine::solver::{Bounds, Goal};

/// The factor by which one more bean of margin raises the nodes: the least and the most to expect.
const LEAST_GROWTH: f64 = 1.5;
const MOST_GROWTH: f64 = 3.0;

/// The steps from one side towards a goal.
pub(super) struct Climb {
    /// The steps raise the mover's lower bound. Otherwise they lower his upper bound.
    pub(super) from_below: bool,
    steps: Vec<ClimbStep>,
}

/// A weaker goal that has been worked on, and the nodes spent on it.
struct ClimbStep {
    threshold: i32,
    nodes: u64,
}

impl Climb {
    /// A climb that raises the mover's lower bound.
    pub(super) fn upward() -> Climb {
        Climb { from_below: true, steps: Vec::new() }
    }

    /// A climb that lowers the mover's upper bound.
    pub(super) fn downward() -> Climb {
        Climb { from_below: false, steps: Vec::new() }
    }

    /// The next step: a goal a quarter of the way from the proved `bounds` to `goal`. `None` once
    /// `goal` itself is settled.
    pub(super) fn next(&self, task: &Task, bounds: Bounds, goal: Goal) -> Option<Goal> {
        if bounds.reaches(goal.threshold).is_some() {
            return None;
        }
        // The open thresholds run from one above the lower bound up to the upper bound.
        let easiest_open = if self.from_below { bounds.lower + 1 } else { bounds.upper };
        Some(task.goal(easiest_open + (goal.threshold - easiest_open) / 4))
    }

    /// Notes that `nodes` more were spent on a step.
    pub(super) fn spend(&mut self, step: Goal, nodes: u64) {
        match self.steps.last_mut() {
            Some(last) if last.threshold == step.threshold => last.nodes += nodes,
            _ => self.steps.push(ClimbStep { threshold: step.threshold, nodes }),
        }
    }

    /// The nodes that a step is likely to take in all, if they grow as they did between the last
    /// two steps before it. `None` if there are not yet two.
    pub(super) fn price(&self, step: Goal) -> Option<f64> {
        let mut earlier = self.steps.as_slice();
        let mut spent = 0;
        if let [rest @ .., latest] = earlier
            && latest.threshold == step.threshold
        {
            earlier = rest;
            spent = latest.nodes;
        }
        let [.., older, newer] = earlier else { return None };

        let ratio = newer.nodes as f64 / older.nodes.max(1) as f64;
        let beans_apart = f64::from(older.threshold.abs_diff(newer.threshold));
        let growth_per_bean = ratio.powf(1.0 / beans_apart).clamp(LEAST_GROWTH, MOST_GROWTH);
        let beans_to_go = f64::from(newer.threshold.abs_diff(step.threshold));
        let expected = newer.nodes as f64 * growth_per_bean.powf(beans_to_go);
        Some(expected.max(spent as f64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Node, Position, Rules, Start};

    #[test]
    fn the_price_follows_the_last_two_steps_and_is_never_under_what_was_spent() {
        let node = Node::new(&Position::start(Start::Alternating)).0;
        let goal = |threshold| Goal::new(node, Rules::STANDARD, threshold);
        let mut climb = Climb::upward();
        climb.spend(goal(-6), 100);
        assert_eq!(climb.price(goal(-4)), None);
        climb.spend(goal(-4), 400);
        climb.spend(goal(-3), 500);
        assert_eq!(climb.price(goal(-3)), Some(800.0));
        climb.spend(goal(-3), 500);
        assert_eq!(climb.price(goal(-3)), Some(1000.0));
    }
}
