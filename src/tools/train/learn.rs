//! Trains a net on the latest games.

use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::pass::Loss;
use super::step::{Example, Trainer};
use crate::engine::eval::Net;
use crate::engine::eval::net::weights::{PHASES, bucket};
use crate::game::FLAGS;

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
    let size = (phases.iter().map(Vec::len).sum::<usize>() / 768).clamp(1024, 8192);
    let mut held_out = Vec::new();
    let mut batches = Vec::new();
    for (phase, examples) in phases.iter_mut().enumerate() {
        // Whole games are held out, since the labels within one game are alike.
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
        // Positions with the same claims use the same weights, which then stay in the cache.
        batch.sort_by_cached_key(|(sample, rules)| {
            (bucket(sample.node().live()), *rules, sample.board.words().map(|side| side & FLAGS))
        });
        trainer.step(phase, batch, rate * (steps - done) as f32 / steps as f32);
    }
    let mut losses = Vec::new();
    for (phase, examples) in held_out.iter().enumerate() {
        let Loss { value, policy } = trainer.loss(phase, examples);
        losses.push(format!("{value:.3} and {policy:.3}"));
    }
    let summary = format!("held-out loss of values and moves: {}", losses.join("; "));
    (trainer.finish(), summary)
}
