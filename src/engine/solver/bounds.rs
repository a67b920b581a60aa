//! What is known of a margin, and what can be known of it without a search.

use super::toll::toll;
use crate::game::{FLAGS, Leftovers, MAX_BEANS, Node, Rules};

/// A margin lies from `lower` to `upper`, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bounds {
    pub(crate) lower: i32,
    pub(crate) upper: i32,
}

impl Bounds {
    /// True of every margin.
    pub(crate) const WIDEST: Bounds =
        Bounds { lower: -(MAX_BEANS as i32), upper: MAX_BEANS as i32 };

    pub(crate) fn exactly(margin: i32) -> Bounds {
        Bounds { lower: margin, upper: margin }
    }

    /// The margin, if it is known.
    pub(crate) fn exact(self) -> Option<i32> {
        if self.lower == self.upper { Some(self.lower) } else { None }
    }

    /// Whether any margin lies within them. Only false claims can make it otherwise.
    pub(crate) fn is_possible(self) -> bool {
        self.lower <= self.upper
    }

    /// Whether the margin is at least `threshold`, if that is known.
    #[inline(always)]
    pub(crate) fn reaches(self, threshold: i32) -> Option<bool> {
        let is_known = self.lower >= threshold || self.upper < threshold;
        if is_known { Some(self.lower >= threshold) } else { None }
    }

    /// What two sets of bounds on one margin say together.
    #[inline(always)]
    #[must_use]
    pub(crate) fn and(self, other: Bounds) -> Bounds {
        Bounds { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// The bounds on `beans` less the margin: what a move that gains `beans` is worth to its maker.
    #[inline(always)]
    #[must_use]
    pub(crate) fn taken_from(self, beans: i32) -> Bounds {
        Bounds { lower: beans - self.upper, upper: beans - self.lower }
    }

    /// The bounds on a node's margin to come that hold whatever is played.
    #[inline(always)]
    pub(crate) fn of(node: Node, rules: Rules) -> Bounds {
        if let Some(margin) = node.ending(rules) {
            return Bounds::exactly(margin);
        }
        let live = node.live();
        let [mine, theirs] = node.board.words();
        // Under passing, a game with a claim goes on until no bean is left over.
        let has_no_leftovers = rules.passing && node.board.has_claims();
        if rules.leftovers == Leftovers::Owner && !has_no_leftovers {
            return Bounds { lower: -live, upper: live };
        }
        // If a player cannot score, the live beans at best count for nobody. With no leftovers they
        // all go to his opponent.
        let most_without_scoring = if has_no_leftovers { -live } else { 0 };
        // The most that the player on the `near` side can gain: every live bean, less what it costs
        // him to get his beans past the claims on his side.
        let most_gain = |near: u64, far: u64| {
            if can_score(live, far) { live - toll(near, rules) } else { most_without_scoring }
        };
        Bounds { lower: -most_gain(theirs, mine), upper: most_gain(mine, theirs) }
    }
}

/// Whether a player may yet score. He does so only in claims on the `far` side, so he needs one
/// there, or the four beans that it takes to make one.
#[inline(always)]
fn can_score(live: i32, far: u64) -> bool {
    live >= 4 || far & FLAGS != 0
}
