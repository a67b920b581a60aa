//! Choosing a move. No text: requests come in typed, and reports go out typed.

mod book;
mod busy;
mod cache;
mod deepen;
mod ending;
mod guess;
mod helper;
mod limits;
mod matrix;
mod memory;
pub(crate) mod net;
pub(crate) mod node;
mod order;
mod prune;
mod race;
pub(crate) mod solver;
#[cfg(target_arch = "x86_64")]
mod sow;
mod table;
mod tree;
pub(crate) mod wide;

use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;

pub(crate) use guess::guess_margin;
pub(crate) use limits::{Clock, Limits, Stop};
pub(crate) use matrix::Equilibrium;
pub(crate) use memory::OutOfMemory;
#[cfg(feature = "train")]
pub(crate) use race::{Margins, equilibrium};

use crate::rules::{Hole, Leftovers, Position};
use busy::Busy;
use cache::Cache;
use limits::Budget;
use net::Net;
use solver::Solver;
use table::Table;
use tree::Shared;

/// Scores are in hundredths of a bean.
pub(crate) const BEAN: i32 = 100;

/// A position to search, and how.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(crate) position: Position,
    pub(crate) leftovers: Leftovers,
    pub(crate) limits: Limits,
    /// The legal moves to choose among. Empty means all.
    pub(crate) only: Vec<Hole>,
    pub(crate) threads: usize,
    /// How many of the best moves to report on.
    pub(crate) lines: usize,
    /// Decides the draw of a race pick.
    pub(crate) seed: u64,
    pub(crate) use_book: bool,
    /// Play for the opponent's mistakes when not ahead. Off for analysis.
    pub(crate) daring: bool,
}

impl Request {
    /// One thread, one line, every move and no book.
    pub(crate) fn new(position: Position, leftovers: Leftovers, limits: Limits) -> Request {
        let only = Vec::new();
        Request {
            position,
            leftovers,
            limits,
            only,
            threads: 1,
            lines: 1,
            seed: 1,
            use_book: false,
            daring: false,
        }
    }

    /// The threads beside the main one. More than there are cores would only starve it.
    fn helpers(&self) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(usize::MAX, usize::from));
        if self.threads > 1 { self.threads.min(*CORES) - 1 } else { 0 }
    }

    fn candidates(&self) -> Vec<Hole> {
        let allowed = |hole: &Hole| self.only.is_empty() || self.only.contains(hole);
        self.position.moves().filter(allowed).collect()
    }
}

/// What a search believes about one move.
#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub(crate) depth: u32,
    pub(crate) seldepth: u32,
    /// 1 for the best move, 2 for the next.
    pub(crate) rank: usize,
    /// The mover's expected final margin.
    pub(crate) score: i32,
    /// The score is proved.
    pub(crate) exact: bool,
    pub(crate) nodes: u64,
    pub(crate) elapsed: Duration,
    /// The table's use, in thousandths.
    pub(crate) hashfull: u32,
    /// The move, and the play expected after it.
    pub(crate) line: Vec<Hole>,
}

/// A move and the play after it, given as lanes that each player sees from his own side.
fn holes_of(first: Hole, replies: impl Iterator<Item = usize>) -> Vec<Hole> {
    let movers = [first.side().opponent(), first.side()].into_iter().cycle();
    let replies = movers.zip(replies).map(|(mover, lane)| Hole::seen_by(mover, lane));
    std::iter::once(first).chain(replies).collect()
}

/// The search, with all that it remembers from move to move.
pub(crate) struct Searcher {
    table: Table,
    cache: Cache,
    solver: Solver,
    warmed: Once,
    /// Used instead of the built-in nets.
    net: Option<Arc<Net>>,
}

impl Searcher {
    /// A searcher whose tables take `mebibytes` in all.
    pub(crate) fn new(mebibytes: u64) -> Result<Searcher, OutOfMemory> {
        let bytes = mebibytes << 20;
        memory::check_fits(bytes)?;
        // A cache that outgrows the processor's is slower than the net.
        let cached = (bytes / 4).min(4 << 20);
        Ok(Searcher {
            table: Table::new(bytes / 2 - cached)?,
            cache: Cache::new(cached)?,
            solver: Solver::new(bytes / 2)?,
            warmed: Once::new(),
            net: None,
        })
    }

    /// This searcher with a net in training.
    #[cfg(feature = "train")]
    pub(crate) fn with_net(self, net: Arc<Net>) -> Searcher {
        Searcher { net: Some(net), ..self }
    }

    /// Has the system hand over the tables' memory now, so that no search waits for it.
    pub(crate) fn warm(&self) {
        self.warmed.call_once(|| {
            self.table.warm();
            self.cache.warm();
            self.solver.warm();
            Net::built_in(Leftovers::Uncounted).warm();
            Net::built_in(Leftovers::Owner).warm();
        });
    }

    /// From here on, searches run as they would in a new searcher.
    pub(crate) fn forget(&self) {
        self.table.forget();
        self.solver.forget();
    }

    /// Searches until a limit or `stop`, telling `progress` of each depth.
    ///
    /// Returns the chosen move's report, or `None` if there is no move to make.
    pub(crate) fn think(
        &self,
        request: &Request,
        stop: &Stop,
        progress: &mut dyn FnMut(&Report),
    ) -> Option<Report> {
        if request.candidates().is_empty() {
            return None;
        }
        let budget = Budget::new(&request.limits, stop);
        let stamp = |report: Report| Report {
            nodes: budget.nodes(),
            elapsed: budget.elapsed(),
            hashfull: self.table.hashfull(),
            ..report
        };
        let mut progress = |report| progress(&stamp(report));
        let leftovers = request.leftovers;
        let net = self.net.as_deref().unwrap_or_else(|| Net::built_in(leftovers));
        let busy = (request.helpers() > 0).then(Busy::new);
        let shared = Shared {
            table: &self.table,
            cache: &self.cache,
            solver: &self.solver,
            net,
            budget: &budget,
            leftovers,
            busy: busy.as_ref(),
        };
        let best = if request.position.is_race() {
            race::pick(request, shared, &mut progress)
        } else {
            self.table.next_search();
            deepen::best_move(request, shared, &mut progress)
        };
        best.map(stamp)
    }
}
