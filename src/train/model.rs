//! The net in floating point, as it is trained, and its conversion to and from integers.

use bytemuck::{Pod, Zeroable};
use rand::Rng;

use crate::eval::net::inputs::INPUTS;
use crate::eval::net::weights::{
    HIDDEN, HIDDEN_ONE, HIDDEN_WEIGHT_ONE, OUTPUT_ONE, OUTPUT_WEIGHT_ONE, OUTPUTS, PAIRS, ROW_ONE,
    WIDTH, Weights,
};

/// No weight grows past this, so that the integer sums cannot overflow.
pub(super) const MAX_WEIGHT: f32 = 127.0 / HIDDEN_WEIGHT_ONE as f32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Model {
    pub(super) rows: [[f32; WIDTH]; INPUTS],
    pub(super) hidden_weights: [[f32; PAIRS]; HIDDEN],
    pub(super) hidden_biases: [f32; HIDDEN],
    pub(super) output_weights: [[f32; HIDDEN]; OUTPUTS],
    pub(super) output_biases: [f32; OUTPUTS],
}

impl Model {
    pub(super) fn random(rng: &mut impl Rng) -> Box<Model> {
        let mut model: Box<Model> = bytemuck::zeroed_box();
        let mut fill = |weights: &mut [f32], low: f32, high: f32| {
            weights.fill_with(|| rng.random_range(low..high));
        };
        // Rows lean positive, so that most sums start between the clips, where they can learn.
        fill(model.rows.as_flattened_mut(), -0.06, 0.09);
        fill(model.hidden_weights.as_flattened_mut(), -0.3, 0.3);
        fill(&mut model.hidden_biases, 0.1, 0.2);
        fill(model.output_weights.as_flattened_mut(), -0.05, 0.05);
        model
    }

    pub(super) fn from_weights(net: &Weights) -> Box<Model> {
        let mut model: Box<Model> = bytemuck::zeroed_box();
        for (to, from) in model.rows.as_flattened_mut().iter_mut().zip(net.rows.as_flattened()) {
            *to = f32::from(*from) / f32::from(ROW_ONE);
        }
        for unit in 0..HIDDEN {
            for pair in 0..PAIRS {
                let weight = net.hidden_weights[pair / 4][unit][pair % 4];
                model.hidden_weights[unit][pair] = f32::from(weight) / HIDDEN_WEIGHT_ONE as f32;
            }
            for output in 0..OUTPUTS {
                let weight = net.output_weights[unit / 2][output][unit % 2];
                model.output_weights[output][unit] = f32::from(weight) / OUTPUT_WEIGHT_ONE as f32;
            }
        }
        model.hidden_biases = net.hidden_biases.map(|bias| bias as f32 / HIDDEN_ONE as f32);
        model.output_biases = net.output_biases.map(|bias| bias as f32 / OUTPUT_ONE as f32);
        model
    }

    /// Rounds the dense layers' weights to those that the integers can hold.
    pub(super) fn round_dense_layers(&mut self) {
        for (weights, one) in [
            (self.hidden_weights.as_flattened_mut(), HIDDEN_WEIGHT_ONE as f32),
            (self.output_weights.as_flattened_mut(), OUTPUT_WEIGHT_ONE as f32),
        ] {
            weights.iter_mut().for_each(|weight| *weight = (*weight * one).round() / one);
        }
    }

    pub(super) fn quantised(&self) -> Box<Weights> {
        let scaled = |weight: f32, one: i32| (weight * one as f32).round();
        let mut net: Box<Weights> = bytemuck::zeroed_box();
        for (to, from) in net.rows.as_flattened_mut().iter_mut().zip(self.rows.as_flattened()) {
            *to = scaled(*from, ROW_ONE.into()) as i16;
        }
        for unit in 0..HIDDEN {
            for pair in 0..PAIRS {
                let weight = scaled(self.hidden_weights[unit][pair], HIDDEN_WEIGHT_ONE);
                net.hidden_weights[pair / 4][unit][pair % 4] = weight as i8;
            }
            for output in 0..OUTPUTS {
                let weight = scaled(self.output_weights[output][unit], OUTPUT_WEIGHT_ONE);
                net.output_weights[unit / 2][output][unit % 2] = weight as i16;
            }
        }
        net.hidden_biases = self.hidden_biases.map(|bias| scaled(bias, HIDDEN_ONE) as i32);
        net.output_biases = self.output_biases.map(|bias| scaled(bias, OUTPUT_ONE) as i32);
        net
    }
}
