//! Goes through many games at once, quickly, and then looks harder at the worst moves.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::analyst::Analyst;
use super::mistake::Mistake;
use super::review::Annotation;
use crate::engine::search::{Engine, Limits};
use crate::game::{Player, Rules};
use crate::io::{Stop, check_fits};
use crate::referee::records::Record;

/// A second look has this many times the nodes or the time, or this much more depth.
const LONGER: u32 = 16;
const DEEPER: u64 = 4;

/// A game of a match, with each move judged.
pub(super) struct Reviewed {
    pub(super) record: Record,
    pub(super) moves: Vec<Annotation>,
    /// The mover's score where play stopped, and whether it is proved.
    pub(super) end: Option<(i32, bool)>,
}

impl Reviewed {
    pub(super) fn player(&self, engine: &str) -> Option<Player> {
        [Player::P1, Player::P2].into_iter().find(|&player| self.record.name(player) == engine)
    }

    pub(super) fn mistakes(&self) -> impl Iterator<Item = Mistake> {
        self.moves.iter().filter_map(|it| Mistake::of(self.record.game, self.record.rules, it))
    }
}

/// An engine for each thread. Each job starts afresh, so their number changes no result.
pub(crate) struct Reviewer {
    pool: rayon::ThreadPool,
    engines: Vec<Engine>,
    limits: Limits,
    stop: Stop,
}

impl Reviewer {
    pub(crate) fn new(
        threads: usize,
        hash: u64,
        limits: Limits,
        stop: Stop,
    ) -> anyhow::Result<Self> {
        check_fits((threads as u64).saturating_mul(hash << 20))?;
        let engines = (0..threads).map(|_| Engine::new(hash)).collect::<Result<_, _>>()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        Ok(Reviewer { pool, engines, limits, stop })
    }

    /// `None` once it is stopped.
    fn analyst(&self, rules: Rules, limits: Limits) -> Option<Analyst<'_>> {
        let engine = self.engines.get(self.pool.current_thread_index()?)?;
        if self.stop.is_set() {
            return None;
        }
        engine.clear();
        Some(Analyst { engine, rules, limits, threads: 1 })
    }

    /// `tick` counts off the games.
    pub(super) fn review(&self, games: Vec<Record>, tick: &(dyn Fn() + Sync)) -> Vec<Reviewed> {
        let review = |record: Record| {
            let analyst = self.analyst(record.rules, self.limits.clone())?;
            let (moves, end) = analyst.annotate(&record.replay().ok()?, Analyst::best_two, &|| ());
            tick();
            Some(Reviewed { record, moves, end })
        };
        self.pool.install(|| games.into_par_iter().with_max_len(1).filter_map(review).collect())
    }

    /// An engine's costliest moves, at most `count`. The largest of many estimates are the likeliest
    /// to be too large, so each candidate is searched again, and corrected in its game.
    pub(super) fn costliest(
        &self,
        games: &mut [Reviewed],
        engine: &str,
        count: usize,
    ) -> Vec<Mistake> {
        let mut worst = Vec::new();
        for (place, game) in games.iter().enumerate() {
            let own =
                game.mistakes().filter(|it| Some(it.annotation.player) == game.player(engine));
            worst.extend(own.map(|mistake| (place, mistake)));
        }
        worst.sort_by_key(|(_, mistake)| Reverse(mistake.weight()));
        worst.truncate(count.saturating_mul(2));
        let again = |(place, Mistake { annotation: first, .. }): (usize, Mistake)| {
            if first.exact || first.fen.is_race() {
                return (place, first);
            }
            let analyst = self.analyst(games[place].record.rules, self.harder());
            (place, analyst.and_then(|it| it.annotate_again(&first)).unwrap_or(first))
        };
        let checked: Vec<_> = self.pool.install(|| worst.into_par_iter().map(again).collect());
        let mut mistakes = Vec::new();
        for (place, annotation) in checked {
            let Reviewed { record, moves, .. } = &mut games[place];
            if let Some(first) = moves.iter_mut().find(|it| it.number == annotation.number) {
                *first = annotation;
            }
            mistakes.extend(Mistake::of(record.game, record.rules, &annotation));
        }
        mistakes.sort_by_key(|mistake| Reverse(mistake.weight()));
        mistakes.truncate(count);
        mistakes
    }

    fn harder(&self) -> Limits {
        let Limits { depth, nodes, movetime, .. } = self.limits;
        Limits {
            depth: depth.map(|depth| depth.saturating_add(DEEPER)),
            nodes: nodes.map(|nodes| nodes.saturating_mul(LONGER.into())),
            movetime: movetime.map(|time| time * LONGER),
            ..Limits::default()
        }
    }
}
