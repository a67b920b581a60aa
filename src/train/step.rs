//! One step of learning: the loss of a batch, its gradient, and the AdamW update.

use std::array::from_fn;

use super::model::{MAX_WEIGHT, Model};
use super::sample::Sample;
use crate::search::BEAN;
use crate::search::net::inputs::Inputs;
use crate::search::net::{ALL_LIVE, DOUBT, HIDDEN, HIDDEN_ONE, OUTPUTS, PAIRS, VALUE, WIDTH};
use crate::search::node::Children;

pub(super) const BATCH: usize = 1024;
/// What the move and doubt outputs count for, beside the value.
const POLICY_WEIGHT: f32 = 0.15;
const DOUBT_WEIGHT: f32 = 0.15;
const WEIGHT_DECAY: f32 = 0.02;
const MAX_HIDDEN: f32 = i16::MAX as f32 / HIDDEN_ONE as f32;

#[derive(Clone, Copy, Default)]
pub(super) struct Loss {
    pub(super) value: f32,
    pub(super) policy: f32,
}

/// Every layer's result for one position.
struct Pass {
    children: Children,
    inputs: Inputs,
    clipped: [f32; WIDTH],
    pairs: [f32; PAIRS],
    hidden: [f32; HIDDEN],
    outputs: [f32; OUTPUTS],
}

impl Pass {
    fn new(model: &Model, sample: &Sample) -> Pass {
        let mut children = Children::new();
        sample.node().expand(&mut children);
        let inputs = Inputs::new(sample.node(), &children);
        let mut sums = [0.0; WIDTH];
        for input in inputs.iter() {
            add(&mut sums, &model.rows[input], 1.0);
        }
        let clipped = sums.map(|sum| sum.clamp(0.0, 1.0));
        let pairs = from_fn(|pair| clipped[pair] * clipped[PAIRS + pair]);
        let hidden = from_fn(|unit| {
            (model.hidden_biases[unit] + dot(&model.hidden_weights[unit], &pairs))
                .clamp(0.0, MAX_HIDDEN)
        });
        let outputs =
            from_fn(|out| model.output_biases[out] + dot(&model.output_weights[out], &hidden));
        Pass { children, inputs, clipped, pairs, hidden, outputs }
    }

    /// The loss, and its slope at each output.
    fn loss(&self, sample: &Sample) -> (Loss, [f32; OUTPUTS]) {
        let mut slopes = [0.0; OUTPUTS];
        // An error of a bean matters more when few beans are live.
        let live = sample.node().live() as f32;
        let (unit, weight) = (live / ALL_LIVE as f32, 1.0 / (live + 4.0));
        let error = self.outputs[VALUE] * unit - f32::from(sample.value) / BEAN as f32;
        slopes[VALUE] = 2.0 * weight * error * unit;
        slopes[DOUBT] =
            DOUBT_WEIGHT * 2.0 * weight * (self.outputs[DOUBT] * unit - error.abs()) * unit;

        let lanes = || self.children.iter().map(|child| usize::from(child.lane));
        let top = lanes().map(|lane| self.outputs[lane]).fold(f32::MIN, f32::max);
        lanes().for_each(|lane| slopes[lane] = (self.outputs[lane] - top).exp());
        let total: f32 = slopes[..VALUE].iter().sum();
        let best = usize::from(sample.best_lane);
        slopes[..VALUE].iter_mut().for_each(|slope| *slope *= POLICY_WEIGHT / total);
        slopes[best] -= POLICY_WEIGHT;
        let policy = total.ln() + top - self.outputs[best];
        (Loss { value: weight * error * error, policy }, slopes)
    }

