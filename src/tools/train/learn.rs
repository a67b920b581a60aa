//! Trains a net on the latest games.

use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::example::sort_for_cache;
use super::play_example::{PlayExample, PlayLoss};
use super::step::Trainer;
use crate::engine::eval::Net;
use crate::engine::eval::net::weights::PHASES;

const WANTED_STEPS: usize = 768;
const WEIGHT_DECAY: f32 = 0.05;

/// Trains `net` by one pass over the examples, and returns the new net and a line on its error.
/// Each phase's examples must come newest first.
///
/// The learning rate falls evenly from `rate` to zero, which leaves a settled net to play with.
pub(super) fn learn(
    net: &Net,
    phases: &mut [Vec<PlayExample>; PHASES],
    rate: f32,
    rng: &mut Pcg64,
) -> (Net, String) {
    // A step visits every weight, so batches are as large as still leaves enough steps.
    let positions: usize = phases.iter().map(Vec::len).sum();
    let size = (positions / WANTED_STEPS).clamp(1024, 8192);
    let mut held_out = Vec::new();
    let mut batches = Vec::new();
    for (phase, examples) in phases.iter_mut().enumerate() {
        // One position in fifty is held out. They are of whole games, since the labels within one
        // game are alike.
        let count = (examples.len() / 50).min(20_000);
        let (newest, rest) = examples.split_at_mut(count);
        held_out.push(newest);
        rest.shuffle(rng);
        batches.extend(rest.chunks_mut(size).map(|batch| (phase, batch)));
    }
    batches.shuffle(rng);
    let mut trainer = Trainer::new(net, WEIGHT_DECAY);
    let steps = batches.len();
    for (done, (phase, batch)) in batches.into_iter().enumerate() {
        sort_for_cache(batch);
        let rate_now = rate * (steps - done) as f32 / steps as f32;
        trainer.step(phase, batch, rate_now);
    }
    let mut losses = Vec::new();
    for (phase, examples) in held_out.iter().enumerate() {
        let PlayLoss { value, policy } = mean(&trainer.losses(phase, examples));
        losses.push(format!("{value:.3} and {policy:.3}"));
    }
    let summary = format!("held-out loss of values and moves: {}", losses.join("; "));
    (trainer.net(), summary)
}

fn mean(losses: &[PlayLoss]) -> PlayLoss {
    let share = 1.0 / losses.len() as f32;
    let mut mean = PlayLoss::default();
    for loss in losses {
        mean.value += loss.value * share;
        mean.policy += loss.policy * share;
    }
    mean
}
