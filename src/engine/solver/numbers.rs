//! Proof numbers: how much it would still take to settle a goal, one way or the other.

use std::hint::select_unpredictable;

/// The guessed size of the rest of each proof. The less likely a proof is to exist, the larger.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ProofNumbers {
    /// To prove that the mover reaches the goal.
    pub(crate) proof: f32,
    /// To prove that he misses it.
    pub(crate) disproof: f32,
}

/// The largest guess, in bits. Sums of such sizes stay far from overflow.
const MOST_BITS: f32 = 100.0;
/// The search takes this share of the bits of the likelier proof, and of the gap to the other. Taken
/// in full, a guess jumps so far with each move that the search is mostly changing its mind.
const SIZE_SHARE: f32 = 0.85;
const GAP_SHARE: f32 = 0.62;
/// Past so many bits, it takes a smaller share. A large guess then grows as it is searched, and
/// the search looks into the other moves before it spends much on any one.
const SMALL_BITS: f32 = 8.0;
const LARGE_SHARE: f32 = 0.78;
/// In an ending the gap says more about who succeeds.
const ENDING_GAP_SHARE: f32 = 0.95;

impl ProofNumbers {
    /// As a limit: never give up.
    pub(crate) const UNLIMITED: ProofNumbers =
        ProofNumbers { proof: f32::INFINITY, disproof: f32::INFINITY };

    /// The numbers of a goal that is known to be `reached`, or known to be missed.
    pub(crate) fn settled(reached: bool) -> ProofNumbers {
        if reached {
            ProofNumbers { proof: 0.0, disproof: f32::INFINITY }
        } else {
            ProofNumbers { proof: f32::INFINITY, disproof: 0.0 }
        }
    }

    /// The proof numbers of a goal from its children's: one must be missed, or all must be reached.
    #[inline(always)]
    pub(crate) fn of(children: impl Iterator<Item = ProofNumbers>) -> ProofNumbers {
        let mut numbers = ProofNumbers::settled(false);
        for child in children {
            numbers.proof = smaller(child.disproof, numbers.proof);
            numbers.disproof += child.proof;
        }
        numbers
    }

    /// The numbers that have about these base 2 logarithms.
    #[inline(always)]
    pub(crate) fn from_bits(bits: [f32; 2]) -> ProofNumbers {
        ProofNumbers { proof: rough_exp2(bits[0]), disproof: rough_exp2(bits[1]) }
    }

    /// The numbers that the search works with, from the base 2 logarithms of the guessed nodes. The
    /// smaller logarithm and the gap to the other are both shrunk: see `SIZE_SHARE`.
    #[inline(always)]
    pub(super) fn damped(bits: [f32; 2], is_ending: bool) -> ProofNumbers {
        let least = smaller(bits[0], bits[1]);
        let gap_share = select_unpredictable(is_ending, ENDING_GAP_SHARE, GAP_SHARE);
        let small = smaller(least, SMALL_BITS);
        let size = SIZE_SHARE * small + LARGE_SHARE * (least - small);
        let damp = |bits: f32| size + gap_share * (bits - least);
        ProofNumbers::from_bits([damp(bits[0]), damp(bits[1])])
    }

    /// Turns `damped` numbers back into counts of nodes. That is right for the smaller number, and
    /// for the other it at least keeps the order.
    #[must_use]
    pub(super) fn in_nodes(self) -> ProofNumbers {
        let nodes = |size: f32| {
            let bits = libm::log2f(size);
            let small = smaller(bits, SIZE_SHARE * SMALL_BITS);
            libm::exp2f(small / SIZE_SHARE + (bits - small) / LARGE_SHARE)
        };
        ProofNumbers { proof: nodes(self.proof), disproof: nodes(self.disproof) }
    }

    /// The inverse of `from_bits`.
    pub(crate) fn bits(self) -> [f32; 2] {
        [rough_log2(self.proof), rough_log2(self.disproof)]
    }

    /// The numbers, cut down to the largest guess. Only a settled goal may have an infinite one.
    #[inline(always)]
    #[must_use]
    pub(super) fn capped(self) -> ProofNumbers {
        let most = rough_exp2(MOST_BITS);
        ProofNumbers { proof: smaller(self.proof, most), disproof: smaller(self.disproof, most) }
    }

    /// The number of the likelier proof.
    pub(crate) fn least(self) -> f32 {
        smaller(self.proof, self.disproof)
    }

    /// Whether either number has come up to its limit.
    #[inline(always)]
    pub(crate) fn passes(self, limit: ProofNumbers) -> bool {
        self.proof >= limit.proof || self.disproof >= limit.disproof
    }
}

// Read as an integer, a float is close to its own logarithm: its exponent plus `EXPONENT_BIAS`, in
// units of `EXPONENT_ONE`. That is within 7%, is quick, and is the same on every machine.
const EXPONENT_BIAS: f32 = 127.0;
const EXPONENT_ONE: f32 = (1 << 23) as f32;

/// About 2 to the power of `bits`, which are first brought within 0 and `MOST_BITS`.
#[inline(always)]
pub(super) fn rough_exp2(bits: f32) -> f32 {
    let exponent = bits.clamp(0.0, MOST_BITS) + EXPONENT_BIAS;
    f32::from_bits((exponent * EXPONENT_ONE) as u32)
}

/// About the base 2 logarithm: the inverse of `rough_exp2`.
fn rough_log2(size: f32) -> f32 {
    size.to_bits() as f32 / EXPONENT_ONE - EXPONENT_BIAS
}

/// As `f32::min`, in one instruction, for numbers that are never NaN.
#[inline(always)]
pub(super) fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
