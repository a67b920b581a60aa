//! Trains a net on the latest games.

use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::pass::Loss;
use super::step::{Example, Trainer};
use crate::engine::eval::Net;
use crate::engine::eval::net::weights::PHASES;
use crate::game::FLAGS;

const WANTED_STEPS: usize = 768;

/// The new net, and a line on its error. Each phase's positions come newest first.
///
/// The learning rate falls evenly from `rate` to zero, which leaves a settled net to play with.
pub(super) fn learn(
    net: &Net,
    phases: &mut [Vec<Example>; PHASES],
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
    let mut trainer = Trainer::new(net);
    let steps = batches.len();
    for (done, (phase, batch)) in batches.into_iter().enumerate() {
        sort_for_cache(batch);
        let rate_now = rate * (steps - done) as f32 / steps as f32;
        trainer.step(phase, batch, rate_now);
    }
    let mut losses = Vec::new();
    for (phase, examples) in held_out.iter().enumerate() {
        let Loss { value, policy } = trainer.loss(phase, examples);
        losses.push(format!("{value:.3} and {policy:.3}"));
    }
    let summary = format!("held-out loss of values and moves: {}", losses.join("; "));
    (trainer.finish(), summary)
}

/// Brings together the positions that use the same weights, which then stay in the cache.
fn sort_for_cache(batch: &mut [Example]) {
    batch.sort_by_cached_key(|example| {
        let claims = example.sample.board.words().map(|side| side & FLAGS);
        (example.bucket(), example.rule_set, claims)
    });
}
