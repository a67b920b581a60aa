//! Trains the solver's guide from nothing, on its own guesses further down would-be proof trees.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::model::Learner;
use super::walk;
use crate::solver::guide::HEADER;

const BATCH: usize = 1024;
/// The samples that are made with one state of the guide.
const ROUND: usize = 64 * BATCH;
const PEAK_RATE: f32 = 0.004;

/// Returns the guide's file. `progress` is told of each round's root mean square error.
pub(crate) fn train_guide(rounds: u32, seed: u64, progress: &mut dyn FnMut(f32)) -> Vec<u8> {
    let rng = &mut Pcg64::seed_from_u64(seed);
    let (mut learner, mut samples) = (Learner::new(rng), Vec::new());
    for round in 0..rounds {
        let guide = learner.guide();
        samples.clear();
        while samples.len() < ROUND {
            walk::game(&guide, rng, &mut samples);
        }
        samples.shuffle(rng);
        let rate = PEAK_RATE * (1.0 - round as f32 / rounds as f32);
        let loss: f32 = samples.chunks_exact(BATCH).map(|batch| learner.step(batch, rate)).sum();
        progress((loss / ROUND as f32).sqrt());
    }
    [HEADER, bytemuck::bytes_of(&*learner.guide())].concat()
}
