//! The search as its callers see it, with the tables that it keeps from move to move.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Once, PoisonError};

use super::abdada::InProgress;
use super::cache::Cache;
use super::limits::{Budget, Limits};
use super::request::{Report, Request};
use super::table::TranspositionTable;
use super::tree::SharedSearch;
use super::wdl::{WdlModel, certain, per_mille};
use super::{deepen, pick, skill};
use crate::engine::eval::{Net, Simd};
use crate::engine::solver::Solver;
use crate::game::{Game, Node};
use crate::io::{Stop, check_fits, random_seed};

/// Chooses moves, and remembers what it learned from one to the next.
///
/// ```
/// use gobeta::{Engine, Game, Limits, Position, Rules, Start, Stop};
///
/// let mut game = Game::new(Rules::default(), Position::start(Start::Alternating));
/// let report = Engine::new(16)?.best_move(&game, Limits::depth(14), &Stop::default()).unwrap();
/// assert_eq!(report.line[0].number(), 1);
/// game.play(report.line[0].into())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    pub(super) table: TranspositionTable,
    pub(super) cache: Cache,
    pub(super) solver: Solver,
    warmed: Once,
    /// Used instead of the built-in net.
    net: Mutex<Option<Arc<Net>>>,
    /// Decides the picks of the race. Without one, each is drawn afresh.
    seed: Option<u64>,
}

impl Engine {
    /// An engine that takes about this many MiB, and at least 1. It is an error if
    /// they do not fit in memory.
    pub fn new(mebibytes: u64) -> anyhow::Result<Engine> {
        Simd::from_environment().map_err(anyhow::Error::msg)?;
        const MIB: u64 = 1 << 20;
        let total = mebibytes.max(1).saturating_mul(MIB);
        check_fits(total)?;
        // The net and the program count too, unless that would leave the tables too little.
        let for_program = (total.saturating_sub(4 * MIB) / 2).min(6 * MIB);
        let bytes = total - for_program;
        // A cache that outgrows the processor's is slower than the net.
        let cached = (bytes / 4).min(4 * MIB);
        Ok(Engine {
            table: TranspositionTable::new(bytes / 2 - cached)?,
            cache: Cache::new(cached)?,
            solver: Solver::with_bytes(bytes / 2)?,
            warmed: Once::new(),
            net: Mutex::new(None),
            seed: None,
        })
    }

    /// This engine, with its picks in the race drawn by `seed`, as under the option `Seed`.
    ///
    /// The pick is the engine's only chance. So with a seed, and limits of depth or nodes, the same
    /// calls give the same moves.
    ///
    /// ```
    /// use gobeta::{Engine, Game, Limits, Position, Rules, Start, Stop};
    ///
    /// let race = Game::new(Rules::default(), Position::start(Start::Simultaneous));
    /// let pick = |seed| {
    ///     let engine = Engine::new(1).unwrap().with_seed(seed);
    ///     engine.best_move(&race, Limits::depth(1), &Stop::default()).unwrap().line[0]
    /// };
    /// assert!((1..=20).all(|seed| pick(seed) == pick(seed)));
    /// assert!((2..=20).any(|seed| pick(seed) != pick(1)));
    /// ```
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Engine {
        Engine { seed: Some(seed), ..self }
    }

    /// This new engine, with another net than the built-in one.
    pub(crate) fn with_net(self, net: Option<Arc<Net>>) -> Engine {
        Engine { net: Mutex::new(net), ..self }
    }

    /// Changes the net between searches, and forgets the old one's values.
    pub(crate) fn set_net(&self, net: Option<Arc<Net>>) {
        *self.net.lock().unwrap_or_else(PoisonError::into_inner) = net;
        self.cache.clear();
        self.clear();
    }

    /// Has the system hand over the tables and the net now, so that no search waits for it.
    pub(crate) fn warm(&self) {
        self.warmed.call_once(|| {
            self.table.warm();
            self.cache.warm();
            self.solver.warm();
        });
        self.own_net().as_deref().unwrap_or(Net::built_in()).warm();
    }

