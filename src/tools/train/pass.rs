//! One position's way through the net: its loss, and the gradient of that.

use super::layers::{add, dot, pair_back, pair_up, unclipped};
use super::model::{BYTE_ONE, ModelHead, Rows};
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
    #[inline(always)]
    pub(super) fn new(rows: &weights::Rows<i8>, head: &ModelHead, sample: &Sample) -> Pass {
        let mut children = Children::new();
        expand(sample.node(), &mut children);
        let inputs = Inputs::new(sample.node(), &children);
        let mut integers = [0i16; WIDTH];
        for (half, sums) in integers.as_chunks_mut::<PAIRS>().0.iter_mut().enumerate() {
            for input in inputs.iter() {
                for (sum, &weight) in
                    sums.iter_mut().zip(&rows.0[input].as_chunks::<PAIRS>().0[half])
                {
                    *sum = sum.wrapping_add(weight.into());
                }
            }
        }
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
        // An error of a bean matters more when few beans are live.
        let live = sample.node().live() as f32;
        let unit = live / ALL_LIVE as f32;
        let weight = 1.0 / (live + 4.0);
        let error = self.outputs[VALUE] * unit - f32::from(sample.value) / BEAN as f32;
        // Games turn on single beans, so past that an error pulls no harder (a smooth Huber loss).
        gradients[VALUE] = VALUE_WEIGHT * weight * error / (1.0 + error * error).sqrt() * unit;
        gradients[UNCERTAINTY] = UNCERTAINTY_WEIGHT
            * 2.0
            * weight
            * (self.outputs[UNCERTAINTY] * unit - error.abs())
            * unit;

        let offsets = || self.children.iter().map(|child| usize::from(child.offset));
        let top = offsets().map(|offset| self.outputs[offset]).fold(f32::MIN, f32::max);
        for offset in offsets() {
            gradients[offset] = (self.outputs[offset] - top).exp();
        }
        let total: f32 = gradients[..VALUE].iter().sum();
        let best = usize::from(sample.best);
        for gradient in gradients[..VALUE].iter_mut() {
            *gradient *= POLICY_WEIGHT / total;
        }
        gradients[best] -= POLICY_WEIGHT;
        let policy = total.ln() + top - self.outputs[best];
        (Loss { value: error.abs(), policy }, gradients)
    }

    /// Carries the outputs' gradients back through `head`, and adds them to `rows` and `total`.
    #[inline(always)]
    pub(super) fn back(
        &self,
        head: &ModelHead,
        gradients: &[f32; OUTPUTS],
        rows: &mut Rows,
        total: &mut ModelHead,
    ) {
        let mut hidden = [0.0; HIDDEN];
        for (out, &gradient) in gradients.iter().enumerate().take(UNCERTAINTY + 1) {
            total.output_biases[out] += gradient;
            add(&mut total.output_weights[out], &self.hidden, gradient);
            add(&mut hidden, &head.output_weights[out], gradient);
        }
        let mut pairs = [0.0; PAIRS];
        for (unit, gradient) in hidden.into_iter().enumerate() {
            if unclipped(self.hidden[unit], MAX_HIDDEN) == 0.0 {
                continue;
            }
            total.hidden_biases[unit] += gradient;
            add(&mut total.hidden_weights[unit], &self.pairs, gradient);
            add(&mut pairs, &head.hidden_weights[unit], gradient);
        }
        let sums = pair_back(&self.clipped, &pairs);
        add(&mut total.biases, &sums, 1.0);
        for input in self.inputs.iter() {
            add(&mut rows[input], &sums, 1.0);
        }
    }
}
