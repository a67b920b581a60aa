//! From the margin to come, which the solver proves, to the final margin, which people are told.

use super::bounds::Bounds;
use crate::game::{Node, Outcome, Player, Position};

impl Bounds {
    /// Turns bounds on the margin to come in a position into bounds on p1's final margin.
    #[must_use]
    pub(crate) fn for_p1(self, position: &Position) -> Bounds {
        let (_node, lead) = Node::new(position);
        let for_mover = Bounds { lower: lead + self.lower, upper: lead + self.upper };
        match position.mover() {
            Player::P1 => for_mover,
            Player::P2 => Bounds { lower: -for_mover.upper, upper: -for_mover.lower },
        }
    }

    /// The result, if these bounds on p1's final margin leave only one.
    pub(crate) fn outcome(self) -> Option<Outcome> {
        let worst = Outcome::from_margin(self.lower);
        let best = Outcome::from_margin(self.upper);
        if worst == best { Some(worst) } else { None }
    }
}
