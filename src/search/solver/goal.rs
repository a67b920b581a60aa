//! A question for the solver, and the questions that it leads to.

use super::bounds::Bounds;
use crate::rules::Leftovers;
use crate::search::node::Node;

/// The mover's aim of a margin to come of at least `threshold`. He reaches it if some move makes
/// his opponent miss the goal that follows, and misses it if none does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Goal {
    pub(crate) node: Node,
    pub(crate) leftovers: Leftovers,
    pub(crate) threshold: i32,
    /// What holds whatever is played.
    pub(crate) bounds: Bounds,
}

impl Goal {
    #[inline(always)]
    pub(crate) fn new(node: Node, leftovers: Leftovers, threshold: i32) -> Goal {
        Goal { node, leftovers, threshold, bounds: Bounds::of(node, leftovers) }
    }

    /// The opponent's goal after a move, and the move's gain.
    #[inline(always)]
    pub(crate) fn after(&self, lane: usize) -> (Goal, i32) {
        let (node, gain) = self.node.play(lane);
        (Goal::new(node, self.leftovers, gain - self.threshold + 1), gain)
    }

    /// The opponent's goals after each move, in the order of the lanes.
    #[inline(always)]
    pub(crate) fn children(&self) -> impl Iterator<Item = Goal> {
        self.node.board.moves().map(|lane| self.after(lane).0)
    }

    /// Whether the goal is reached, if that takes no search.
    #[inline(always)]
    pub(crate) fn plain(&self) -> Option<bool> {
        self.bounds.reaches(self.threshold)
    }
}
