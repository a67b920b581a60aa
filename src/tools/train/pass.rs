//! One position's way through the net: its loss, and the gradient of that.

use super::layers::{add, dot, pair_back, pair_up, unclipped};
use super::model::{BYTE_ONE, ModelHead, ModelRows};
use super::sample::Sample;
use crate::engine::eval::expand;
use crate::engine::eval::net::inputs::Inputs;
use crate::engine::eval::net::weights::{
    self, ALL_LIVE, BEAN, HIDDEN, HIDDEN_ONE, OUTPUTS, PAIRS, UNCERTAINTY, VALUE, WIDTH,
};
use crate::game::Children;

/// What each output counts for.
const VALUE_WEIGHT: f32 = 5.0;
const POLICY_WEIGHT: f32 = 0.1;
const UNCERTAINTY_WEIGHT: f32 = 0.15;
const MAX_HIDDEN: f32 = i16::MAX as f32 / HIDDEN_ONE as f32;

#[derive(Clone, Copy, Default)]
pub(super) struct Loss {
    /// The error, in beans.
    pub(super) value: f32,
    pub(super) policy: f32,
}

/// Every layer's result for one position.
pub(super) struct Pass {
    children: Children,
    inputs: Inputs,
    clipped: [f32; WIDTH],
    pairs: [f32; PAIRS],
    hidden: [f32; HIDDEN],
    outputs: [f32; OUTPUTS],
}

impl Pass {
    /// Runs a position forwards through the net.
    #[inline(always)]
    pub(super) fn new(rows: &weights::Rows<i8>, head: &ModelHead, sample: &Sample) -> Pass {
        let mut children = Children::new();
        expand(sample.node(), &mut children);
        let inputs = Inputs::new(sample.node(), &children);
        let integers = sum_rows(rows, &inputs);
        let mut sums = head.biases;
        for (sum, integer) in sums.iter_mut().zip(integers) {
            *sum += f32::from(integer) / BYTE_ONE;
        }
        let (clipped, pairs) = pair_up(sums);
        let mut hidden = head.hidden_biases;
        let mut outputs = head.output_biases;
        for (unit, weights) in hidden.iter_mut().zip(&head.hidden_weights) {
            *unit = (*unit + dot(weights, &pairs)).clamp(0.0, MAX_HIDDEN);
        }
        for (output, weights) in outputs.iter_mut().zip(&head.output_weights) {
            *output += dot(weights, &hidden);
        }
        Pass { children, inputs, clipped, pairs, hidden, outputs }
    }

    /// The loss, and its gradient at each output.
    #[inline(always)]
    pub(super) fn loss(&self, sample: &Sample) -> (Loss, [f32; OUTPUTS]) {
        let mut gradients = [0.0; OUTPUTS];
        let value = self.value_loss(sample, &mut gradients);
        let policy = self.policy_loss(usize::from(sample.best), &mut gradients);
        (Loss { value, policy }, gradients)
    }

    /// The value's error in beans. It sets the gradients of `VALUE` and `UNCERTAINTY`.
    #[inline(always)]
    fn value_loss(&self, sample: &Sample, gradients: &mut [f32; OUTPUTS]) -> f32 {
        let live = sample.node().live() as f32;
        // The beans that an output of 1 stands for.
        let unit = live / ALL_LIVE as f32;
        // An error of a bean matters more when few beans are live.
        let weight = 1.0 / (live + 4.0);
        let error = self.outputs[VALUE] * unit - f32::from(sample.value) / BEAN as f32;
        // Games turn on single beans, so past that an error pulls no harder (a smooth Huber loss).
        gradients[VALUE] = VALUE_WEIGHT * weight * error / (1.0 + error * error).sqrt() * unit;
        // The uncertainty learns the size of that error, by least squares.
        let misjudged = self.outputs[UNCERTAINTY] * unit - error.abs();
        gradients[UNCERTAINTY] = UNCERTAINTY_WEIGHT * 2.0 * weight * misjudged * unit;
        error.abs()
    }

    /// The cross-entropy of the `best` move under a softmax over the legal ones. It sets the
    /// gradients of the moves, which are the outputs before `VALUE`.
    #[inline(always)]
    fn policy_loss(&self, best: usize, gradients: &mut [f32; OUTPUTS]) -> f32 {
        let offsets = || self.children.iter().map(|child| usize::from(child.offset));
        // Taking the highest off each keeps the exponentials from overflowing.
        let top = offsets().map(|offset| self.outputs[offset]).fold(f32::MIN, f32::max);
        for offset in offsets() {
            gradients[offset] = (self.outputs[offset] - top).exp();
        }
        let total: f32 = gradients[..VALUE].iter().sum();
        for gradient in gradients[..VALUE].iter_mut() {
            *gradient *= POLICY_WEIGHT / total;
        }
        gradients[best] -= POLICY_WEIGHT;
        total.ln() + top - self.outputs[best]
    }

    /// Carries the outputs' gradients back through `head`, and adds them to `rows` and `total`.
    #[inline(always)]
    pub(super) fn back(
        &self,
        head: &ModelHead,
        gradients: &[f32; OUTPUTS],
        rows: &mut ModelRows,
        total: &mut ModelHead,
    ) {
        let mut at_hidden = [0.0; HIDDEN];
        // The outputs after `UNCERTAINTY` are padding.
        for (out, &gradient) in gradients.iter().enumerate().take(UNCERTAINTY + 1) {
            total.output_biases[out] += gradient;
            add(&mut total.output_weights[out], &self.hidden, gradient);
            add(&mut at_hidden, &head.output_weights[out], gradient);
        }
        let mut at_pairs = [0.0; PAIRS];
        for (unit, gradient) in at_hidden.into_iter().enumerate() {
            // A unit that was clipped passes nothing back.
            if unclipped(self.hidden[unit], MAX_HIDDEN) == 0.0 {
                continue;
            }
            total.hidden_biases[unit] += gradient;
            add(&mut total.hidden_weights[unit], &self.pairs, gradient);
            add(&mut at_pairs, &head.hidden_weights[unit], gradient);
        }
        let at_sums = pair_back(&self.clipped, &at_pairs);
        add(&mut total.biases, &at_sums, 1.0);
        for input in self.inputs.iter() {
            add(&mut rows[input], &at_sums, 1.0);
        }
    }
}

/// The sum of the active inputs' rows. It takes half at a time, so that the sums stay in registers.
#[inline(always)]
fn sum_rows(rows: &weights::Rows<i8>, inputs: &Inputs) -> [i16; WIDTH] {
    let mut all_sums = [0i16; WIDTH];
    let (halves, _) = all_sums.as_chunks_mut::<PAIRS>();
    for (half, sums) in halves.iter_mut().enumerate() {
        for input in inputs.iter() {
            let (row_halves, _) = rows.0[input].as_chunks::<PAIRS>();
            for (sum, &weight) in sums.iter_mut().zip(&row_halves[half]) {
                *sum = sum.wrapping_add(weight.into());
            }
        }
    }
    all_sums
}
