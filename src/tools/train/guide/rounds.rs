//! Trains the solver's guide from nothing, on its own guesses further down would-be proof trees.

use bytemuck::zeroed_box;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::model::Learner;
use super::walk::{self, Sample};
use crate::engine::solver::guide::{Guide, HEADER, PARTS, part_for};

const BATCH: usize = 1024;
/// The samples that are made with one state of the guide.
const ROUND: usize = 64 * BATCH;
const PEAK_RATE: f32 = 0.005;
/// One model learns from every sample for this share of the rounds. Each part then starts from it.
const SHARED: u32 = 8;

/// Returns the guide's file. `progress` is told of each round's root mean square error.
pub(crate) fn train_guide(rounds: u32, seed: u64, progress: &mut dyn FnMut(f32)) -> Vec<u8> {
    let rng = &mut Pcg64::seed_from_u64(seed);
    let mut learners = vec![Learning::new(Learner::new(rng))];
    let mut samples = make_samples(&guide(&learners), rng);
    for round in 0..rounds {
        if round == rounds / SHARED {
            learners = (0..PARTS).map(|_| Learning::new(learners[0].learner.copy())).collect();
        }
        let guide = guide(&learners);
        let rate = PEAK_RATE * (1.0 - round as f32 / rounds as f32);
        let (next, error) =
            rayon::join(|| make_samples(&guide, rng), || learn(&mut learners, &samples, rate));
        progress(error);
        samples = next;
    }
    [HEADER, bytemuck::bytes_of(&*guide(&learners))].concat()
}

/// A learner, and the samples that wait to fill its next batch.
struct Learning {
    learner: Learner,
    waiting: Vec<Sample>,
}

impl Learning {
    fn new(learner: Learner) -> Learning {
        Learning { learner, waiting: Vec::new() }
    }
}

fn guide(learners: &[Learning]) -> Box<Guide> {
    let mut guide: Box<Guide> = zeroed_box();
    for (part, learning) in guide.parts.iter_mut().zip(learners.iter().cycle()) {
        *part = *learning.learner.part();
    }
    guide
}

fn make_samples(guide: &Guide, rng: &mut Pcg64) -> Vec<Sample> {
    let mut samples = Vec::new();
    while samples.len() < ROUND {
        walk::game(guide, rng, &mut samples);
    }
    samples.shuffle(rng);
    samples
}

/// Returns the root mean square error.
fn learn(learners: &mut [Learning], samples: &[Sample], rate: f32) -> f32 {
    for sample in samples {
        let (goal, _) = sample;
        let part = part_for(goal) % learners.len();
        learners[part].waiting.push(*sample);
    }
    let mut loss = 0.0;
    let mut count = 0;
    for Learning { learner, waiting } in learners {
        loss += waiting.chunks_exact(BATCH).map(|batch| learner.step(batch, rate)).sum::<f32>();
        let used = waiting.len() / BATCH * BATCH;
        waiting.drain(..used);
        count += used;
    }
    (loss / count as f32).sqrt()
}
