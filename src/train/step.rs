//! One step of learning: the loss of a batch, its gradient, and the AdamW update.

use super::adam::Adam;
use super::layers::{add, dot, pair_back, pair_up, unclipped};
use super::model::{MAX_WEIGHT, Model};
use super::sample::Sample;
use crate::eval::net::inputs::{AHEAD, BLOCK, Inputs};
use crate::eval::net::weights::{
    ALL_LIVE, BEAN, HIDDEN, HIDDEN_ONE, OUTPUTS, PAIRS, UNCERTAINTY, VALUE, WIDTH,
};
use crate::eval::{expand, with_widest};
use crate::rules::Children;

/// What each output counts for.
const VALUE_WEIGHT: f32 = 5.0;
const POLICY_WEIGHT: f32 = 0.15;
const UNCERTAINTY_WEIGHT: f32 = 0.15;
const WEIGHT_DECAY: f32 = 0.02;
const MAX_HIDDEN: f32 = i16::MAX as f32 / HIDDEN_ONE as f32;

#[derive(Clone, Copy, Default)]
pub(super) struct Loss {
    /// The error, in beans.
    pub(super) value: f32,
    pub(super) policy: f32,
}

impl Loss {
    pub(super) fn of(model: &Model, samples: &[Sample]) -> Loss {
        let share = 1.0 / samples.len() as f32;
        samples.iter().fold(Loss::default(), |sum, sample| {
            let (Loss { value, policy }, _) = Pass::new(model, sample).loss(sample);
            Loss { value: sum.value + value * share, policy: sum.policy + policy * share }
        })
    }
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
    #[inline(always)]
    fn new(model: &Model, sample: &Sample) -> Pass {
        let mut children = Children::new();
        expand(sample.node(), &mut children);
        let inputs = Inputs::new(sample.node(), &children);
        let mut sums = [0.0; WIDTH];
        for input in inputs.iter() {
            add(&mut sums, &model.rows[input], 1.0);
        }
        let (clipped, pairs) = pair_up(sums);
        let (mut hidden, mut outputs) = (model.hidden_biases, model.output_biases);
        for (unit, weights) in hidden.iter_mut().zip(&model.hidden_weights) {
            *unit = (*unit + dot(weights, &pairs)).clamp(0.0, MAX_HIDDEN);
        }
        for (output, weights) in outputs.iter_mut().zip(&model.output_weights) {
            *output += dot(weights, &hidden);
        }
        Pass { children, inputs, clipped, pairs, hidden, outputs }
    }

    /// The loss, and its gradient at each output.
    #[inline(always)]
    fn loss(&self, sample: &Sample) -> (Loss, [f32; OUTPUTS]) {
        let mut gradients = [0.0; OUTPUTS];
        // An error of a bean matters more when few beans are live.
        let live = sample.node().live() as f32;
        let (unit, weight) = (live / ALL_LIVE as f32, 1.0 / (live + 4.0));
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
        offsets().for_each(|offset| gradients[offset] = (self.outputs[offset] - top).exp());
        let total: f32 = gradients[..VALUE].iter().sum();
        let best = usize::from(sample.best);
        gradients[..VALUE].iter_mut().for_each(|gradient| *gradient *= POLICY_WEIGHT / total);
        gradients[best] -= POLICY_WEIGHT;
        let policy = total.ln() + top - self.outputs[best];
        (Loss { value: error.abs(), policy }, gradients)
    }

    /// Carries the outputs' gradients back through `model`, and adds them to `total`.
    #[inline(always)]
    fn back(&self, model: &Model, gradients: &[f32; OUTPUTS], total: &mut Model) {
        let mut hidden = [0.0; HIDDEN];
        for (out, &gradient) in gradients.iter().enumerate().take(UNCERTAINTY + 1) {
            total.output_biases[out] += gradient;
            add(&mut total.output_weights[out], &self.hidden, gradient);
            add(&mut hidden, &model.output_weights[out], gradient);
        }
        let mut pairs = [0.0; PAIRS];
        for (unit, gradient) in hidden.into_iter().enumerate() {
            if unclipped(self.hidden[unit], MAX_HIDDEN) == 0.0 {
                continue;
            }
            total.hidden_biases[unit] += gradient;
            add(&mut total.hidden_weights[unit], &self.pairs, gradient);
            add(&mut pairs, &model.hidden_weights[unit], gradient);
        }
        let sums = pair_back(&self.clipped, &pairs);
        for input in self.inputs.iter() {
            add(&mut total.rows[input], &sums, 1.0);
        }
    }
}

type Block = [[f32; WIDTH]; BLOCK];

pub(super) struct Trainer {
    pub(super) model: Box<Model>,
    adam: Adam<Model>,
    /// Learns what the rows for every claim ahead have in common, which rare ones could not alone.
    common: Adam<Block>,
}

impl Trainer {
    pub(super) fn new(model: Box<Model>) -> Trainer {
        let adam = Adam::new(WEIGHT_DECAY, MAX_WEIGHT);
        Trainer { model, adam, common: Adam::new(0.0, MAX_WEIGHT) }
    }

    pub(super) fn step(&mut self, batch: &[Sample], rate: f32) {
        with_widest(
            #[inline(always)]
            || {
                for sample in batch {
                    let pass = Pass::new(&self.model, sample);
                    pass.back(&self.model, &pass.loss(sample).1, &mut self.adam.gradient);
                }
                self.step_in_common(rate);
                self.adam.step(&mut self.model, rate);
            },
        );
    }

    #[inline(always)]
    fn step_in_common(&mut self, rate: f32) {
        for (row, gradient) in self.adam.gradient.rows[..AHEAD * BLOCK].iter().enumerate() {
            add(&mut self.common.gradient[row % BLOCK], gradient, 1.0);
        }
        let mut change: Box<Block> = bytemuck::zeroed_box();
        self.common.step(&mut change, rate);
        for (row, weights) in self.model.rows[..AHEAD * BLOCK].iter_mut().enumerate() {
            add(weights, &change[row % BLOCK], 1.0);
        }
    }
}
