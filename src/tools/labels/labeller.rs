//! Threads that each have an engine, and share out many small searches.

use std::thread;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::label::Label;
use crate::engine::search::{Engine, Limits};
use crate::game::Game;
use crate::io::{Stop, check_fits};

/// The search of one position, if no limit is given.
pub(crate) const DEFAULT_NODES: u64 = 10_000;
/// The tables of one thread, in MiB.
pub(crate) const DEFAULT_HASH: u64 = 4;

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// With limits of depth or nodes, its labels are the same for any number of threads.
pub(crate) struct Labeller {
    /// For all the moves of a position together.
    pub(super) limits: Limits,
    pool: ThreadPool,
    /// One for each thread of the pool.
    engines: Vec<Engine>,
}

impl Labeller {
    /// Each thread gets tables of `hash` MiB.
    pub(crate) fn new(limits: Limits, threads: usize, hash: u64) -> anyhow::Result<Labeller> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
        let threads = pool.current_num_threads();
        let bytes_each = hash.saturating_mul(1 << 20);
        check_fits(bytes_each.saturating_mul(threads as u64))?;
        let mut engines = Vec::new();
        for _ in 0..threads {
            // With a seed, the engine does not ask the system for one at each search.
            engines.push(Engine::new(hash)?.with_seed(1));
        }
        Ok(Labeller { limits, pool, engines })
    }

    /// The label of each game's position, in order. After a `stop`, some are missing.
    pub(crate) fn label_all(&self, games: &[Game], stop: &Stop) -> Vec<Label> {
        self.share_out(games, stop, |engine, game| Label::search(engine, game, &self.limits, stop))
    }

    /// What `work` makes of each item, in order. No item is begun after a `stop`.
    pub(super) fn share_out<Item: Sync, Done: Send>(
        &self,
        items: &[Item],
        stop: &Stop,
        work: impl Fn(&Engine, &Item) -> Done + Sync,
    ) -> Vec<Done> {
        let work_here = |item| {
            let engine = &self.engines[self.pool.current_thread_index().unwrap_or(0)];
            if stop.is_set() { None } else { Some(work(engine, item)) }
        };
        // Searches differ much in length, so an idle thread must be able to take any single one.
        self.pool.install(|| items.par_iter().with_max_len(1).filter_map(work_here).collect())
    }
}
