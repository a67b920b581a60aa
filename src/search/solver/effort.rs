//! Proof numbers: the nodes that it would still take to settle a goal, one way or the other.

/// The guessed size of the rest of each proof. The less likely a proof is to exist, the larger.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effort {
    /// To prove that the mover reaches the goal.
    pub(crate) reach: f32,
    /// To prove that he misses it.
    pub(crate) miss: f32,
}

/// The largest guess, in bits. Sums of such sizes stay far from overflow.
const MOST_BITS: f32 = 100.0;

impl Effort {
    /// As a limit: never give up.
    pub(crate) const UNLIMITED: Effort = Effort { reach: f32::INFINITY, miss: f32::INFINITY };

    pub(crate) fn settled(reached: bool) -> Effort {
        let (reach, miss) = if reached { (0.0, f32::INFINITY) } else { (f32::INFINITY, 0.0) };
        Effort { reach, miss }
    }

    /// The effort of a goal from its children's: one must be missed, or all must be reached.
    #[inline(always)]
    pub(crate) fn of(children: impl Iterator<Item = Effort>) -> Effort {
        children.fold(Effort::settled(false), |sum, child| Effort {
            reach: smaller(child.miss, sum.reach),
            miss: sum.miss + child.reach,
        })
    }

    /// Powers of two within 7%, by way of a float's own exponent: the same on every machine.
    #[inline(always)]
    pub(crate) fn from_bits([reach, miss]: [f32; 2]) -> Effort {
        let size = |bits: f32| {
            f32::from_bits(((bits.clamp(0.0, MOST_BITS) + 127.0) * (1 << 23) as f32) as u32)
        };
        Effort { reach: size(reach), miss: size(miss) }
    }

    /// The inverse of `from_bits`.
    #[cfg(feature = "train")]
    pub(crate) fn bits(self) -> [f32; 2] {
        [self.reach, self.miss].map(|size| size.to_bits() as f32 / (1 << 23) as f32 - 127.0)
    }

    /// Within the largest guess, so that what is not settled never looks it.
    #[inline(always)]
    #[must_use]
    pub(super) fn capped(self) -> Effort {
        let most = Effort::from_bits([MOST_BITS; 2]).reach;
        Effort { reach: smaller(self.reach, most), miss: smaller(self.miss, most) }
    }

    /// The effort of the likelier proof.
    pub(crate) fn least(self) -> f32 {
        smaller(self.reach, self.miss)
    }

    /// Whether either number has come up to its limit.
    #[inline(always)]
    pub(crate) fn passes(self, limit: Effort) -> bool {
        self.reach >= limit.reach || self.miss >= limit.miss
    }
}

/// As `f32::min`, in one instruction, for numbers that are never NaN.
#[inline(always)]
pub(super) fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
