//! From the margin to come, which the solver proves, to the final margin, which people are told.

use super::bounds::Bounds;
use crate::game::{Node, Outcome, Player, Position};

impl Bounds {
    /// Turns bounds on the margin to come in a position into bounds on p1's final margin.
    #[must_use]
    pub(crate) fn for_p1(self, position: &Position) -> Bounds {
        let for_opponent = self.taken_from(-Node::new(position).1);
        if position.mover() == Player::P1 { for_opponent.taken_from(0) } else { for_opponent }
    }

    /// The result, if these bounds on p1's final margin leave only one.
    pub(crate) fn outcome(self) -> Option<Outcome> {
        let [worst, best] = [self.lower, self.upper].map(Outcome::from_margin);
        (worst == best).then_some(worst)
    }
}
