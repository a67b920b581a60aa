//! One position's way through the net, and the way of its gradients back.

use super::layers::{add, dot, pair_back, pair_up, unclipped};
use super::model::{BYTE_ONE, ModelHead, ModelRows};
use crate::engine::eval::net::inputs::Inputs;
use crate::engine::eval::net::weights::{self, HIDDEN, HIDDEN_ONE, OUTPUTS, PAIRS, WIDTH};

const MAX_HIDDEN: f32 = i16::MAX as f32 / HIDDEN_ONE as f32;

/// Every layer's result for one position.
pub(super) struct Pass {
    inputs: Inputs,
    clipped: [f32; WIDTH],
    pairs: [f32; PAIRS],
    hidden: [f32; HIDDEN],
    pub(super) outputs: [f32; OUTPUTS],
}

impl Pass {
    /// Runs a position forwards through the net.
    #[inline(always)]
    pub(super) fn new(rows: &weights::Rows<i8>, head: &ModelHead, inputs: Inputs) -> Pass {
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
        Pass { inputs, clipped, pairs, hidden, outputs }
    }

    /// Backpropagates the `gradients` of the outputs in use through `head`. It adds the gradients
    /// of the input rows to `rows`, and those of the head's weights to `total`.
    #[inline(always)]
    pub(super) fn back(
        &self,
        head: &ModelHead,
        gradients: &[f32],
        rows: &mut ModelRows,
        total: &mut ModelHead,
    ) {
        let mut at_hidden = [0.0; HIDDEN];
        for (out, &gradient) in gradients.iter().enumerate() {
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
