//! What the guide learns from a goal: how large its proof and its disproof are, and which moves
//! give the smallest proofs.
//!
//! A proof that does not exist has no size, so sizes cannot be averaged. The guide therefore learns
//! a proof's *worth*, which shrinks as the size grows, and is 0 where there is no proof.

use arrayvec::ArrayVec;

use crate::engine::eval::net::inputs::Inputs;
use crate::engine::eval::net::weights::{OUTPUTS, rule_set};
use crate::engine::solver::guide::{self, OUTPUT_BITS};
use crate::engine::solver::{Goal, MoveTraits, ProofNumbers};
use crate::game::Node;
use crate::tools::train::example::Example;

/// A proof that exists only half the time counts as this many bits larger.
const HALVING_BITS: f32 = 2.0;
/// No guess counts as smaller than this, so that a wild one stays finite.
const LEAST_BITS: f32 = -4.0;
/// Errors count relative to the guess plus this, since large proofs are worth little but matter.
const ERROR_FLOOR: f32 = 0.0005;
/// A proof that was far smaller than guessed pulls no harder than this.
const MOST_ERROR: f32 = 3.0;
/// How hard the ranking of the moves pulls, against the sizes.
const POLICY_WEIGHT: f32 = 2.0;

/// The worth of a proof, and that of a disproof.
pub(super) type Worths = [f32; 2];

pub(super) fn worths_of(numbers: ProofNumbers) -> Worths {
    numbers.bits().map(worth)
}

pub(super) fn numbers_of(worths: Worths) -> ProofNumbers {
    ProofNumbers::from_bits(worths.map(|worth| -HALVING_BITS * libm::log2f(worth)))
}

#[inline(always)]
fn worth(bits: f32) -> f32 {
    libm::exp2f(-bits.max(LEAST_BITS) / HALVING_BITS)
}

/// A move, and how often the guide should favour it.
pub(super) struct MoveTarget {
    pub(super) traits: MoveTraits,
    /// The shares of a goal's moves add up to 1.
    pub(super) share: f32,
}

pub(super) struct GuideExample {
    pub(super) goal: Goal,
    pub(super) targets: Worths,
    /// It is empty where the search has no use for a ranking.
    pub(super) moves: ArrayVec<MoveTarget, 9>,
}

impl GuideExample {
    /// Adds the gradients of the cross-entropy between the moves' shares and the softmax of their
    /// scores.
    #[inline(always)]
    fn add_policy_gradients(&self, outputs: &[f32; OUTPUTS], gradients: &mut [f32; OUTPUTS]) {
        let scores: ArrayVec<f32, 9> =
            self.moves.iter().map(|target| target.traits.score(outputs)).collect();
        let highest = scores.iter().copied().fold(f32::MIN, f32::max);
        let odds: ArrayVec<f32, 9> =
            scores.iter().map(|score| libm::exp2f(score - highest)).collect();
        let total: f32 = odds.iter().sum();
        for (target, odds) in self.moves.iter().zip(odds) {
            let gradient = POLICY_WEIGHT * (odds / total - target.share);
            target.traits.add_gradient(gradient, gradients);
        }
    }
}

impl Example for GuideExample {
    const OUTPUTS_USED: usize = OUTPUTS;

    /// The sum of the squared errors of the two sizes.
    type Loss = f32;

    #[inline(always)]
    fn node(&self) -> Node {
        self.goal.node
    }

    #[inline(always)]
    fn rule_set(&self) -> usize {
        rule_set(self.goal.rules)
    }

    #[inline(always)]
    fn inputs(&self) -> Inputs {
        guide::inputs(&self.goal, &self.goal.play_all())
    }

    #[inline(always)]
    fn loss(&self, outputs: &[f32; OUTPUTS]) -> (f32, [f32; OUTPUTS]) {
        let mut loss = 0.0;
        let mut gradients = [0.0; OUTPUTS];
        for (output, target) in self.targets.into_iter().enumerate() {
            let guess = worth(OUTPUT_BITS * outputs[output]);
            let error = ((target - guess) / (guess + ERROR_FLOOR)).min(MOST_ERROR);
            // A target that is worth more calls for fewer bits.
            gradients[output] = error;
            loss += error * error;
        }
        self.add_policy_gradients(outputs, &mut gradients);
        (loss, gradients)
    }
}
