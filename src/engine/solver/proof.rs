//! What a search has proved, and how its caller is kept informed.

use super::bounds::Bounds;
use super::fact::Fact;

/// Is told the nodes searched since its last call, about every 256 and once at the end.
/// It returns `true` to go on and `false` to stop.
pub(crate) type Poll<'a> = &'a mut dyn FnMut(u64) -> bool;

/// What has been proved of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Proof {
    pub(crate) bounds: Bounds,
    /// The offset of a move that makes sure of the lower bound. None if the game is over.
    pub(crate) best: Option<usize>,
}

impl Proof {
    /// Adds more that was proved of the same node.
    #[must_use]
    pub(crate) fn and(self, other: Option<Proof>) -> Proof {
        let Some(other) = other else { return self };
        let best = if other.bounds.lower > self.bounds.lower { other.best } else { self.best };
        Proof { bounds: self.bounds.and(other.bounds), best }
    }
}

impl From<Fact> for Proof {
    fn from(fact: Fact) -> Proof {
        Proof { bounds: fact.bounds, best: Some(fact.offset) }
    }
}

/// A node's margin, or its bounds if the search was stopped.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NodeSolution {
    pub(crate) bounds: Bounds,
    /// Offsets, each seen by its mover. The first makes sure of the lower bound. With an exact
    /// margin this is best play to the end of the game, or as far as the search got.
    pub(crate) line: Vec<usize>,
}
