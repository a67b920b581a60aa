//! What is known of a margin, and what can be known of it without a search.

use crate::game::{FLAGS, Leftovers, MAX_BEANS, Node, ONES, Rules};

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
        (self.lower == self.upper).then_some(self.lower)
    }

    /// Whether any margin lies within them. Only false claims can make it otherwise.
    pub(crate) fn is_possible(self) -> bool {
        self.lower <= self.upper
    }

    /// Whether the margin is at least `threshold`, if that is known.
    #[inline(always)]
    pub(crate) fn reaches(self, threshold: i32) -> Option<bool> {
        (self.lower >= threshold || self.upper < threshold).then_some(self.lower >= threshold)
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
        if rules.passing && node.board.has_claims() {
            return Bounds {
                lower: -most_with_passing(live, theirs, mine),
                upper: most_with_passing(live, mine, theirs),
            };
        }
        match rules.leftovers {
            Leftovers::Owner => Bounds { lower: -live, upper: live },
            Leftovers::Uncounted => {
                Bounds { lower: -most(live, theirs, mine), upper: most(live, mine, theirs) }
            }
        }
    }
}

/// The most that the player on the `near` side can gain, when leftovers count for nobody.
///
/// He scores only on the far side, and no lap passes a claim without leaving a bean. So for each of
/// the opponent's claims, either the beans before it never cross, at a cost of one each, or it gets
/// a bean, at a cost of two.
#[inline(always)]
fn most(live: i32, near: u64, far: u64) -> i32 {
    if can_score(live, far) { live - toll(near, 2) } else { 0 }
}

/// As `most`, with passing and a claim on the board: every live bean then ends in a claim.
#[inline(always)]
fn most_with_passing(live: i32, near: u64, far: u64) -> i32 {
    // Each of the opponent's claims gets a bean, unless the earlier ones took all that lay before it.
    if can_score(live, far) { live - 2 * toll(near, 1) } else { -live }
}

/// Without a claim a player scores nothing, and it takes four beans to make one.
#[inline(always)]
fn can_score(live: i32, far: u64) -> bool {
    live >= 4 || far & FLAGS != 0
}

/// The least that the opponent's claims on a player's `side` cost him, where a bean that stays before
/// a claim costs one and a claim that gets a bean costs `each`.
///
/// With b(i) beans before claim i, that is t(i) = min(b(i), t(i - 1) + `each`), from t(0) = 0.
#[inline(always)]
fn toll(side: u64, each: i32) -> i32 {
    // A product with `ONES` holds running sums.
    let stuck = (side & !FLAGS).wrapping_mul(ONES);
    let mut claims = side & FLAGS;
    let mut least = 0;
    while claims != 0 {
        let before = (stuck >> (claims.trailing_zeros() - 6)) as i32 & 127;
        least = before.min(least + each);
        claims &= claims - 1;
    }
    least
}