    /// Carries the outputs' slopes back through `model`, and adds them to `gradient`.
    fn back(&self, model: &Model, slopes: &[f32; OUTPUTS], gradient: &mut Model) {
        let mut hidden = [0.0; HIDDEN];
        for (out, &slope) in slopes.iter().enumerate().take(DOUBT + 1) {
            gradient.output_biases[out] += slope;
            add(&mut gradient.output_weights[out], &self.hidden, slope);
            add(&mut hidden, &model.output_weights[out], slope);
        }
        let mut pairs = [0.0; PAIRS];
        for (unit, slope) in hidden.into_iter().enumerate() {
            let slope = slope * unclipped(self.hidden[unit], MAX_HIDDEN);
            gradient.hidden_biases[unit] += slope;
            add(&mut gradient.hidden_weights[unit], &self.pairs, slope);
            add(&mut pairs, &model.hidden_weights[unit], slope);
        }
        let mut sums = [0.0; WIDTH];
        for (pair, slope) in pairs.into_iter().enumerate() {
            let (first, second) = (self.clipped[pair], self.clipped[PAIRS + pair]);
            sums[pair] = slope * second * unclipped(first, 1.0);
            sums[PAIRS + pair] = slope * first * unclipped(second, 1.0);
        }
        for input in self.inputs.iter() {
            add(&mut gradient.rows[input], &sums, 1.0);
        }
    }
}

/// The slope of clipping to `0..ceiling`, given its result.
fn unclipped(value: f32, ceiling: f32) -> f32 {
    if (value > 0.0) & (value < ceiling) { 1.0 } else { 0.0 }
}

#[inline(always)]
fn add<const N: usize>(to: &mut [f32; N], from: &[f32; N], factor: f32) {
    for index in 0..N {
        to[index] += from[index] * factor;
    }
}

/// Sums in eight columns, an order that vector instructions can keep.
#[inline(always)]
fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        sums = from_fn(|column| sums[column] + a[column] * b[column]);
    }
    let half: [f32; 4] = from_fn(|column| sums[column] + sums[column + 4]);
    (half[0] + half[2]) + (half[1] + half[3])
}

pub(super) struct Trainer {
    pub(super) model: Box<Model>,
    gradient: Box<Model>,
    /// Running means of each weight's gradient and of its square.
    mean: Box<Model>,
    square: Box<Model>,
    steps: i32,
}

impl Trainer {
    pub(super) fn new(model: Box<Model>) -> Trainer {
        let zeroed = bytemuck::zeroed_box;
        Trainer { model, gradient: zeroed(), mean: zeroed(), square: zeroed(), steps: 0 }
    }

    pub(super) fn loss(&self, samples: &[Sample]) -> Loss {
        let share = 1.0 / samples.len() as f32;
        samples.iter().fold(Loss::default(), |sum, sample| {
            let (Loss { value, policy }, _) = Pass::new(&self.model, sample).loss(sample);
            Loss { value: sum.value + value * share, policy: sum.policy + policy * share }
        })
    }

    pub(super) fn step(&mut self, batch: &[Sample], rate: f32) {
        const MEAN_KEPT: f32 = 0.9;
        const SQUARE_KEPT: f32 = 0.999;
        const WARM_UP: f32 = 100.0;
        // Added to each gradient, so that the means of unused inputs never become denormal and slow.
        const FLOOR: f32 = 1e-12;
        for sample in batch {
            let pass = Pass::new(&self.model, sample);
            pass.back(&self.model, &pass.loss(sample).1, &mut self.gradient);
        }
        self.steps += 1;
        let rate = rate * (self.steps as f32 / WARM_UP).min(1.0);
        let unbiased =
            (1.0 - SQUARE_KEPT.powi(self.steps)).sqrt() / (1.0 - MEAN_KEPT.powi(self.steps));
        let moments = self.mean.weights_mut().iter_mut().zip(self.square.weights_mut());
        let weights = self.model.weights_mut().iter_mut().zip(self.gradient.weights_mut());
        for ((weight, gradient), (mean, square)) in weights.zip(moments) {
            let slope = std::mem::take(gradient) + FLOOR;
            *mean = MEAN_KEPT * *mean + (1.0 - MEAN_KEPT) * slope;
            *square = SQUARE_KEPT * *square + (1.0 - SQUARE_KEPT) * slope * slope;
            let change = unbiased * *mean / (square.sqrt() + 1e-4) + WEIGHT_DECAY * *weight;
            *weight = (*weight - rate * change).clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
    }
}
