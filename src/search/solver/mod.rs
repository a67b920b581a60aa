//! Exact values. Every margin here is the margin still to come for a node's mover, in beans.

#![allow(dead_code, reason = "its users are still to come")]

mod bounds;
mod order;
mod prover;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use bounds::Bounds;

use super::memory::OutOfMemory;
use super::node::Node;
use crate::rules::Leftovers;
use prover::Prover;
use table::{Fact, Table};

/// Is told the nodes searched since its last call, about every 256 and once at the end.
/// It returns `true` to go on and `false` to stop.
pub(crate) type Poll<'a> = &'a mut dyn FnMut(u64) -> bool;

/// What has been proved of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Proof {
    pub(crate) bounds: Bounds,
    /// The lane of a move that makes sure of the lower bound. None if the game is over.
    pub(crate) best: Option<usize>,
}

impl Proof {
    /// Adds more that was proved of the same node.
    #[must_use]
    pub(crate) fn and(self, other: Option<Proof>) -> Proof {
        let Some(other) = other else { return self };
        let best = if other.bounds.lower > self.bounds.lower { other.best } else { self.best };
        Proof { bounds: self.bounds.and(other.bounds), best }
    }
}

impl From<Fact> for Proof {
    fn from(fact: Fact) -> Proof {
        Proof { bounds: fact.bounds, best: Some(fact.lane) }
    }
}

/// A node's margin, or its bounds if the search was stopped.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Solution {
    pub(crate) bounds: Bounds,
    /// Lanes, each seen by its mover. The first makes sure of the lower bound. With an exact
    /// margin this is best play to the end of the game, or as far as the search got.
    pub(crate) line: Vec<usize>,
}

/// The solver, with all that it has proved. Threads may share it.
pub(crate) struct Solver {
    table: Table,
}

impl Solver {
    /// A solver whose table takes `bytes`.
    pub(crate) fn new(bytes: u64) -> Result<Solver, OutOfMemory> {
        Ok(Solver { table: Table::new(bytes)? })
    }

    /// Has the system hand over the table's memory now, so that no search waits for it.
    pub(crate) fn warm(&self) {
        self.table.warm();
    }

    /// From here on, searches run as they would in a new solver.
    pub(crate) fn forget(&self) {
        self.table.forget();
    }

    /// Finds out whether the margin is at least `threshold`: see [`Bounds::reaches`].
    pub(crate) fn prove(
        &self,
        node: Node,
        leftovers: Leftovers,
        threshold: i32,
        poll: Poll,
    ) -> Proof {
        Prover::new(&self.table, leftovers, poll).prove(node, threshold)
    }

    /// Finds the exact margin and a line of best play. A good `guess` makes it quicker.
    pub(crate) fn solve(
        &self,
        node: Node,
        leftovers: Leftovers,
        guess: i32,
        poll: Poll,
    ) -> Solution {
        let mut prover = Prover::new(&self.table, leftovers, poll);
        let mut proof = prover.known(node);
        while proof.bounds.exact().is_none() {
            let threshold = guess.clamp(proof.bounds.lower + 1, proof.bounds.upper);
            proof = proof.and(Some(prover.prove(node, threshold)));
            if proof.bounds.reaches(threshold).is_none() {
                return Solution { bounds: proof.bounds, line: proof.best.into_iter().collect() };
            }
        }
        Solution { bounds: proof.bounds, line: best_line(&mut prover, node, proof) }
    }
}

/// Follows moves that keep to an exact margin.
fn best_line(prover: &mut Prover, mut node: Node, proof: Proof) -> Vec<usize> {
    let (mut margin, mut best, mut line) = (proof.bounds.lower, proof.best, Vec::new());
    while let Some(lane) = best {
        line.push(lane);
        let (next, gain) = node.play(lane);
        (node, margin) = (next, gain - margin);
        let proof = prover.prove(node, margin);
        best = proof.best.filter(|_| proof.bounds.lower >= margin);
    }
    line
}
