//! Carries out the recipe: while one generation plays itself, the next learns from earlier games.

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Context;
use rand::SeedableRng;
use rand_pcg::Pcg64;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::example::Example;
use super::excluded::Excluded;
use super::folder::Folder;
use super::learn::learn;
use super::model::Model;
use super::play_example::PlayExample;
use super::progress::progress;
use super::recipe::{FirstNet, Generation, PARTS, WINDOW, generations, rules_of};
use super::selfplay;
use super::settings::TrainingSettings;
use crate::engine::eval::Net;
use crate::engine::eval::net::weights::{PHASES, phase, rule_set};
use crate::io::check_fits;

/// Carries out whatever part of the recipe is not yet in the folder.
pub(crate) fn train(settings: &TrainingSettings) -> anyhow::Result<()> {
    let scale = settings.scale()?;
    let excluded = settings.excluded()?;
    let from = settings.from.as_deref().map(Net::load).transpose()?;
    check_memory(scale)?;
    let folder = Folder::open(&settings.out, &settings.flags(&excluded)?)?;
    // A net that an older version left in the folder comes before that of `--from`.
    let trained = folder.old_net()?.or(from);
    let start = if trained.is_some() { FirstNet::Trained } else { FirstNet::Random };
    let generations = generations(scale, start);
    let run = Run { seed: settings.seed, folder, generations, excluded };
    let first = trained.unwrap_or_else(|| Model::random(&mut run.rng(0, PARTS)).quantised());
    let pool = ThreadPoolBuilder::new().num_threads(settings.threads.into()).build()?;
    pool.install(|| run.train(first))
}

/// Refuses a scale at which the games that the last net learns from would not fit in memory.
fn check_memory(scale: f64) -> anyhow::Result<()> {
    let in_part = generations(scale, FirstNet::Trained).last().map_or(0, |last| last.positions);
    let bytes = in_part * PARTS * WINDOW * size_of::<PlayExample>();
    check_fits(bytes as u64).context("the games to learn from would not fit; lower --scale")
}

struct Run {
    seed: u64,
    folder: Folder,
    generations: Vec<Generation>,
    excluded: Excluded,
}

impl Run {
    /// Makes each net that is not yet in the folder, starting from `first` if there is none.
    ///
    /// Generations count from 1. While net N learns from games N and before, net N - 1 plays games
    /// N + 1, so that learning and playing need not wait for each other.
    fn train(&self, first: Net) -> anyhow::Result<()> {
        let last = self.generations.len();
        let (done, net) = self.folder.latest_net(last)?.unwrap_or((0, first));
        let mut net = Arc::new(net);
        let bar = progress("training".into(), last);
        if done == 0 {
            self.play(1, &net)?;
        }
        for number in done + 1..=last {
            bar.set_position(number as u64 - 1);
            let (learned, played) =
                rayon::join(|| self.learn(number, &net), || self.play(number + 1, &net));
            let (learned, summary) = learned?;
            played?;
            self.folder.save_net(number, &learned)?;
            // These games have just dropped out of the window that the next net learns from.
            self.folder.forget_games((number + 1).saturating_sub(WINDOW));
            bar.suspend(|| writeln!(io::stderr(), "generation {number} of {last}: {summary}"))?;
            net = Arc::new(learned);
        }
        bar.finish_and_clear();
        self.folder.save_result(&net)
    }

    /// The random numbers for a piece of a generation's work: a part of its games, or with `PARTS`
    /// its learning. Each has a stream of its own, so threads and restarts change nothing.
    fn rng(&self, number: usize, piece: usize) -> Pcg64 {
        // The seed, the generation and the piece each go in bits of their own.
        Pcg64::seed_from_u64(self.seed.rotate_left(32) ^ (number << 20 | piece) as u64)
    }

    /// Plays and saves the parts of a generation's games that are not yet in the folder.
    /// Generations count from 1, and past the last there is nothing to play.
    fn play(&self, number: usize, net: &Arc<Net>) -> anyhow::Result<()> {
        let Some(generation) = self.generations.get(number - 1) else { return Ok(()) };
        let parts = (0..PARTS).into_par_iter().with_max_len(1);
        parts.filter(|&part| !self.folder.has_games(number, part)).try_for_each(|part| {
            let rng = &mut self.rng(number, part);
            let samples = selfplay::play(net, rules_of(part), generation, &self.excluded, rng)?;
            self.folder.save_games(number, part, &samples)
        })
    }

    /// Trains `net` on the games of this generation and those just before it. Returns the new net,
    /// and a line on its error.
    fn learn(&self, number: usize, net: &Net) -> anyhow::Result<(Net, String)> {
        let mut phases: [Vec<PlayExample>; PHASES] = Default::default();
        for played in (1..=number).rev().take(WINDOW) {
            for part in 0..PARTS {
                let rule_set = rule_set(rules_of(part)) as u8;
                for sample in self.folder.games(played, part)? {
                    let example = PlayExample { sample, rule_set };
                    phases[phase(example.bucket())].push(example);
                }
            }
        }
        let rate = self.generations[number - 1].rate;
        Ok(learn(net, &mut phases, rate, &mut self.rng(number, PARTS)))
    }
}
