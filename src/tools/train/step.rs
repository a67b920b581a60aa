//! One step of learning, on a batch from one phase.
//!
//! A weight moves by its own gradient, and by the summed gradients of each group that it belongs
//! to. So a rare input, bucket or rule learns from the common ones.

use bytemuck::{Pod, Zeroable, zeroed_box};

use super::adam::{Adam, weights};
use super::example::Example;
use super::model::{Heads, MAX_ROW, MAX_WEIGHT, Model, ModelHead, ModelRows, to_byte};
use super::pass::Pass;
use crate::engine::eval::net::inputs::{AHEAD, BLOCK};
use crate::engine::eval::net::weights::{self as integers, BUCKETS, PHASES, WIDTH, phase};
use crate::engine::eval::{Net, with_widest};

/// The learning rate of a group of rows, of one head or the heads of one bucket, and of all the
/// heads of a phase, against that of a single row.
const GROUP_RATE: f32 = 0.5;
const HEAD_RATE: f32 = 0.5;
const ALL_HEADS_RATE: f32 = 1.5;

type Block = [[f32; WIDTH]; BLOCK];

pub(super) struct Trainer {
    model: Box<Model>,
    /// What all phases have learned in common, which is not yet in `model`.
    shared: Box<ModelRows>,
    /// One phase's rows and the heads as the net would hold them, so that it learns to bear rounding.
    rounded_rows: Box<integers::Rows<i8>>,
    rounded_heads: Box<[Heads; BUCKETS]>,
    rows: [Adam<ModelRows>; PHASES],
    all_phases: Adam<ModelRows>,
    all_claims_ahead: Adam<Block>,
    heads: [Adam<Heads>; BUCKETS],
    all_rules: [Adam<ModelHead>; BUCKETS],
    all_buckets: [Adam<ModelHead>; PHASES],
}

impl Trainer {
    /// Starts from a net. Its weights shrink at each step by `decay` times the learning rate.
    pub(super) fn new(net: &Net, decay: f32) -> Trainer {
        Trainer {
            model: Model::from_net(net),
            shared: zeroed_box(),
            rounded_rows: zeroed_box(),
            rounded_heads: zeroed_box(),
            rows: std::array::from_fn(|_| Adam::new(decay, 2.0 * MAX_ROW)),
            all_phases: Adam::new(0.0, MAX_ROW),
            all_claims_ahead: Adam::new(0.0, MAX_ROW),
            heads: std::array::from_fn(|_| Adam::new(decay, MAX_WEIGHT)),
            all_rules: std::array::from_fn(|_| Adam::new(0.0, MAX_WEIGHT)),
            all_buckets: std::array::from_fn(|_| Adam::new(0.0, MAX_WEIGHT)),
        }
    }

    /// The net as it has been trained, with what the phases share added to each.
    pub(super) fn net(&self) -> Net {
        let mut model: Box<Model> = zeroed_box();
        add_to(&mut *model, &*self.model);
        for rows in model.rows.iter_mut() {
            add_to(rows, &*self.shared);
        }
        model.quantised()
    }

    /// The loss on each of some examples of one phase.
    pub(super) fn losses<E: Example>(&mut self, phase: usize, examples: &[E]) -> Vec<E::Loss> {
        self.round(phase);
        let mut losses = Vec::new();
        for example in examples {
            let head = &self.rounded_heads[example.bucket()][example.rule_set()];
            let pass = Pass::new(&self.rounded_rows, head, example.inputs());
            let (loss, _gradients) = example.loss(&pass.outputs);
            losses.push(loss);
        }
        losses
    }

    /// Moves the weights of a phase down the gradient of a batch.
    pub(super) fn step(&mut self, phase: usize, batch: &[impl Example], rate: f32) {
        with_widest(
            #[inline(always)]
            || {
                self.round(phase);
                for example in batch {
                    self.add_gradients(example);
                }
                self.step_rows(phase, rate);
                self.step_heads(phase, rate);
            },
        );
    }

