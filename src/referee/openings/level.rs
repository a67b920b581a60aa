//! Makes openings: positions a few random turns into the game that a search finds level.

use std::collections::HashSet;

use anyhow::ensure;
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_pcg::Pcg64;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::engine::eval::BEAN;
use crate::engine::search::{Engine, Limits, Request};
use crate::game::{Position, Rules, Start};
use crate::io::Stop;

/// How many random lines are drawn for each thread at a time.
const BATCH: usize = 16;
/// After this many lines in a row with nothing new and level, there is taken to be no more.
pub(super) const PATIENCE: usize = 5000;
/// A search this much shallower weeds out the positions that are `FAR` beans outside the bounds.
const GLANCE: u64 = 4;
const FAR: i32 = 4;

pub(crate) struct LevelSearch {
    pub(crate) start: Start,
    pub(crate) rules: Rules,
    /// Random turns after the race.
    pub(crate) turns: u32,
    pub(crate) depth: u64,
    /// The largest lead that counts as level, in beans.
    pub(crate) within: i32,
    pub(crate) seed: u64,
}

impl LevelSearch {
    /// Finds `count` openings, with a thread for each engine. The number of engines changes no
    /// result. `progress` is told how many have been found so far.
    pub(crate) fn find(
        &self,
        count: usize,
        engines: &[Engine],
        progress: &dyn Fn(usize),
    ) -> anyhow::Result<Vec<Position>> {
        let pool = ThreadPoolBuilder::new().num_threads(engines.len()).build()?;
        let mut random = Pcg64::seed_from_u64(self.seed);
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        let mut misses = 0;
        while found.len() < count {
            ensure!(
                misses < PATIENCE,
                "found only {} level openings of {count}; raise --turns or --within",
                found.len()
            );
            let drawn = BATCH * engines.len();
            // Games are played from both sides, so a position and its mirror are one opening.
            let mut batch = Vec::new();
            for _ in 0..drawn {
                if let Some(position) = self.random_position(&mut random)
                    && seen.insert(position.board().words())
                {
                    batch.push(position);
                }
            }
            let level = pool.install(|| self.level_ones(&batch, engines));
            misses = if level.is_empty() { misses + drawn } else { 0 };
            found.extend(level);
            found.truncate(count);
            progress(found.len());
        }
        Ok(found)
    }

    /// The position after the race and so many random turns, unless the game ends sooner.
    pub(super) fn random_position(&self, random: &mut Pcg64) -> Option<Position> {
        let mut position = Position::start(self.start);
        while position.is_race() || position.played() < self.turns {
            let hole = position.moves().choose(random)?;
            position = self.rules.play(&position, hole.into()).ok()?;
        }
        Some(position)
    }

    /// The positions of a batch that are level, in its order. Each engine searches a share.
    fn level_ones(&self, batch: &[Position], engines: &[Engine]) -> Vec<Position> {
        let share_size = batch.len().div_ceil(engines.len()).max(1);
        let shares = batch.par_chunks(share_size).zip(engines);
        let level = shares.flat_map_iter(|(share, engine)| {
            share.iter().filter(|position| self.is_level(position, engine))
        });
        level.copied().collect()
    }

    /// Whether a search finds the position level. A quick, shallow search first weeds out those
    /// that are far off. Scores swing from one depth to the next, so the last two depths must then
    /// agree.
    pub(super) fn is_level(&self, position: &Position, engine: &Engine) -> bool {
        engine.clear();
        let is_within = |depth: u64, beans: i32| {
            let request = Request::new(*position, self.rules, Limits::depth(depth.max(1)));
            let report = engine.search(&request, &Stop::default(), &mut |_| ());
            report.is_some_and(|report| report.score.abs() <= beans * BEAN)
        };
        is_within(self.depth.saturating_sub(GLANCE), self.within + FAR)
            && is_within(self.depth.saturating_sub(1), self.within)
            && is_within(self.depth, self.within)
    }
}
