//! The search as its callers see it, with the tables that it keeps from move to move.

use std::sync::{Arc, Mutex, Once, PoisonError};

use super::abdada::InProgress;
use super::cache::Cache;
use super::limits::{Budget, Limits};
use super::request::{Report, Request};
use super::table::Table;
use super::tree::Shared;
use super::wdl::{WdlModel, certain, per_mille};
use super::{deepen, pick, skill};
use crate::eval::{Net, Simd};
use crate::io::{Stop, check_fits, random_seed};
use crate::rules::{Game, Node};
use crate::solver::Solver;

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
    pub(super) table: Table,
    pub(super) cache: Cache,
    pub(super) solver: Solver,
    warmed: Once,
    /// Used instead of the built-in net.
    net: Mutex<Option<Arc<Net>>>,
}

impl Engine {
    /// An engine that takes about this many MiB, and at least 1. It is an error if
    /// they do not fit in memory.
    pub fn new(mebibytes: u64) -> anyhow::Result<Engine> {
        Simd::from_environment().map_err(anyhow::Error::msg)?;
        let bytes = mebibytes.max(1).saturating_mul(1 << 20);
        check_fits(bytes)?;
        // The net and the program count too, unless that would leave the tables too little.
        let bytes = bytes - (bytes.saturating_sub(4 << 20) / 2).min(6 << 20);
        // A cache that outgrows the processor's is slower than the net.
        let cached = (bytes / 4).min(4 << 20);
        Ok(Engine {
            table: Table::new(bytes / 2 - cached)?,
            cache: Cache::new(cached)?,
            solver: Solver::with_bytes(bytes / 2)?,
            warmed: Once::new(),
            net: Mutex::new(None),
        })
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
    /// A pick in the race is drawn afresh from a mixed strategy, and never depends on the other's.
    pub fn best_move(&self, game: &Game, limits: Limits, stop: &Stop) -> Option<Report> {
        let request = Request::new(game.position(), game.rules(), limits);
        let request = Request { seed: random_seed(), use_book: true, contempt: true, ..request };
        self.search(&request, stop, &mut |_| ())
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
        let live = Node::new(&request.position).0.live();
        let chances = |Report { score, exact, .. }: &Report| {
            per_mille(if *exact {
                certain(*score)
            } else {
                WdlModel::BUILT_IN.chances(*score, live)
            })
        };
        let stamp = |report: Report| Report {
            wdl: report.wdl.or_else(|| Some(chances(&report))),
            nodes: budget.nodes(),
            elapsed: budget.elapsed(),
            hashfull: self.table.hashfull(),
            ..report
        };
        self.choose(request, &budget, &mut |report| progress(&stamp(report))).map(stamp)
    }

    /// Only the move and its score, which for a tiny search is much quicker.
    #[cfg(feature = "train")]
    pub(crate) fn search_quietly(&self, request: &Request) -> Option<Report> {
        self.choose(request, &Budget::new(&request.limits, &Stop::default()), &mut |_| ())
    }

    fn choose(
        &self,
        request: &Request,
        budget: &Budget,
        progress: &mut dyn FnMut(Report),
    ) -> Option<Report> {
        if request.candidates().is_empty() {
            return None;
        }
        let (in_progress, net) = ((request.helpers() > 0).then(InProgress::new), self.own_net());
        let shared = Shared {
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
            pick::pick(request, net.is_some(), shared, progress)
        } else {
            self.table.next_search();
            deepen::best_move(request, shared, progress)
        }
    }
}
