//! What the playing net learns from a position of a game: its value, that value's error, and its move.

use super::example::Example;
use super::sample::Sample;
use crate::engine::eval::expand;
use crate::engine::eval::net::inputs::Inputs;
use crate::engine::eval::net::weights::{ALL_LIVE, BEAN, OUTPUTS, UNCERTAINTY, VALUE};
use crate::game::{Children, Node};

/// What each output counts for.
const VALUE_WEIGHT: f32 = 5.0;
const POLICY_WEIGHT: f32 = 0.1;
const UNCERTAINTY_WEIGHT: f32 = 0.15;

/// A sample, and the rules that it was played under.
pub(super) struct PlayExample {
    pub(super) sample: Sample,
    /// A place in `RULE_SETS`.
    pub(super) rule_set: u8,
}

#[derive(Clone, Copy, Default)]
pub(super) struct PlayLoss {
    /// The error, in beans.
    pub(super) value: f32,
    pub(super) policy: f32,
}

impl Example for PlayExample {
    const OUTPUTS_USED: usize = UNCERTAINTY + 1;

    type Loss = PlayLoss;

    #[inline(always)]
    fn node(&self) -> Node {
        self.sample.node()
    }

    #[inline(always)]
    fn rule_set(&self) -> usize {
        self.rule_set.into()
    }

    #[inline(always)]
    fn inputs(&self) -> Inputs {
        let mut children = Children::new();
        expand(self.node(), &mut children);
        Inputs::new(self.node(), &children)
    }

    #[inline(always)]
    fn loss(&self, outputs: &[f32; OUTPUTS]) -> (PlayLoss, [f32; OUTPUTS]) {
        let mut gradients = [0.0; OUTPUTS];
        let value = self.value_loss(outputs, &mut gradients);
        let policy = self.policy_loss(outputs, &mut gradients);
        (PlayLoss { value, policy }, gradients)
    }
}

impl PlayExample {
    /// The value's error in beans. It sets the gradients of `VALUE` and `UNCERTAINTY`.
    #[inline(always)]
    fn value_loss(&self, outputs: &[f32; OUTPUTS], gradients: &mut [f32; OUTPUTS]) -> f32 {
        let live = self.node().live() as f32;
        // The beans that an output of 1 stands for.
        let unit = live / ALL_LIVE as f32;
        // An error of a bean matters more when few beans are live.
        let weight = 1.0 / (live + 4.0);
        let error = outputs[VALUE] * unit - f32::from(self.sample.value) / BEAN as f32;
        // Games turn on single beans, so past that an error pulls no harder (a smooth Huber loss).
        gradients[VALUE] = VALUE_WEIGHT * weight * error / (1.0 + error * error).sqrt() * unit;
        // The uncertainty learns the size of that error, by least squares.
        let misjudged = outputs[UNCERTAINTY] * unit - error.abs();
        gradients[UNCERTAINTY] = UNCERTAINTY_WEIGHT * 2.0 * weight * misjudged * unit;
        error.abs()
    }

    /// The cross-entropy of the best move under a softmax over the legal ones. It sets the
    /// gradients of the moves, which are the outputs before `VALUE`.
    #[inline(always)]
    fn policy_loss(&self, outputs: &[f32; OUTPUTS], gradients: &mut [f32; OUTPUTS]) -> f32 {
        let best = usize::from(self.sample.best);
        let offsets = || self.sample.board.moves();
        // Taking the highest off each keeps the exponentials from overflowing.
        let top = offsets().map(|offset| outputs[offset]).fold(f32::MIN, f32::max);
        for offset in offsets() {
            gradients[offset] = (outputs[offset] - top).exp();
        }
        let total: f32 = gradients[..VALUE].iter().sum();
        for gradient in gradients[..VALUE].iter_mut() {
            *gradient *= POLICY_WEIGHT / total;
        }
        gradients[best] -= POLICY_WEIGHT;
        total.ln() + top - outputs[best]
    }
}
