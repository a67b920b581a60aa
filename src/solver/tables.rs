//! What the solver's threads share.

use super::bounds::Bounds;
use super::hints::Hints;
use super::key::Key;
use super::proof::Proof;
use super::table::Table;
use crate::rules::{Node, Rules};

pub(super) struct Tables {
    pub(super) table: Table,
    pub(super) hints: Hints,
}

impl Tables {
    /// What is known of a node without a search.
    pub(super) fn known(&self, node: Node, rules: Rules) -> Proof {
        let any = node.moves().next().filter(|_| node.ending(rules).is_none());
        let stored = self.table.get(&Key::new(node, rules));
        Proof { bounds: Bounds::of(node, rules), best: any }.and(stored.map(Proof::from))
    }
}
