//! What the solver's threads share.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::bounds::Bounds;
use super::hints::{Hint, Hints};
use super::key::Key;
use super::proof::Proof;
use super::table::ProofTable;
use super::tablebase::Tablebase;
use crate::game::{Node, Rules};

pub(super) struct Tables {
    pub(super) table: ProofTable,
    pub(super) hints: Hints,
    /// A search holds on to the one that it is using, so it can be replaced at any time.
    pub(super) tablebase: Mutex<Arc<Tablebase>>,
}

impl Tables {
    /// Locks the place that holds the current endgame tables.
    pub(super) fn tablebase(&self) -> MutexGuard<'_, Arc<Tablebase>> {
        self.tablebase.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The endgame tables to search with. Empty ones first take the place of any that are stale.
    pub(super) fn fresh_tablebase(&self) -> Arc<Tablebase> {
        let mut tablebase = self.tablebase();
        if tablebase.is_stale() {
            *tablebase = Arc::new(Tablebase::new(tablebase.bytes()));
        }
        tablebase.clone()
    }

    /// The hint for the goal with this hash. Hints are forgotten with the facts.
    #[inline(always)]
    pub(super) fn hint(&self, hash: u64) -> Option<Hint> {
        self.hints.get(self.table.epoch(), hash)
    }

    #[inline(always)]
    pub(super) fn put_hint(&self, hash: u64, hint: Hint) {
        self.hints.put(self.table.epoch(), hash, hint);
    }

    /// What is known of a node without a search.
    pub(super) fn known(&self, tablebase: &Tablebase, node: Node, rules: Rules) -> Proof {
        let any_move = if node.ending(rules).is_some() { None } else { node.moves().next() };
        let from_rules = Proof { bounds: Bounds::of(node, rules), best: any_move };
        if any_move.is_some()
            && let Some(exact) = look_up(tablebase, node, rules)
        {
            return from_rules.and(Some(exact));
        }
        let stored = self.table.get(&Key::new(node, rules));
        from_rules.and(stored.map(Proof::from))
    }
}

/// A move as the tablebase rates it. The greatest is the best: the fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TablebaseMove {
    margin: i32,
    /// Of equal moves, the one that leaves the least to play for keeps lines short.
    live_after: Reverse<i32>,
    offset: usize,
}

/// A node's margin and best move, if it is in the tablebase. Its successors then are too.
fn look_up(tablebase: &Tablebase, node: Node, rules: Rules) -> Option<Proof> {
    tablebase.entry(node, rules)?;
    let moves = node.moves().filter_map(|offset| {
        let (next, gain) = node.play(rules, offset);
        let opponents_margin = i32::from(*tablebase.entry(next, rules)?);
        let margin = gain - opponents_margin;
        Some(TablebaseMove { margin, live_after: Reverse(next.live()), offset })
    });
    let best = moves.max()?;
    Some(Proof { bounds: Bounds::exactly(best.margin), best: Some(best.offset) })
}