    /// The net that this engine uses in place of the built-in one, if any.
    pub(crate) fn own_net(&self) -> Option<Arc<Net>> {
        self.net.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// From here on, searches run as they would in a new engine.
    pub fn clear(&self) {
        self.table.clear();
        self.solver.clear();
    }

    /// Searches on this thread until a limit or `stop`. `None` if the game is over.
    ///
    /// A pick in the race is drawn from a mixed strategy, and never depends on the other's.
    pub fn best_move(&self, game: &Game, limits: Limits, stop: &Stop) -> Option<Report> {
        let request = Request { contempt: true, ..self.request(game, limits) };
        self.search(&request, stop, &mut |_| ())
    }

    /// Every legal move's score and line, from one search on this thread. The limits are for all
    /// of them together. It is empty if the game is over.
    ///
    /// The move to play comes first, and the others follow from best to worst. In the race, the
    /// first is the pick that was drawn. If a limit cuts a depth short, the reports differ in depth.
    ///
    /// ```
    /// use gobeta::{Engine, Game, Limits, Position, Rules, Start, Stop};
    ///
    /// let game = Game::new(Rules::default(), Position::start(Start::Alternating));
    /// let reports = Engine::new(16)?.all_moves(&game, Limits::depth(14), &Stop::default());
    /// assert_eq!(reports.len(), 9);
    /// assert_eq!(reports[0].line[0].number(), 1);
    /// assert!(reports[0].score > reports[8].score);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn all_moves(&self, game: &Game, limits: Limits, stop: &Stop) -> Vec<Report> {
        let lines = game.position().moves().count();
        let request = Request { lines, scores_only_move: true, ..self.request(game, limits) };
        self.last_lines(&request, stop)
    }

    /// The last report of each line that `request` asks for, the move to play first.
    pub(crate) fn last_lines(&self, request: &Request, stop: &Stop) -> Vec<Report> {
        let request = &*skill::weakened(request);
        let budget = Budget::new(&request.limits, stop);
        let mut by_rank = BTreeMap::new();
        let choice = self.choose(request, &budget, &mut |report| {
            by_rank.insert(report.rank, report);
        });
        if let Some(choice) = choice {
            by_rank.insert(choice.rank, choice);
        }
        // Only these get their figures: in a tiny search, those of every depth would be much of
        // the work.
        let live = Node::of(&request.position).live();
        by_rank.into_values().map(|report| self.with_figures(report, live, &budget)).collect()
    }

    /// The request behind the public searches: with the book, and with the seed or else a random
    /// one.
    fn request(&self, game: &Game, limits: Limits) -> Request {
        let seed = self.seed.unwrap_or_else(random_seed);
        Request { seed, use_book: true, ..Request::new(game.position(), game.rules(), limits) }
    }

    /// Searches until a limit or `stop`, telling `progress` of each depth.
    ///
    /// Returns the chosen move's report, or `None` if there is no move to make.
    pub(crate) fn search(
        &self,
        request: &Request,
        stop: &Stop,
        progress: &mut dyn FnMut(&Report),
    ) -> Option<Report> {
        if request.candidates().is_empty() {
            return None;
        }
        let request = &*skill::weakened(request);
        let budget = Budget::new(&request.limits, stop);
        let live = Node::of(&request.position).live();
        let complete = |report| self.with_figures(report, live, &budget);
        let choice = self.choose(request, &budget, &mut |report| progress(&complete(report)))?;
        Some(complete(choice))
    }

    /// A report with its chances, and with what the search has used so far.
    fn with_figures(&self, report: Report, live: i32, budget: &Budget) -> Report {
        let chances = if report.exact {
            certain(report.score)
        } else {
            WdlModel::BUILT_IN.chances(report.score, live)
        };
        Report {
            wdl: report.wdl.or(Some(per_mille(chances))),
            nodes: budget.nodes(),
            elapsed: budget.elapsed(),
            hashfull: self.table.hashfull(),
            ..report
        }
    }

    /// Only the move and its score, which for a tiny search is much quicker.
    #[cfg(feature = "train")]
    pub(crate) fn search_quietly(&self, request: &Request) -> Option<Report> {
        self.choose(request, &Budget::new(&request.limits, &Stop::default()), &mut |_| ())
    }

    /// Runs the search that fits the position: a pick in the race, or an alternating turn.
    fn choose(
        &self,
        request: &Request,
        budget: &Budget,
        progress: &mut dyn FnMut(Report),
    ) -> Option<Report> {
        if request.candidates().is_empty() {
            return None;
        }
        let in_progress = if request.helpers() > 0 { Some(InProgress::new()) } else { None };
        let net = self.own_net();
        let shared = SharedSearch {
            table: &self.table,
            cache: &self.cache,
            solver: &self.solver,
            net: net.as_deref().unwrap_or(Net::built_in()),
            constants: &request.constants,
            budget,
            rules: request.rules,
            in_progress: in_progress.as_ref(),
        };
        if request.position.is_race() {
            // The book is of the built-in net, so an engine with another one searches instead.
            let use_book = request.use_book && net.is_none();
            pick::pick(&Request { use_book, ..request.clone() }, shared, progress)
        } else {
            self.table.next_search();
            deepen::best_move(request, shared, progress)
        }
    }
}
