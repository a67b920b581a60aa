//! Carries out the recipe: while one generation plays itself, the next learns from earlier games.

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Context;
use rand::SeedableRng;
use rand_pcg::Pcg64;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::excluded::Excluded;
use super::folder::Folder;
use super::learn::learn;
use super::model::Model;
use super::progress::progress;
use super::recipe::{Generation, PARTS, WINDOW, generations, rules_of};
use super::selfplay;
use super::settings::TrainingSettings;
use super::step::Example;
use crate::engine::eval::Net;
use crate::engine::eval::net::weights::{PHASES, bucket, phase, rule_set};
use crate::io::check_fits;

/// Carries out whatever part of the recipe is not yet in the folder.
pub(crate) fn train(settings: &TrainingSettings) -> anyhow::Result<()> {
    let scale = settings.scale()?;
    let excluded = settings.excluded()?;
    let from = settings.from.as_deref().map(Net::load).transpose()?;
    let is_trained = true;
    let most = generations(scale, is_trained).last().map_or(0, |last| last.positions);
    check_fits((most * PARTS * WINDOW * size_of::<Example>()) as u64)
        .context("the games to learn from would not fit; lower --scale")?;
    let folder = Folder::open(&settings.out, &settings.flags(&excluded)?)?;
    let first = folder.old_net()?.or(from);
    let generations = generations(scale, first.is_some());
    let run = Run { seed: settings.seed, folder, generations, excluded };
    let first = first.unwrap_or_else(|| Model::random(&mut run.rng(0, PARTS)).quantised());
    let pool = ThreadPoolBuilder::new().num_threads(settings.threads.into()).build()?;
    pool.install(|| run.train(first))
}

struct Run {
    seed: u64,
    folder: Folder,
    generations: Vec<Generation>,
    excluded: Excluded,
}

impl Run {
    /// Round N makes net N from games N and before, while net N - 1 plays games N + 1.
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
            self.folder.forget_games((number + 1).saturating_sub(WINDOW));
            bar.suspend(|| writeln!(io::stderr(), "generation {number} of {last}: {summary}"))?;
            net = Arc::new(learned);
        }
        bar.finish_and_clear();
        self.folder.save_result(&net)
    }

    /// Each piece of work has a stream of its own, so threads and restarts change nothing.
    fn rng(&self, number: usize, piece: usize) -> Pcg64 {
        Pcg64::seed_from_u64(self.seed.rotate_left(32) ^ (number << 20 | piece) as u64)
    }

    fn play(&self, number: usize, net: &Arc<Net>) -> anyhow::Result<()> {
        let Some(generation) = self.generations.get(number - 1) else { return Ok(()) };
        let parts = (0..PARTS).into_par_iter().with_max_len(1);
        parts.filter(|&part| !self.folder.has_games(number, part)).try_for_each(|part| {
            let rng = &mut self.rng(number, part);
            let samples = selfplay::play(net, rules_of(part), generation, &self.excluded, rng)?;
            self.folder.save_games(number, part, &samples)
        })
    }

    fn learn(&self, number: usize, net: &Net) -> anyhow::Result<(Net, String)> {
        let mut phases: [Vec<Example>; PHASES] = Default::default();
        for played in (1..=number).rev().take(WINDOW) {
            for part in 0..PARTS {
                let rules = rule_set(rules_of(part)) as u8;
                for sample in self.folder.games(played, part)? {
                    phases[phase(bucket(sample.node().live()))].push((sample, rules));
                }
            }
        }
        let rate = self.generations[number - 1].rate;
        Ok(learn(net, &mut phases, rate, &mut self.rng(number, PARTS)))
    }
}
