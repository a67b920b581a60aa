//! Exact values. Every margin here is the margin still to come for a node's mover, in beans.

mod bounds;
mod effort;
mod final_margin;
mod frame;
mod goal;
pub(crate) mod guide;
mod hints;
mod key;
mod line;
mod prover;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use bounds::Bounds;
pub(crate) use effort::Effort;
pub(crate) use goal::Goal;

use super::memory::{OutOfMemory, check_fits};
use super::node::Node;
use crate::rules::Leftovers;
use guide::Guide;
use hints::Hints;
use key::Key;
use prover::Prover;
use table::{Fact, Table};

/// Is told the nodes searched since its last call, about every 256 and once at the end.
/// It returns `true` to go on and `false` to stop.
pub(crate) type Poll<'a> = &'a mut dyn FnMut(u64) -> bool;

/// A fact or a hint, as it is saved. Checkpoints hold these, so their meaning must not change.
pub(crate) type Saved = [u64; 3];
/// The last word of a saved hint. That of a fact has only 21 bits.
const HINT: u64 = 1 << 63;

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
    hints: Hints,
}

impl Solver {
    /// A solver whose tables take `bytes` in all.
    pub(crate) fn new(bytes: u64) -> Result<Solver, OutOfMemory> {
        check_fits(bytes)?;
        Ok(Solver { table: Table::new(bytes - bytes / 8)?, hints: Hints::new(bytes / 8)? })
    }

    /// Has the system hand over the tables' memory now, so that no search waits for it.
    pub(crate) fn warm(&self) {
        self.table.warm();
        self.hints.warm();
    }

    /// As `warm`, for only the memory that even a short search would take.
    pub(crate) fn prepare(&self) {
        if self.hints.wants_huge_pages() {
            self.hints.warm();
        }
    }

    /// From here on, searches run as they would in a new solver.
    pub(crate) fn forget(&self) {
        self.table.forget();
        if self.table.epoch() == 1 {
            self.hints.clear();
        }
    }

    /// What is known of a node without a search.
    pub(crate) fn known(&self, node: Node, leftovers: Leftovers) -> Proof {
        let any = node.board.moves().next().filter(|_| node.ending(leftovers).is_none());
        let stored = self.table.get(&Key::new(node, leftovers));
        Proof { bounds: Bounds::of(node, leftovers), best: any }.and(stored.map(Proof::from))
    }

    /// Finds out whether the margin is at least `threshold`: see [`Bounds::reaches`].
    pub(crate) fn prove(
        &self,
        node: Node,
        leftovers: Leftovers,
        threshold: i32,
        poll: Poll,
    ) -> Proof {
        self.pursue(Goal::new(node, leftovers, threshold), None, poll)
    }

    /// As `prove`. Threads that give their numbers, from 0, share out the work on one goal.
    pub(crate) fn pursue(&self, goal: Goal, thread: Option<usize>, poll: Poll) -> Proof {
        Prover::new(self, thread, poll).prove(goal)
    }

    /// Finds the exact margin and a line of best play. A good `guess` makes it quicker.
    pub(crate) fn solve(
        &self,
        node: Node,
        leftovers: Leftovers,
        guess: i32,
        poll: Poll,
    ) -> Solution {
        let mut prover = Prover::new(self, None, poll);
        let mut proof = self.known(node, leftovers);
        while proof.bounds.exact().is_none() {
            let threshold = guess.clamp(proof.bounds.lower + 1, proof.bounds.upper);
            proof = proof.and(Some(prover.prove(Goal::new(node, leftovers, threshold))));
            if proof.bounds.reaches(threshold).is_none() {
                return Solution { bounds: proof.bounds, line: proof.best.into_iter().collect() };
            }
        }
        Solution { bounds: proof.bounds, line: line::follow(&mut prover, node, leftovers, proof) }
    }

    /// A line in which both players keep to what was proved.
    pub(crate) fn line(
        &self,
        node: Node,
        leftovers: Leftovers,
        proof: Proof,
        poll: Poll,
    ) -> Vec<usize> {
        line::follow(&mut Prover::new(self, None, poll), node, leftovers, proof)
    }

    /// The latest guess at what it would take to settle a goal.
    pub(crate) fn effort(&self, goal: Goal) -> Effort {
        let settled = self.known(goal.node, goal.leftovers).bounds.reaches(goal.threshold);
        let key = Key::new(goal.node, goal.leftovers);
        let hint = || self.hints.get(self.table.epoch(), &key, goal.threshold);
        settled.map(Effort::settled).or_else(hint).unwrap_or_else(|| Guide::built_in().guess(&goal))
    }

    /// Stores a settled goal's proof among the costliest, which are replaced last and exported.
    pub(crate) fn keep(&self, goal: Goal, Proof { bounds, best }: Proof) {
        if let (Some(lane), Some(_)) = (best, bounds.reaches(goal.threshold)) {
            self.table.put(&Key::new(goal.node, goal.leftovers), Fact { bounds, lane, cost: 7 });
        }
    }

    /// The costly part of what the solver knows, which lets another take up its work.
    pub(crate) fn export(&self) -> impl Iterator<Item = Saved> {
        let hints = self.hints.export(self.table.epoch(), 1024.0);
        self.table.export(3).chain(hints.map(|[hash, sizes]| [hash, sizes, HINT]))
    }

    /// Takes in a part of an `export`, on trust. Returns `false` for one that cannot be true.
    pub(crate) fn import(&self, saved: Saved) -> bool {
        match saved {
            [hash, sizes, HINT] => self.hints.restore(self.table.epoch(), [hash, sizes]),
            fact => return self.table.import(fact),
        }
        true
    }
}
