//! Carries out the recipe in a folder: each generation plays itself, and the next learns from its games.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use rand::SeedableRng;
use rand_pcg::Pcg64;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::excluded::Excluded;
use super::learn::learn;
use super::model::Model;
use super::progress::progress;
use super::recipe::Generation;
use super::sample::Sample;
use super::settings::Settings;
use super::{sample, selfplay};
use crate::eval::Net;
use crate::eval::net::weights::PHASES;
use crate::io::{check_fits, write_atomically};
use crate::proof::Lock;

/// Self-play is saved in files of this many positions, so an interrupted run loses little.
const CHUNK: usize = 100_000;
/// Of `run.txt`.
const VERSION: u32 = 3;

/// Carries out whatever part of the recipe is not yet in the folder.
pub(crate) fn train(settings: &Settings) -> anyhow::Result<()> {
    let (generations, excluded) = (settings.generations()?, settings.excluded()?);
    Run { settings, generations, excluded }.train()
}

struct Run<'a> {
    settings: &'a Settings,
    generations: Vec<Generation>,
    excluded: Excluded,
}

impl Run<'_> {
    fn train(&self) -> anyhow::Result<()> {
        let first = self.settings.from.as_deref().map(Net::load).transpose()?;
        self.check_memory()?;
        fs::create_dir_all(&self.settings.out)
            .with_context(|| format!("cannot make {}", self.settings.out.display()))?;
        let _alone = Lock::on_folder(&self.settings.out)?;
        self.claim_folder(first.as_ref())?;
        let random =
            || Net { phases: vec![*Model::random(&mut self.rng(0, 0)).quantised()].into() };
        let mut net = Arc::new(first.unwrap_or_else(random));
        for (number, generation) in (1..).zip(&self.generations) {
            if self.settings.refine && net.phases.len() < PHASES {
                net = Arc::new(Net { phases: net.phases.repeat(PHASES).into() });
            }
            let path = self.settings.out.join(format!("{number:02}.net"));
            if !path.exists() {
                self.play(number, generation, &net)?;
                save(&path, &self.learn(number, generation, &net)?.encode(generation.rules))?;
            }
            net = Net::load(&path)
                .map_err(|why| anyhow::anyhow!("{why:#}; delete it to make it again"))?
                .into();
            save(
                &self.settings.out.join(format!("{}.net", generation.rules.net_name())),
                &net.encode(generation.rules),
            )?;
        }
        Ok(())
    }

    /// The widest window may come hours into the run.
    fn check_memory(&self) -> anyhow::Result<()> {
        let window = |(place, generation): (usize, &Generation)| {
            self.generations[..=place]
                .iter()
                .rev()
                .take(generation.window)
                .map(|it| it.positions)
                .sum()
        };
        let most: usize = self.generations.iter().enumerate().map(window).max().unwrap_or(0);
        let bytes = (most * size_of::<Sample>()) as f64 * self.settings.scale;
        check_fits(bytes as u64).context("the games to learn from would not fit; lower --scale")
    }

    /// Refuses a folder that a run with other flags has used, whose files would not fit this run.
    fn claim_folder(&self, first: Option<&Net>) -> anyhow::Result<()> {
        let (dir, path) = (self.settings.out.display(), self.settings.out.join("run.txt"));
        let flags = format!("--seed {} --scale {}", self.settings.seed, self.settings.scale);
        let from = first.zip(self.generations.first()).map(|(net, generation)| {
            let crc = crc32fast::hash(net.bytes());
            format!(" {} --from a net with CRC {crc:08x}", generation.rules.flags())
        });
        let refine = self.settings.refine.then(|| " --refine".to_owned());
        let exclude =
            self.excluded.checksum().map(|crc| format!(" --exclude openings with CRC {crc:08x}"));
        let more: String = [from, refine, exclude].into_iter().flatten().collect();
        let flags = flags + &more;
        // The older versions differ only in having fewer flags.
        let line = |version: u32| format!("gobeta training {version}: {flags}");
        match fs::read_to_string(&path) {
            Ok(theirs) if (1..=VERSION).any(|version| theirs.trim() == line(version)) => Ok(()),
            Ok(theirs) => {
                anyhow::bail!("{dir} holds another run ({:?}); use a new folder", theirs.trim())
            }
            Err(_) => save(&path, (line(VERSION) + "\n").as_bytes()),
        }
    }

    /// Each piece of work has a stream of its own, so threads and restarts change nothing.
    fn rng(&self, generation: usize, piece: usize) -> Pcg64 {
        Pcg64::seed_from_u64(self.settings.seed.rotate_left(32) ^ (generation << 20 | piece) as u64)
    }

    /// The files of a generation's games, each with its number of positions.
    fn chunks(&self, number: usize) -> Vec<(std::path::PathBuf, usize)> {
        let total =
            (self.generations[number - 1].positions as f64 * self.settings.scale).ceil() as usize;
        let chunk = |index: usize| {
            let path = self.settings.out.join(format!("{number:02}-{index:04}.games"));
            (path, CHUNK.min(total - index * CHUNK))
        };
        (0..total.div_ceil(CHUNK)).map(chunk).collect()
    }

    fn play(&self, number: usize, generation: &Generation, net: &Arc<Net>) -> anyhow::Result<()> {
        let chunks = self.chunks(number);
        let bar = progress(format!("generation {number}: playing"), chunks.len());
        share_out(self.settings.threads.into(), (1..).zip(chunks), |(piece, (path, count))| {
            if !path.exists() {
                let rng = &mut self.rng(number, piece);
                let samples = selfplay::play(net, generation, &self.excluded, count, rng)?;
                save(&path, &sample::to_file(&samples))?;
            }
            bar.inc(1);
            Ok(())
        })?;
        bar.finish_and_clear();
        Ok(())
    }

    /// The positions that each phase learns from: the generation's own, and the latest under the
    /// same rules.
    fn window(&self, number: usize, net: &Net) -> anyhow::Result<Vec<Vec<Sample>>> {
        let Generation { rules, window, .. } = self.generations[number - 1];
        let same_rules = (1..=number).rev().filter(|n| self.generations[n - 1].rules == rules);
        let mut phases = vec![Vec::new(); net.phases.len()];
        for played in same_rules.take(window) {
            for (path, _) in self.chunks(played) {
                let read = fs::read(&path).ok().and_then(|file| sample::from_file(&file));
                let samples = read.with_context(|| {
                    let path = path.display();
                    format!("{path} is missing or damaged; delete it and {played:02}.net to play it again")
                })?;
                for sample in samples {
                    phases[net.phase(sample.node().live())].push(sample);
                }
            }
        }
        Ok(phases)
    }

    fn learn(&self, number: usize, generation: &Generation, net: &Net) -> anyhow::Result<Net> {
        let (window, mut learned) = (self.window(number, net)?, net.clone());
        let positions = generation.epochs * window.iter().map(Vec::len).sum::<usize>();
        let bar = progress(format!("generation {number}: learning"), positions);
        let phases = learned.phases.to_mut().iter_mut().zip(window).enumerate();
        // The phases differ in size, so the system shares them out better than a queue would.
        let threads = if self.settings.threads > 1 { PHASES } else { 1 };
        share_out(threads, phases, |(phase, (weights, mut samples))| {
            let rng = &mut self.rng(number, phase << 16);
            let (new, summary) = learn(weights, &mut samples, generation, rng, &bar);
            *weights = *new;
            let (last, phase) = (self.generations.len(), phase + 1);
            let line = format!("generation {number} of {last}, phase {phase}: {summary}");
            Ok(bar.suspend(|| writeln!(io::stderr(), "{line}"))?)
        })?;
        bar.finish_and_clear();
        Ok(learned)
    }
}

/// Does the work for each job, on whichever thread is free.
fn share_out<T: Send>(
    threads: usize,
    jobs: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> anyhow::Result<()> + Send + Sync,
) -> anyhow::Result<()> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
    pool.install(|| jobs.par_bridge().try_for_each(work))
}

fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    Ok(write_atomically(path, |file| file.write_all(bytes))?)
}
