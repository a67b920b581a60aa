//! The net in plain arithmetic: the definition that the vector paths must match bit for bit.

use super::inputs::Inputs;
use super::weights::{Head, OUTPUTS, PAIR_ONE, PAIRS, ROW_ONE, Rows, Weight};

/// The net's outputs for these inputs.
pub(super) fn run<W: Weight>(rows: &Rows<W>, head: &Head, inputs: &Inputs) -> [i32; OUTPUTS] {
    // 1. Sum the rows of the active inputs.
    let mut sums = head.biases;
    for input in inputs.iter() {
        for (sum, weight) in sums.iter_mut().zip(&rows.0[input]) {
            *sum = sum.wrapping_add((*weight).into());
        }
    }

    // 2. Clip the sums, and multiply their two halves pair by pair.
    const DIVISOR: i32 = ROW_ONE as i32 * ROW_ONE as i32 / PAIR_ONE;
    let clipped = |index: usize| i32::from(sums[index].clamp(0, ROW_ONE >> W::SHIFT) << W::SHIFT);
    let pairs: [i16; PAIRS] = std::array::from_fn(|pair| {
        let product = clipped(pair) * clipped(PAIRS + pair);
        // Rounded to the nearest.
        ((product + DIVISOR / 2) / DIVISOR) as i16
    });

    // 3. The hidden layer, four pairs at a time, clipped at zero.
    let mut hidden = head.hidden_biases;
    for (four, weights) in pairs.as_chunks().0.iter().zip(&head.hidden_weights) {
        add_products(&mut hidden, four, weights);
    }
    let units = hidden.map(|unit| unit.clamp(0, i16::MAX.into()) as i16);

    // 4. The outputs, two hidden units at a time.
    let mut outputs = head.output_biases;
    for (two, weights) in units.as_chunks().0.iter().zip(&head.output_weights) {
        add_products(&mut outputs, two, weights);
    }
    outputs
}

/// Adds to each sum the products of `inputs` and that sum's weights.
#[inline(always)]
fn add_products<W: Copy + Into<i32>, const N: usize>(
    sums: &mut [i32],
    inputs: &[i16; N],
    weights: &[[W; N]],
) {
    for (sum, weights) in sums.iter_mut().zip(weights) {
        for (&input, &weight) in inputs.iter().zip(weights) {
            *sum = sum.wrapping_add(i32::from(input) * weight.into());
        }
    }
}
