//! Trains one phase's weights on its positions.

use indicatif::ProgressBar;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::model::Model;
use super::recipe::Generation;
use super::sample::Sample;
use super::step::{Loss, Trainer};
use crate::eval::net::weights::Weights;
use crate::rules::FLAGS;

/// The new weights, and a line on what they gained. `bar` counts the positions learned from.
pub(super) fn learn(
    weights: &Weights,
    samples: &mut [Sample],
    generation: &Generation,
    rng: &mut Pcg64,
    bar: &ProgressBar,
) -> (Box<Weights>, String) {
    // Whole games of the newest are held out, since the labels within one game are alike.
    let (held_out, samples) = samples.split_at_mut((samples.len() / 100).min(50_000));
    let mut trainer = Trainer::new(Model::from_weights(weights));
    let before = Loss::of(&trainer.model, held_out);
    // A step visits every weight, so batches are as large as still leaves enough steps.
    let size = (samples.len() / 1024).clamp(1024, 8192);
    let steps = generation.epochs * samples.len().div_ceil(size);
    let mut steps_left = steps;
    for _ in 0..generation.epochs {
        samples.shuffle(rng);
        for batch in samples.chunks_mut(size) {
            // Positions with the same claims use the same rows, which then stay in the cache.
            batch.sort_unstable_by_key(|sample| sample.board.words().map(|side| side & FLAGS));
            trainer.step(batch, generation.rate * steps_left as f32 / steps as f32);
            // The last steps let the rows make up for what rounding costs.
            if steps_left < steps / 3 {
                trainer.model.round_dense_layers();
            }
            steps_left -= 1;
            bar.inc(batch.len() as u64);
        }
    }
    let learned = trainer.model.quantised();
    let Loss { value, policy } = Loss::of(&Model::from_weights(&learned), held_out);
    let summary = format!(
        "{} positions; held-out loss {:.4} to {value:.4} for values, {:.4} to {policy:.4} for moves",
        samples.len(),
        before.value,
        before.policy,
    );
    (learned, summary)
}
