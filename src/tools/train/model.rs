//! The net in floating point, as it is trained, and its conversion to and from integers.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, zeroed_box, zeroed_vec};
use rand::Rng;

use crate::engine::eval::Net;
use crate::engine::eval::net::inputs::{AHEAD, BLOCK, INPUTS};
use crate::engine::eval::net::weights::{
    self, BUCKETS, Body, HIDDEN, HIDDEN_ONE, HIDDEN_WEIGHT_ONE, OUTPUT_ONE, OUTPUT_WEIGHT_ONE,
    OUTPUTS, PAIRS, PHASES, ROW_ONE, RULE_SETS, WIDTH, Weight,
};

/// What 1.0 is in the rows that training makes.
pub(super) const BYTE_ONE: f32 = (ROW_ONE >> i8::SHIFT) as f32;
/// No weight grows past these, so that the integers can hold it.
pub(super) const MAX_ROW: f32 = 127.0 / BYTE_ONE;
pub(super) const MAX_WEIGHT: f32 = 127.0 / HIDDEN_WEIGHT_ONE as f32;

pub(super) type ModelRows = [[f32; WIDTH]; INPUTS];
pub(super) type Heads = [ModelHead; RULE_SETS.len()];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Model {
    pub(super) rows: [ModelRows; PHASES],
    pub(super) heads: [Heads; BUCKETS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct ModelHead {
    pub(super) biases: [f32; WIDTH],
    pub(super) hidden_weights: [[f32; PAIRS]; HIDDEN],
    pub(super) hidden_biases: [f32; HIDDEN],
    pub(super) output_weights: [[f32; HIDDEN]; OUTPUTS],
    pub(super) output_biases: [f32; OUTPUTS],
}

impl Model {
    /// A model with random weights. Parts that learn in common start alike.
    pub(super) fn random(rng: &mut impl Rng) -> Box<Model> {
        let mut model = zeroed_box::<Model>();
        let mut head = ModelHead::zeroed();
        let mut fill = |weights: &mut [f32], low: f32, high: f32| {
            weights.fill_with(|| rng.random_range(low..high));
        };
        // Rows lean positive, so that most sums start between the clips, where they can learn.
        fill(model.rows[0].as_flattened_mut(), -0.02, 0.05);
        fill(head.hidden_weights.as_flattened_mut(), -0.3, 0.3);
        fill(&mut head.hidden_biases, 0.1, 0.2);
        fill(head.output_weights.as_flattened_mut(), -0.05, 0.05);
        // The first block is copied to the others, and then the first phase to the others.
        for ahead in 1..AHEAD {
            model.rows[0].copy_within(..BLOCK, ahead * BLOCK);
        }
        for phase in 1..PHASES {
            model.rows.copy_within(..1, phase);
        }
        model.heads.as_flattened_mut().fill(head);
        model
    }

    /// The net with each integer weight turned into a float, so that it can be trained further.
    pub(super) fn from_net(net: &Net) -> Box<Model> {
        let mut model: Box<Model> = zeroed_box();
        match &net.body {
            Body::Bytes(rows) => rows_to_floats(&mut model.rows, rows),
            Body::Words(rows) => rows_to_floats(&mut model.rows, rows),
        }
        for (to, from) in model.heads.as_flattened_mut().iter_mut().zip(net.heads.as_flattened()) {
            *to = ModelHead::from_integers(from);
        }
        model
    }

    /// The net that the engine runs, with each weight rounded to an integer.
    pub(super) fn quantised(&self) -> Net {
        let mut body: Vec<weights::Rows<i8>> = zeroed_vec(PHASES);
        for (bytes, floats) in body.iter_mut().zip(&self.rows) {
            for (byte, &float) in bytes.0.as_flattened_mut().iter_mut().zip(floats.as_flattened()) {
                *byte = to_byte(float);
            }
        }
        let heads =
            self.heads.iter().map(|heads| heads.each_ref().map(ModelHead::quantised)).collect();
        Net { body: Body::Bytes(body.into()), heads }
    }
}

/// Fills each phase's rows from a net's. A net with one phase gives it to all.
fn rows_to_floats<W: Weight>(phases: &mut [ModelRows], of_net: &[weights::Rows<W>]) {
    let one = f32::from(ROW_ONE >> W::SHIFT);
    for (floats, integers) in phases.iter_mut().zip(of_net.iter().cycle()) {
        for (float, &integer) in floats.as_flattened_mut().iter_mut().zip(integers.0.as_flattened())
        {
            *float = f32::from(integer.into()) / one;
        }
    }
}

/// A weight of the rows as the net holds it.
#[inline(always)]
pub(super) fn to_byte(weight: f32) -> i8 {
    // Adding this leaves the nearest integer in the low bits, and vectorises where `as` does not.
    const ROUNDER: f32 = (3 << 22) as f32;
    (weight.clamp(-MAX_ROW, MAX_ROW) * BYTE_ONE + ROUNDER).to_bits() as i8
}

impl ModelHead {
    /// The inverse of `quantised`, but for rounding.
    #[inline(always)]
    pub(super) fn from_integers(head: &weights::Head) -> ModelHead {
        // The integers are in groups, of four pairs or of two units, for vector instructions.
        let hidden =
            |unit: usize, pair: usize| f32::from(head.hidden_weights[pair / 4][unit][pair % 4]);
        let output =
            |out: usize, unit: usize| f32::from(head.output_weights[unit / 2][out][unit % 2]);
        ModelHead {
            biases: head.biases.map(|bias| f32::from(bias) / BYTE_ONE),
            hidden_weights: from_fn(|unit| {
                from_fn(|pair| hidden(unit, pair) / HIDDEN_WEIGHT_ONE as f32)
            }),
            hidden_biases: head.hidden_biases.map(|bias| bias as f32 / HIDDEN_ONE as f32),
            output_weights: from_fn(|out| {
                from_fn(|unit| output(out, unit) / OUTPUT_WEIGHT_ONE as f32)
            }),
            output_biases: head.output_biases.map(|bias| bias as f32 / OUTPUT_ONE as f32),
        }
    }

    /// This head in integers, with the weights grouped as the vector instructions read them.
    #[inline(always)]
    pub(super) fn quantised(&self) -> weights::Head {
        let scaled = |weight: f32, one: i32| {
            (weight.clamp(-MAX_WEIGHT, MAX_WEIGHT) * one as f32).round_ties_even()
        };
        let mut head = weights::Head::zeroed();
        for unit in 0..HIDDEN {
            for pair in 0..PAIRS {
                let weight = scaled(self.hidden_weights[unit][pair], HIDDEN_WEIGHT_ONE);
                head.hidden_weights[pair / 4][unit][pair % 4] = weight as i8;
            }
            for output in 0..OUTPUTS {
                let weight = scaled(self.output_weights[output][unit], OUTPUT_WEIGHT_ONE);
                head.output_weights[unit / 2][output][unit % 2] = weight as i16;
            }
        }
        head.biases = self.biases.map(|bias| scaled(bias, BYTE_ONE as i32) as i16);
        head.hidden_biases = self.hidden_biases.map(|bias| scaled(bias, HIDDEN_ONE) as i32);
        head.output_biases = self.output_biases.map(|bias| scaled(bias, OUTPUT_ONE) as i32);
        head
    }
}
