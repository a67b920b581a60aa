//! Climbs to a hard goal by way of weaker ones, which give bounds early and the price of the next.

use super::task::Task;
use crate::engine::solver::{Bounds, Goal};

/// The factor by which one more bean of margin raises the nodes: the least and the most to expect.
const GROWTH: (f64, f64) = (1.5, 3.0);

/// The steps from one side towards a goal.
pub(super) struct Climb {
    /// The steps raise the mover's lower bound. Otherwise they lower his upper bound.
    pub(super) from_below: bool,
    /// The threshold of each step so far, and the nodes spent on it.
    steps: Vec<(i32, u64)>,
}

impl Climb {
    pub(super) fn new(from_below: bool) -> Climb {
        Climb { from_below, steps: Vec::new() }
    }

    pub(super) fn upward() -> Climb {
        Climb::new(true)
    }

    pub(super) fn downward() -> Climb {
        Climb::new(false)
    }

    /// A goal a quarter of the way from what is proved to `goal`. None once that is settled.
    pub(super) fn next(&self, task: &Task, bounds: Bounds, goal: Goal) -> Option<Goal> {
        let edge = if self.from_below { bounds.lower + 1 } else { bounds.upper };
        let step = task.goal(edge + (goal.threshold - edge) / 4);
        bounds.reaches(goal.threshold).is_none().then_some(step)
    }

    pub(super) fn spend(&mut self, step: Goal, nodes: u64) {
        match self.steps.last_mut() {
            Some((threshold, spent)) if *threshold == step.threshold => *spent += nodes,
            _ => self.steps.push((step.threshold, nodes)),
        }
    }

    /// The likely nodes of a step in all, going by the last two before it.
    pub(super) fn price(&self, step: Goal) -> Option<f64> {
        let (spent, before) = match self.steps.split_last()? {
            (&(threshold, spent), before) if threshold == step.threshold => (spent, before),
            _ => (0, &self.steps[..]),
        };
        let &[(first, cheaper), (last, nodes)] = before.last_chunk()?;
        let growth =
            (nodes as f64 / cheaper.max(1) as f64).powf(1.0 / f64::from(first.abs_diff(last)));
        let beans = f64::from(last.abs_diff(step.threshold));
        Some((nodes as f64 * growth.clamp(GROWTH.0, GROWTH.1).powf(beans)).max(spent as f64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Node, Position, Rules, Start};

    #[test]
    fn the_price_follows_the_last_two_steps_and_is_never_under_what_was_spent() {
        let node = Node::new(&Position::start(Start::Alternating)).0;
        let goal = |it| Goal::new(node, Rules::STANDARD, it);
        let mut climb = Climb::new(true);
        climb.spend(goal(-6), 100);
        assert_eq!(climb.price(goal(-4)), None);
        climb.spend(goal(-4), 400);
        climb.spend(goal(-3), 500);
        assert_eq!(climb.price(goal(-3)), Some(800.0));
        climb.spend(goal(-3), 500);
        assert_eq!(climb.price(goal(-3)), Some(1000.0));
    }
}
