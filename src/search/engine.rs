//! The search as its callers see it, with the tables that it keeps from move to move.

use std::sync::{Arc, Once};

use super::busy::Busy;
use super::cache::Cache;
use super::limits::Budget;
use super::request::{Report, Request};
use super::table::Table;
use super::tree::Shared;
use super::{deepen, race};
use crate::eval::Net;
use crate::io::{OutOfMemory, Stop, check_fits};
use crate::rules::Rules;
use crate::solver::Solver;

/// The search, with all that it remembers from move to move.
pub(crate) struct Engine {
    pub(super) table: Table,
    pub(super) cache: Cache,
    pub(super) solver: Solver,
    warmed: Once,
    /// Used instead of the built-in nets.
    net: Option<Arc<Net>>,
}

impl Engine {
    /// A engine whose tables take `mebibytes` in all.
    pub(crate) fn new(mebibytes: u64) -> Result<Engine, OutOfMemory> {
        let bytes = mebibytes << 20;
        check_fits(bytes)?;
        // A cache that outgrows the processor's is slower than the net.
        let cached = (bytes / 4).min(4 << 20);
        Ok(Engine {
            table: Table::new(bytes / 2 - cached)?,
            cache: Cache::new(cached)?,
            solver: Solver::new(bytes / 2)?,
            warmed: Once::new(),
            net: None,
        })
    }

    /// This engine with a net in training.
    #[cfg(feature = "train")]
    pub(crate) fn with_net(self, net: Arc<Net>) -> Engine {
        Engine { net: Some(net), ..self }
    }

    /// Has the system hand over the tables' memory now, so that no search waits for it.
    pub(crate) fn warm(&self) {
        self.warmed.call_once(|| {
            self.table.warm();
            self.cache.warm();
            self.solver.warm();
            Net::built_in(Rules::STANDARD).warm();
            Net::built_in(Rules::OWNER).warm();
        });
    }

    /// From here on, searches run as they would in a new engine.
    pub(crate) fn clear(&self) {
        self.table.clear();
        self.solver.clear();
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
        let budget = Budget::new(&request.limits, stop);
        let stamp = |report: Report| Report {
            nodes: budget.nodes(),
            elapsed: budget.elapsed(),
            hashfull: self.table.hashfull(),
            ..report
        };
        let mut progress = |report| progress(&stamp(report));
        let rules = request.rules;
        let net = self.net.as_deref().unwrap_or_else(|| Net::built_in(rules));
        let busy = (request.helpers() > 0).then(Busy::new);
        let shared = Shared {
            table: &self.table,
            cache: &self.cache,
            solver: &self.solver,
            net,
            budget: &budget,
            rules,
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
