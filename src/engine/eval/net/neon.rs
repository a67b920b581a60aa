//! The net in NEON.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::inputs::Inputs;
use super::weights::{HIDDEN, Head, OUTPUTS, PAIRS, ROW_ONE, Rows, WIDTH, Weight, widen};

/// The same as `scalar::run`, whose four steps it follows.
#[target_feature(enable = "neon")]
pub(super) fn run<W: Weight>(rows: &Rows<W>, head: &Head, inputs: &Inputs) -> [i32; OUTPUTS] {
    let zero = vdupq_n_s16(0);
    // 1. Sum the rows of the active inputs.
    let mut sums: [int16x8_t; WIDTH / 8] = cast(head.biases);
    for input in inputs.iter() {
        for (sum, weights) in sums.iter_mut().zip(rows.0[input].as_chunks::<8>().0) {
            *sum = vaddq_s16(*sum, cast(widen(weights)));
        }
    }

    // 2. Clip the sums, and multiply their two halves pair by pair.
    let one = vdupq_n_s16(ROW_ONE >> W::SHIFT);
    let shift = vdupq_n_s16(W::SHIFT as i16);
    let clip = |sum| vshlq_s16(vminq_s16(vmaxq_s16(sum, zero), one), shift);
    let mut pairs = [zero; PAIRS / 8];
    for (index, product) in pairs.iter_mut().enumerate() {
        // The multiplication rounds off 15 bits, of which 4 are put on first.
        *product =
            vqrdmulhq_s16(vshlq_n_s16::<4>(clip(sums[index])), clip(sums[PAIRS / 8 + index]));
    }

    // 3. The hidden layer, four pairs at a time, clipped at zero.
    let pairs: [int16x4_t; PAIRS / 4] = cast(pairs);
    let mut hidden: [int32x4_t; HIDDEN / 4] = cast(head.hidden_biases);
    for (four, weights) in pairs.into_iter().zip(&head.hidden_weights) {
        let twice = vcombine_s16(four, four);
        let weights: [int8x16_t; HIDDEN / 4] = cast(*weights);
        for (units, weights) in hidden.iter_mut().zip(weights) {
            let low = vmulq_s16(vmovl_s8(vget_low_s8(weights)), twice);
            let high = vmulq_s16(vmovl_high_s8(weights), twice);
            *units = vpadalq_s16(*units, vpaddq_s16(low, high));
        }
    }
    let units: [i32; HIDDEN / 2] =
        cast(hidden.map(|wide| vmax_s16(vqmovn_s32(wide), vdup_n_s16(0))));

    // 4. The outputs, two hidden units at a time.
    let mut outputs: [int32x4_t; OUTPUTS / 4] = cast(head.output_biases);
    for (two, weights) in units.into_iter().zip(&head.output_weights) {
        let spread = vreinterpretq_s16_s32(vdupq_n_s32(two));
        let weights: [int16x8_t; OUTPUTS / 4] = cast(*weights);
        for (sums, weights) in outputs.iter_mut().zip(weights) {
            let low = vmull_s16(vget_low_s16(weights), vget_low_s16(spread));
            *sums = vaddq_s32(*sums, vpaddq_s32(low, vmull_high_s16(weights, spread)));
        }
    }
    cast(outputs)
}
