//! The guide in floating point, and one step of AdamW on it.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast_slice_mut, zeroed_box};
use rand::Rng;

use super::walk::{Sample, worth};
use crate::search::solver::guide::{Guide, INPUTS, OUTPUT_ONE, PAIRS, ROW_ONE, inputs};

/// The bits that an output weight of 1 stands for.
const OUTPUT_SCALE: f32 = 24.0;
/// No weight grows past this, so that the integer sums cannot overflow.
const MAX_WEIGHT: f32 = 2.9;
const WEIGHT_DECAY: f32 = 0.005;
/// Errors count relative to the guess plus this, since large proofs are worth little but matter.
const ERROR_FLOOR: f32 = 0.08;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Model {
    rows: [[f32; 2 * PAIRS]; INPUTS],
    outputs: [[f32; PAIRS]; 2],
}

impl Model {
    fn weights(&mut self) -> &mut [f32] {
        cast_slice_mut(std::slice::from_mut(self))
    }

    /// Adds a sample's gradient to `slope`, and returns its squared error.
    fn add_slope(&self, slope: &mut Model, (goal, targets): &Sample) -> f32 {
        let inputs = inputs(goal);
        let mut sums = [0.0f32; 2 * PAIRS];
        inputs.iter().for_each(|&input| add(&mut sums, &self.rows[input], 1.0));
        let clipped = sums.map(|sum| sum.clamp(0.0, 1.0));
        let products: [f32; PAIRS] = from_fn(|pair| clipped[pair] * clipped[PAIRS + pair]);
        let (mut back, mut loss) = ([0.0; PAIRS], 0.0);
        for ((weights, slope), target) in self.outputs.iter().zip(&mut slope.outputs).zip(targets) {
            let bits: f32 = products.iter().zip(weights).map(|(a, b)| a * b).sum();
            let guess = worth(OUTPUT_SCALE * bits);
            let error = (target - guess) / (guess + ERROR_FLOOR);
            add(slope, &products, error);
            add(&mut back, weights, error);
            loss += error * error;
        }
        let mut front = [0.0; 2 * PAIRS];
        for pair in 0..PAIRS {
            let open = |unit: usize| f32::from(sums[unit] == clipped[unit]);
            front[pair] = back[pair] * clipped[PAIRS + pair] * open(pair);
            front[PAIRS + pair] = back[pair] * clipped[pair] * open(PAIRS + pair);
        }
        inputs.iter().for_each(|&input| add(&mut slope.rows[input], &front, 1.0));
        loss
    }
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], scale: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += scale * term);
}

pub(super) struct Learner {
    model: Box<Model>,
    slope: Box<Model>,
    /// The running means of the slope, and of its square.
    moments: [Box<Model>; 2],
}

impl Learner {
    pub(super) fn new(rng: &mut impl Rng) -> Learner {
        let mut model: Box<Model> = zeroed_box();
        model.weights().fill_with(|| rng.random_range(-0.05..0.08));
        Learner { model, slope: zeroed_box(), moments: from_fn(|_| zeroed_box()) }
    }

    /// Learns from a batch, and returns the sum of its squared errors.
    pub(super) fn step(&mut self, batch: &[Sample], rate: f32) -> f32 {
        let loss = batch.iter().map(|sample| self.model.add_slope(&mut self.slope, sample)).sum();
        let [means, squares] = self.moments.each_mut().map(|moment| moment.weights());
        let weights = self.model.weights().iter_mut().zip(self.slope.weights());
        for ((weight, slope), (mean, square)) in weights.zip(means.iter_mut().zip(squares)) {
            // The small term keeps unused rows from decaying into slow subnormal numbers.
            let slope = std::mem::take(slope) + 1e-12;
            *mean += 0.1 * (slope - *mean);
            *square += 0.004 * (slope * slope - *square);
            let change = *mean / (square.sqrt() + 1e-4) + WEIGHT_DECAY * *weight;
            *weight = (*weight - rate * change).clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
        loss
    }

    /// The model in integers.
    pub(super) fn guide(&self) -> Box<Guide> {
        let scaled = |weight: f32, one: i16| (weight * f32::from(one)).round() as i16;
        let mut guide: Box<Guide> = zeroed_box();
        for (to, from) in guide.rows.iter_mut().zip(&self.model.rows) {
            *to = from.map(|weight| scaled(weight, ROW_ONE));
        }
        guide.outputs =
            self.model.outputs.map(|row| row.map(|w| scaled(w * OUTPUT_SCALE, OUTPUT_ONE)));
        guide
    }
}
