//! What the solver's threads share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::bounds::Bounds;
use super::hints::Hints;
use super::key::Key;
use super::proof::Proof;
use super::table::ProofTable;
use super::tablebase::Tablebase;
use crate::game::{Node, Rules};

pub(super) struct Tables {
    pub(super) table: ProofTable,
    pub(super) hints: Hints,
    /// A search holds on to the one that it started with, so it can be replaced at any time.
    pub(super) tablebase: Mutex<Arc<Tablebase>>,
}

impl Tables {
    pub(super) fn tablebase(&self) -> MutexGuard<'_, Arc<Tablebase>> {
        self.tablebase.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What is known of a node without a search.
    pub(super) fn known(&self, tablebase: &Tablebase, node: Node, rules: Rules) -> Proof {
        let any = node.moves().next().filter(|_| node.ending(rules).is_none());
        let stored = || self.table.get(&Key::new(node, rules)).map(Proof::from);
        let found = any.and_then(|_| look_up(tablebase, node, rules)).or_else(stored);
        Proof { bounds: Bounds::of(node, rules), best: any }.and(found)
    }
}

/// A node's margin and best move, if it is in the tablebase. Its successors then are too.
fn look_up(tablebase: &Tablebase, node: Node, rules: Rules) -> Option<Proof> {
    tablebase.entry(node, rules)?;
    let worth = |offset| {
        let (next, gain) = node.play(rules, offset);
        // Of equal moves, the one that leaves the least to play for keeps lines short.
        Some((gain - i32::from(*tablebase.entry(next, rules)?), -next.live(), offset))
    };
    let (margin, _, offset) = node.moves().filter_map(worth).max()?;
    Some(Proof { bounds: Bounds::exactly(margin), best: Some(offset) })
}
