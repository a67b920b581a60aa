//! The net in plain arithmetic: the definition that the vector paths must match bit for bit.

use super::inputs::Inputs;
use super::{Net, OUTPUTS, PAIR_ONE, PAIRS, ROW_ONE, WIDTH};

impl Net {
    pub(crate) fn run_scalar(&self, inputs: &Inputs) -> [i32; OUTPUTS] {
        let mut sums = [0i16; WIDTH];
        for input in inputs.iter() {
            for (sum, weight) in sums.iter_mut().zip(&self.rows[input]) {
                *sum = sum.wrapping_add(*weight);
            }
        }

        const DIVISOR: i32 = ROW_ONE as i32 * ROW_ONE as i32 / PAIR_ONE;
        let clipped = |index: usize| i32::from(sums[index].clamp(0, ROW_ONE));
        let mut hidden = self.hidden_biases;
        for pair in 0..PAIRS {
            let product = (clipped(pair) * clipped(PAIRS + pair) + DIVISOR / 2) / DIVISOR;
            for (unit, weights) in hidden.iter_mut().zip(&self.hidden_weights[pair / 4]) {
                *unit = unit.wrapping_add(product * i32::from(weights[pair % 4]));
            }
        }

        let mut outputs = self.output_biases;
        for (index, unit) in hidden.into_iter().enumerate() {
            let unit = unit.clamp(0, i16::MAX.into());
            for (output, weights) in outputs.iter_mut().zip(&self.output_weights[index / 2]) {
                *output = output.wrapping_add(unit * i32::from(weights[index % 2]));
            }
        }
        outputs
    }
}
