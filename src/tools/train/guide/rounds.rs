//! Trains the guide in rounds. It learns from one round's examples while it makes the next's.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::example::GuideExample;
use super::start::first_net;
use super::walk::Walker;
use crate::engine::eval::net::weights::{PHASES, phase};
use crate::engine::solver::guide::{Guide, HEADER};
use crate::tools::train::example::{Example, sort_for_cache};
use crate::tools::train::step::Trainer;

const BATCH: usize = 8192;
/// The examples that are made with one state of the guide.
const ROUND: usize = 16 * BATCH;
/// So many of a round's examples in each phase measure the error, before they are learned from.
const MEASURED: usize = 256;
const PEAK_RATE: f32 = 0.0018;
const WEIGHT_DECAY: f32 = 0.02;

/// Returns the guide's file. `progress` is told of each round's root mean square error.
pub(crate) fn train_guide(rounds: u32, seed: u64, progress: &mut dyn FnMut(f32)) -> Vec<u8> {
    let rng = &mut Pcg64::seed_from_u64(seed);
    let trainer = Trainer::new(&first_net(rng), WEIGHT_DECAY);
    let mut learner = GuideLearner { trainer, waiting: Default::default() };
    let mut guide = learner.guide();
    let mut examples = make_examples(&guide, rng);
    for round in 0..rounds {
        learner.take_in(examples);
        progress(learner.error());
        let rate = PEAK_RATE * (1.0 - round as f32 / rounds as f32);
        (examples, guide) = rayon::join(|| make_examples(&guide, rng), || learner.learn(rate));
    }
    guide.net.encode_under(HEADER)
}

fn make_examples(guide: &Guide, rng: &mut Pcg64) -> Vec<GuideExample> {
    let mut walker = Walker { guide, rng, examples: Vec::new() };
    while walker.examples.len() < ROUND {
        walker.walk_a_game();
    }
    walker.examples.shuffle(walker.rng);
    walker.examples
}

struct GuideLearner {
    trainer: Trainer,
    /// The examples of each phase that have not been learned from, the newest last.
    waiting: [Vec<GuideExample>; PHASES],
}

impl GuideLearner {
    fn guide(&self) -> Guide {
        Guide { net: self.trainer.net() }
    }

    fn take_in(&mut self, examples: Vec<GuideExample>) {
        for example in examples {
            self.waiting[phase(example.bucket())].push(example);
        }
    }

    /// The root mean square error on the newest examples.
    fn error(&mut self) -> f32 {
        let mut squares = Vec::new();
        for (phase, waiting) in self.waiting.iter().enumerate() {
            let newest = &waiting[waiting.len().saturating_sub(MEASURED)..];
            squares.extend(self.trainer.losses(phase, newest));
        }
        (squares.iter().sum::<f32>() / squares.len() as f32).sqrt()
    }

    /// Learns from every whole batch that waits, with the phases in turn, and returns the new guide.
    fn learn(&mut self, rate: f32) -> Guide {
        while self.waiting.iter().any(|waiting| waiting.len() >= BATCH) {
            for (phase, waiting) in self.waiting.iter_mut().enumerate() {
                let Some(left) = waiting.len().checked_sub(BATCH) else { continue };
                let mut batch = waiting.split_off(left);
                sort_for_cache(&mut batch);
                self.trainer.step(phase, &batch, rate);
            }
        }
        self.guide()
    }
}
