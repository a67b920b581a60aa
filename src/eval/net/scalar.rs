//! The net in plain arithmetic: the definition that the vector paths must match bit for bit.

use super::inputs::Inputs;
use super::weights::{OUTPUTS, PAIR_ONE, PAIRS, ROW_ONE, WIDTH, Weights};

pub(super) fn run(net: &Weights, inputs: &Inputs) -> [i32; OUTPUTS] {
    let mut sums = [0i16; WIDTH];
    for input in inputs.iter() {
        for (sum, weight) in sums.iter_mut().zip(&net.rows[input]) {
            *sum = sum.wrapping_add(*weight);
        }
    }

    const DIVISOR: i32 = ROW_ONE as i32 * ROW_ONE as i32 / PAIR_ONE;
    let clipped = |index: usize| i32::from(sums[index].clamp(0, ROW_ONE));
    let pairs: [i16; PAIRS] = std::array::from_fn(|pair| {
        ((clipped(pair) * clipped(PAIRS + pair) + DIVISOR / 2) / DIVISOR) as i16
    });

    let mut hidden = net.hidden_biases;
    for (four, weights) in pairs.as_chunks().0.iter().zip(&net.hidden_weights) {
        add_products(&mut hidden, four, weights);
    }
    let units = hidden.map(|unit| unit.clamp(0, i16::MAX.into()) as i16);

    let mut outputs = net.output_biases;
    for (two, weights) in units.as_chunks().0.iter().zip(&net.output_weights) {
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
