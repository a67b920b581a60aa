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
const GAP_SHARE: f32 = 0.45;
/// In an ending the gap says more about who succeeds.
const ENDING_GAP_SHARE: f32 = 0.95;

impl ProofNumbers {
    /// As a limit: never give up.
    pub(crate) const UNLIMITED: ProofNumbers =
        ProofNumbers { proof: f32::INFINITY, disproof: f32::INFINITY };

    pub(crate) fn settled(reached: bool) -> ProofNumbers {
        let (proof, disproof) = if reached { (0.0, f32::INFINITY) } else { (f32::INFINITY, 0.0) };
        ProofNumbers { proof, disproof }
    }

    /// The proof numbers of a goal from its children's: one must be missed, or all must be reached.
    #[inline(always)]
    pub(crate) fn of(children: impl Iterator<Item = ProofNumbers>) -> ProofNumbers {
        children.fold(ProofNumbers::settled(false), |sum, child| ProofNumbers {
            proof: smaller(child.disproof, sum.proof),
            disproof: sum.disproof + child.proof,
        })
    }

    /// Powers of two within 7%, by way of a float's own exponent: the same on every machine.
    #[inline(always)]
    pub(crate) fn from_bits([proof, disproof]: [f32; 2]) -> ProofNumbers {
        let size = |bits: f32| {
            f32::from_bits(((bits.clamp(0.0, MOST_BITS) + 127.0) * (1 << 23) as f32) as u32)
        };
        ProofNumbers { proof: size(proof), disproof: size(disproof) }
    }

    /// The numbers that the search works with, from the bits of a guess in nodes.
    #[inline(always)]
    pub(super) fn damped(bits: [f32; 2], is_ending: bool) -> ProofNumbers {
        let least = smaller(bits[0], bits[1]);
        let gap_share = select_unpredictable(is_ending, ENDING_GAP_SHARE, GAP_SHARE);
        ProofNumbers::from_bits(bits.map(|bits| SIZE_SHARE * least + gap_share * (bits - least)))
    }

    /// Undoes the damping of the likelier proof, and keeps the order of all numbers.
    #[must_use]
    pub(super) fn in_nodes(self) -> ProofNumbers {
        let nodes = |size: f32| libm::powf(size, 1.0 / SIZE_SHARE);
        ProofNumbers { proof: nodes(self.proof), disproof: nodes(self.disproof) }
    }

    /// The inverse of `from_bits`.
    pub(crate) fn bits(self) -> [f32; 2] {
        [self.proof, self.disproof].map(|size| size.to_bits() as f32 / (1 << 23) as f32 - 127.0)
    }

    /// Within the largest guess, so that what is not settled never looks it.
    #[inline(always)]
    #[must_use]
    pub(super) fn capped(self) -> ProofNumbers {
        let most = ProofNumbers::from_bits([MOST_BITS; 2]).proof;
        ProofNumbers { proof: smaller(self.proof, most), disproof: smaller(self.disproof, most) }
    }

    /// The proof numbers of the likelier proof.
    pub(crate) fn least(self) -> f32 {
        smaller(self.proof, self.disproof)
    }

    /// Whether either number has come up to its limit.
    #[inline(always)]
    pub(crate) fn passes(self, limit: ProofNumbers) -> bool {
        self.proof >= limit.proof || self.disproof >= limit.disproof
    }
}

/// As `f32::min`, in one instruction, for numbers that are never NaN.
#[inline(always)]
pub(super) fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