    /// Adds an example's gradients to those of the rows, and to those of its head.
    #[inline(always)]
    fn add_gradients<E: Example>(&mut self, example: &E) {
        let bucket = example.bucket();
        let rule_set = example.rule_set();
        let head = &self.rounded_heads[bucket][rule_set];
        let pass = Pass::new(&self.rounded_rows, head, example.inputs());
        let (_loss, gradients) = example.loss(&pass.outputs);
        let gradients = &gradients[..E::OUTPUTS_USED];
        let head_gradient = &mut self.heads[bucket].gradient[rule_set];
        pass.back(head, gradients, &mut self.all_phases.gradient, head_gradient);
    }

    /// Fills `rounded_rows` and `rounded_heads` with a phase's weights, rounded as the engine's net
    /// would hold them.
    #[inline(always)]
    fn round(&mut self, phase: usize) {
        let parts = self.model.rows[phase].as_flattened().iter().zip(self.shared.as_flattened());
        for (byte, (own, shared)) in self.rounded_rows.0.as_flattened_mut().iter_mut().zip(parts) {
            *byte = to_byte(own + shared);
        }
        for bucket in buckets_of(phase) {
            for (rounded, head) in
                self.rounded_heads[bucket].iter_mut().zip(&self.model.heads[bucket])
            {
                *rounded = ModelHead::from_integers(&head.quantised());
            }
        }
    }

    /// Moves the input rows by three gradients in turn, from the widest group to the narrowest.
    ///
    /// The first `AHEAD` blocks of rows hold the same inputs, once for each claim that may lie
    /// ahead. The gradients are an input's summed over those blocks, a row's in all phases, and a
    /// row's in this phase.
    #[inline(always)]
    fn step_rows(&mut self, phase: usize, rate: f32) {
        for block in &self.all_phases.gradient.as_chunks::<BLOCK>().0[..AHEAD] {
            add_to(&mut *self.all_claims_ahead.gradient, block);
        }
        let mut change: Box<Block> = zeroed_box();
        self.all_claims_ahead.step(&mut change, GROUP_RATE * rate);
        let rows = &mut self.model.rows[phase];
        for block in &mut self.shared.as_chunks_mut::<BLOCK>().0[..AHEAD] {
            add_to(block, &*change);
        }
        self.all_phases.step_and_keep(&mut self.shared, GROUP_RATE * rate);
        // The phase's optimiser borrows the same gradient, so that only one is in the cache.
        std::mem::swap(&mut self.rows[phase].gradient, &mut self.all_phases.gradient);
        self.rows[phase].step(rows, rate);
        std::mem::swap(&mut self.rows[phase].gradient, &mut self.all_phases.gradient);
    }

    /// Moves a phase's heads by three gradients: that of all of them, that of a bucket under all
    /// rules, and each head's own.
    #[inline(always)]
    fn step_heads(&mut self, phase: usize, rate: f32) {
        for bucket in buckets_of(phase) {
            for gradient in self.heads[bucket].gradient.iter() {
                add_to(&mut *self.all_rules[bucket].gradient, gradient);
                add_to(&mut *self.all_buckets[phase].gradient, gradient);
            }
        }
        let mut common = ModelHead::zeroed();
        self.all_buckets[phase].step(&mut common, ALL_HEADS_RATE * rate);
        for bucket in buckets_of(phase) {
            let mut change = common;
            self.all_rules[bucket].step(&mut change, HEAD_RATE * rate);
            let heads = &mut self.model.heads[bucket];
            for head in heads.iter_mut() {
                add_to(head, &change);
            }
            self.heads[bucket].step(heads, HEAD_RATE * rate);
        }
    }
}

fn buckets_of(wanted_phase: usize) -> impl Iterator<Item = usize> {
    (0..BUCKETS).filter(move |&bucket| phase(bucket) == wanted_phase)
}

/// Adds each weight of `from` to the same one of `to`.
#[inline(always)]
fn add_to<M: Pod>(to: &mut M, from: &M) {
    let from: &[f32] = bytemuck::cast_slice(std::slice::from_ref(from));
    for (to, from) in weights(to).iter_mut().zip(from) {
        *to += from;
    }
}
