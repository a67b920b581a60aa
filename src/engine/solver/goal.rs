//! A question for the solver, and the questions that it leads to.

use super::bounds::Bounds;
use crate::game::{Node, Rules};

/// An ending has fewer live beans than this.
const ENDING_BEANS: i32 = 20;

/// The mover's aim of a margin to come of at least `threshold`. He reaches it if some move makes
/// his opponent miss the goal that follows, and misses it if none does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Goal {
    pub(crate) node: Node,
    pub(crate) rules: Rules,
    pub(crate) threshold: i32,
    /// What holds whatever is played.
    pub(crate) bounds: Bounds,
}

impl Goal {
    #[inline(always)]
    pub(crate) fn new(node: Node, rules: Rules, threshold: i32) -> Goal {
        Goal { node, rules, threshold, bounds: Bounds::of(node, rules) }
    }

    /// The opponent's goal after a move, and the move's gain.
    #[inline(always)]
    pub(crate) fn after(&self, offset: usize) -> (Goal, i32) {
        let (node, gain) = self.node.play(self.rules, offset);
        (Goal::new(node, self.rules, gain - self.threshold + 1), gain)
    }

    /// The opponent's goals after each move, in the order of the offsets.
    #[inline(always)]
    pub(crate) fn children(&self) -> impl Iterator<Item = Goal> {
        self.node.moves().map(|offset| self.after(offset).0)
    }

    #[inline(always)]
    pub(super) fn is_ending(&self) -> bool {
        self.node.live() < ENDING_BEANS
    }

    /// Whether the goal is reached, if that takes no search.
    #[inline(always)]
    pub(crate) fn trivial(&self) -> Option<bool> {
        self.bounds.reaches(self.threshold)
    }
}
