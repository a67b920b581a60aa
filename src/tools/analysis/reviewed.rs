//! Goes through many games at once, quickly, and then looks harder at the worst moves.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::analyst::Analyst;
use super::beans::Beans;
use super::mistake::Mistake;
use super::review::{AnnotatedGame, Annotation};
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
    /// The mover's final margin where play stopped.
    pub(super) end: Option<Beans>,
}

impl Reviewed {
    /// The side that an engine had in this game, if it played in it.
    pub(super) fn player(&self, engine: &str) -> Option<Player> {
        Player::BOTH.into_iter().find(|&player| self.record.name(player) == engine)
    }

    /// Puts a new judgement of a move in place of the old one.
    fn correct(&mut self, new: Annotation) {
        if let Some(old) = self.moves.iter_mut().find(|old| old.number == new.number) {
            *old = new;
        }
    }

    pub(super) fn mistakes(&self) -> impl Iterator<Item = Mistake> {
        let Record { game, rules, .. } = self.record;
        self.moves.iter().filter_map(move |annotation| Mistake::of(game, rules, annotation))
    }
}

/// An engine's gravest mistakes, at most `count`, each with the index of its game in `games`.
fn worst_moves(games: &[Reviewed], engine: &str, count: usize) -> Vec<(usize, Mistake)> {
    let mut worst = Vec::new();
    for (place, game) in games.iter().enumerate() {
        let Some(player) = game.player(engine) else { continue };
        for mistake in game.mistakes() {
            if mistake.annotation.player == player {
                worst.push((place, mistake));
            }
        }
    }
    worst.sort_by_key(|(_, mistake)| Reverse(mistake.gravity()));
    worst.truncate(count);
    worst
}

/// An engine for each thread. Each job starts afresh, so their number changes no result.
pub(crate) struct Reviewer {
    pool: rayon::ThreadPool,
    engines: Vec<Engine>,
    limits: Limits,
    stop: Stop,
}

impl Reviewer {
    /// Makes an engine with `hash` MiB of tables for each thread. `limits` are those of each
    /// search.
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

    /// An analyst with this thread's engine, cleared. `None` once the review is stopped.
    fn analyst(&self, rules: Rules, limits: Limits) -> Option<Analyst<'_>> {
        let engine = self.engines.get(self.pool.current_thread_index()?)?;
        if self.stop.is_set() {
            return None;
        }
        engine.clear();
        Some(Analyst { engine, rules, limits, threads: 1 })
    }

    /// Judges every move of the games, in parallel, and calls `tick` after each game. It leaves out
    /// a game that cannot be replayed, and those not begun before a stop.
    pub(super) fn review(&self, games: Vec<Record>, tick: &(dyn Fn() + Sync)) -> Vec<Reviewed> {
        let review = |record: Record| {
            let analyst = self.analyst(record.rules, self.limits.clone())?;
            let game = record.replay().ok()?;
            let AnnotatedGame { moves, end } = analyst.annotate(&game, Analyst::best_two, &|| ());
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
        // There are twice as many, since some will turn out to have cost less.
        let candidates = worst_moves(games, engine, count.saturating_mul(2));
        let checked: Vec<Annotation> = self.pool.install(|| {
            let look_again = |(place, mistake): &(usize, Mistake)| {
                self.second_look(mistake.annotation, games[*place].record.rules)
            };
            candidates.par_iter().map(look_again).collect()
        });
        let mut mistakes = Vec::new();
        for (&(place, _), annotation) in candidates.iter().zip(checked) {
            let game = &mut games[place];
            game.correct(annotation);
            mistakes.extend(Mistake::of(game.record.game, game.record.rules, &annotation));
        }
        mistakes.sort_by_key(|mistake| Reverse(mistake.gravity()));
        mistakes.truncate(count);
        mistakes
    }

    /// Judges a move again with a longer search. A proved cost or a pick stays as it `first` was.
    fn second_look(&self, first: Annotation, rules: Rules) -> Annotation {
        if first.exact || first.fen.is_race() {
            return first;
        }
        let Some(analyst) = self.analyst(rules, self.second_look_limits()) else { return first };
        analyst.annotate_again(&first).unwrap_or(first)
    }

    /// The limits of a second look, which searches longer or deeper than the first.
    fn second_look_limits(&self) -> Limits {
        let Limits { depth, nodes, movetime, .. } = self.limits;
        Limits {
            depth: depth.map(|depth| depth.saturating_add(DEEPER)),
            nodes: nodes.map(|nodes| nodes.saturating_mul(LONGER.into())),
            movetime: movetime.map(|time| time * LONGER),
            ..Limits::default()
        }
    }
}
