//! Carries out the recipe in a folder: each generation plays itself, and the next learns from its games.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Context;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::model::Model;
use super::progress::progress;
use super::recipe::Generation;
use super::sample::Sample;
use super::step::{Loss, Trainer};
use super::{sample, selfplay};
use crate::eval::Net;
use crate::io::write_atomically;
use crate::rules::{FLAGS, Rules};

/// Self-play is saved in files of this many positions, so an interrupted run loses little.
const CHUNK: usize = 100_000;

pub(crate) struct Run<'a> {
    pub(crate) dir: &'a Path,
    pub(crate) seed: u64,
    pub(crate) threads: usize,
    /// The share of the recipe's positions to play.
    pub(crate) scale: f64,
    pub(crate) generations: &'a [Generation],
    /// The net to start from, in place of random weights.
    pub(crate) from: Option<&'a Path>,
}

impl Run<'_> {
    /// Carries out whatever part of the recipe is not yet in the folder.
    pub(crate) fn train(&self) -> anyhow::Result<()> {
        let first = self.from.map(Net::load).transpose()?;
        self.claim_folder(first.as_deref())?;
        let mut net: Arc<Net> =
            first.unwrap_or_else(|| Model::random(&mut self.rng(0, 0)).quantised()).into();
        for (number, generation) in (1..).zip(self.generations) {
            let path = self.dir.join(format!("{number:02}.net"));
            if !path.exists() {
                self.play(number, generation, &net)?;
                save(&path, &self.learn(number, generation, &net)?.encode(generation.rules))?;
            }
            net = Net::load(&path)
                .map_err(|why| anyhow::anyhow!("{why:#}; delete it to make it again"))?
                .into();
            save(
                &self.dir.join(format!("{}.net", generation.rules.net_name())),
                &net.encode(generation.rules),
            )?;
        }
        Ok(())
    }

    /// Refuses a folder that another seed or scale has used, whose files would not fit this run.
    fn claim_folder(&self, first: Option<&Net>) -> anyhow::Result<()> {
        let (dir, path) = (self.dir.display(), self.dir.join("run.txt"));
        fs::create_dir_all(self.dir).with_context(|| format!("cannot make {dir}"))?;
        let flags = format!("--seed {} --scale {}", self.seed, self.scale);
        let ours = match first.zip(self.generations.first()) {
            None => format!("gobeta training 1: {flags}"),
            Some((net, generation)) => format!(
                "gobeta training 2: {flags} {} --from a net with CRC {:08x}",
                generation.rules.flags(),
                crc32fast::hash(bytemuck::bytes_of(net))
            ),
        };
        match fs::read_to_string(&path) {
            Ok(theirs) if theirs.trim() == ours => Ok(()),
            Ok(theirs) => {
                anyhow::bail!("{dir} holds another run ({:?}); use a new folder", theirs.trim())
            }
            Err(_) => save(&path, format!("{ours}\n").as_bytes()),
        }
    }

    /// Each piece of work has a stream of its own, so threads and restarts change nothing.
    fn rng(&self, generation: usize, piece: usize) -> Pcg64 {
        Pcg64::seed_from_u64(self.seed.rotate_left(32) ^ (generation << 20 | piece) as u64)
    }

    /// The files of a generation's games, each with its number of positions.
    fn chunks(&self, number: usize) -> Vec<(std::path::PathBuf, usize)> {
        let total = (self.generations[number - 1].positions as f64 * self.scale).ceil() as usize;
        let chunk = |index: usize| {
            let path = self.dir.join(format!("{number:02}-{index:04}.games"));
            (path, CHUNK.min(total - index * CHUNK))
        };
        (0..total.div_ceil(CHUNK)).map(chunk).collect()
    }

    fn play(&self, number: usize, generation: &Generation, net: &Arc<Net>) -> anyhow::Result<()> {
        let (chunks, next) = (self.chunks(number), AtomicUsize::new(0));
        let bar = progress(format!("generation {number}: playing"), chunks.len());
        let work = || -> anyhow::Result<()> {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some((path, count)) = chunks.get(index) else { return Ok(()) };
                if !path.exists() {
                    let samples =
                        selfplay::play(net, generation, *count, &mut self.rng(number, index + 1))?;
                    save(path, &sample::to_file(&samples))?;
                }
                bar.inc(1);
            }
        };
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..self.threads).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().ok().context("self-play failed")?)
        })?;
        bar.finish_and_clear();
        Ok(())
    }

    /// The positions that a generation learns from: its own, and the latest under the same rules.
    fn window(&self, number: usize, rules: Rules, length: usize) -> anyhow::Result<Vec<Sample>> {
        let same_rules = (1..=number).rev().filter(|n| self.generations[n - 1].rules == rules);
        let mut samples = Vec::new();
        for played in same_rules.take(length) {
            for (path, _) in self.chunks(played) {
                let read = fs::read(&path).ok().and_then(|file| sample::from_file(&file));
                samples.extend(read.with_context(|| {
                    let path = path.display();
                    format!("{path} is missing or damaged; delete it and {played:02}.net to play it again")
                })?);
            }
        }
        Ok(samples)
    }

    fn learn(&self, number: usize, generation: &Generation, net: &Net) -> anyhow::Result<Box<Net>> {
        let mut rng = self.rng(number, 0);
        let mut samples = self.window(number, generation.rules, generation.window)?;
        // Whole games of the newest are held out, since the labels within one game are alike.
        let held_out: Vec<_> = samples.drain(..(samples.len() / 50).min(100_000)).collect();

        let mut trainer = Trainer::new(Model::from_net(net));
        let before = trainer.loss(&held_out);
        // A step visits every weight, so batches are as large as still leaves enough steps.
        let size = (samples.len() / 1024).clamp(1024, 8192);
        let steps = generation.epochs * samples.len().div_ceil(size);
        let bar = progress(format!("generation {number}: learning"), steps);
        for _ in 0..generation.epochs {
            samples.shuffle(&mut rng);
            for batch in samples.chunks_mut(size) {
                // Positions with the same claims use the same rows, which then stay in the cache.
                batch.sort_unstable_by_key(|sample| sample.board.words().map(|side| side & FLAGS));
                let left = 1.0 - bar.position() as f32 / steps as f32;
                trainer.step(batch, generation.rate * left);
                bar.inc(1);
            }
        }
        bar.finish_and_clear();
        let Loss { value, policy } = trainer.loss(&held_out);
        writeln!(
            io::stderr(),
            "generation {number} of {}: {} positions; held-out loss {:.4} to {value:.4} for values, \
             {:.4} to {policy:.4} for moves",
            self.generations.len(),
            samples.len(),
            before.value,
            before.policy,
        )?;
        Ok(trainer.model.quantised())
    }
}

fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    Ok(write_atomically(path, |file| file.write_all(bytes))?)
}
