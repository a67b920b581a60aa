//! A part of the guide in floating point, as it is trained.

use bytemuck::{Pod, Zeroable, zeroed_box};
use rand::Rng;

use super::walk::{Sample, worth};
use crate::engine::eval::with_widest;
use crate::engine::solver::Goal;
use crate::engine::solver::guide::{
    HOLE_STATES, INPUTS, LIVE_ROWS, OUTPUT_ONE, PAIRS, Part, ROW_ONE, inputs,
};
use crate::tools::train::adam::{Adam, weights};
use crate::tools::train::layers::{add, dot, pair_back, pair_up};

/// The bits that an output weight of 1 stands for.
const OUTPUT_SCALE: f32 = 24.0;
/// No weight grows past this, so that the integer sums cannot overflow.
const MAX_WEIGHT: f32 = 2.9;
const WEIGHT_DECAY: f32 = 0.005;
/// Errors count relative to the guess plus this, since large proofs are worth little but matter.
const ERROR_FLOOR: f32 = 0.03;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct GuideModel {
    rows: [[f32; 2 * PAIRS]; INPUTS],
    outputs: [[f32; PAIRS]; 2],
}

impl GuideModel {
    /// Adds a sample's gradient to `gradient`, and returns its squared error.
    #[inline(always)]
    fn add_gradient(&self, gradient: &mut GuideModel, (goal, targets): &Sample) -> f32 {
        let mut sums = [0.0f32; 2 * PAIRS];
        every_input(
            goal,
            #[inline(always)]
            |input| add(&mut sums, &self.rows[input], 1.0),
        );
        let (clipped, products) = pair_up(sums);
        let mut back = [0.0; PAIRS];
        let mut loss = 0.0;
        for ((weights, gradient), target) in
            self.outputs.iter().zip(&mut gradient.outputs).zip(targets)
        {
            let guess = worth(OUTPUT_SCALE * dot(&products, weights));
            let error = (target - guess) / (guess + ERROR_FLOOR);
            add(gradient, &products, error);
            add(&mut back, weights, error);
            loss += error * error;
        }
        let front = pair_back(&clipped, &back);
        every_input(
            goal,
            #[inline(always)]
            |input| add(&mut gradient.rows[input], &front, 1.0),
        );
        loss
    }
}

/// The guide's inputs and a row for each empty hole. It learns far better with those rows.
#[inline(always)]
fn every_input(goal: &Goal, mut visit: impl FnMut(usize)) {
    inputs(goal, &mut visit);
    for hole in (0..18).filter(|&hole| goal.node.board.field(hole) == 0) {
        visit(hole * HOLE_STATES);
    }
}

pub(super) struct Learner {
    model: Box<GuideModel>,
    adam: Adam<GuideModel>,
}

impl Learner {
    pub(super) fn new(rng: &mut impl Rng) -> Learner {
        let mut model: Box<GuideModel> = zeroed_box();
        weights(&mut *model).fill_with(|| rng.random_range(-0.05..0.08));
        Learner { model, adam: Adam::new(WEIGHT_DECAY, MAX_WEIGHT) }
    }

    /// A learner that starts from this one's weights.
    pub(super) fn copy(&self) -> Learner {
        Learner { model: self.model.clone(), adam: Adam::new(WEIGHT_DECAY, MAX_WEIGHT) }
    }

    /// Learns from a batch, and returns the sum of its squared errors.
    pub(super) fn step(&mut self, batch: &[Sample], rate: f32) -> f32 {
        with_widest(
            #[inline(always)]
            || {
                let mut loss = 0.0;
                for sample in batch {
                    loss += self.model.add_gradient(&mut self.adam.gradient, sample);
                }
                self.adam.step(&mut self.model, rate);
                loss
            },
        )
    }

    /// The model in integers.
    pub(super) fn part(&self) -> Box<Part> {
        let scaled = |weight: f32, one: i16| (weight * f32::from(one)).round() as i16;
        let mut part: Box<Part> = zeroed_box();
        for (to, from) in part.rows.iter_mut().zip(&self.model.rows) {
            *to = from.map(|weight| scaled(weight, ROW_ONE));
        }
        part.outputs =
            self.model.outputs.map(|row| row.map(|w| scaled(w * OUTPUT_SCALE, OUTPUT_ONE)));
        fold_empty_holes(&mut part);
        part
    }
}

/// Makes the rows of empty holes zero and leaves every sum as it was, so they need not be added.
fn fold_empty_holes(part: &mut Part) {
    for first in (0..18).map(|hole| hole * HOLE_STATES) {
        for (unit, empty) in part.rows[first].into_iter().enumerate() {
            for row in &mut part.rows[first..first + HOLE_STATES] {
                row[unit] = row[unit].wrapping_sub(empty);
            }
            // Exactly one of these rows is in every sum.
            for row in &mut part.rows[LIVE_ROWS] {
                row[unit] = row[unit].wrapping_add(empty);
            }
        }
    }
}
