//! The solver as its callers see it, with the tables that it keeps from proof to proof.

use super::bounds::Bounds;
use super::goal::Goal;
use super::guide::Guide;
use super::hints::Hints;
use super::key::Key;
use super::line;
use super::numbers::ProofNumbers;
use super::proof::{Poll, Proof, Solution};
use super::prover::Prover;
use super::table::{Fact, Table};
use crate::io::{OutOfMemory, check_fits};
use crate::rules::{Node, Rules};

/// A fact or a hint, as it is saved. Checkpoints hold these, so their meaning must not change.
pub(crate) type Saved = [u64; 3];
/// The last word of a saved hint. That of a fact has only 21 bits.
const HINT: u64 = 1 << 63;

/// The solver, with all that it has proved. Threads may share it.
pub(crate) struct Solver {
    pub(super) table: Table,
    pub(super) hints: Hints,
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
    pub(crate) fn clear(&self) {
        self.table.clear();
        if self.table.epoch() == 1 {
            self.hints.clear();
        }
    }

    /// What is known of a node without a search.
    pub(crate) fn known(&self, node: Node, rules: Rules) -> Proof {
        let any = node.board.moves().next().filter(|_| node.ending(rules).is_none());
        let stored = self.table.get(&Key::new(node, rules));
        Proof { bounds: Bounds::of(node, rules), best: any }.and(stored.map(Proof::from))
    }

    /// Finds out whether the margin is at least `threshold`: see [`Bounds::reaches`].
    pub(crate) fn prove(&self, node: Node, rules: Rules, threshold: i32, poll: Poll) -> Proof {
        self.pursue(Goal::new(node, rules, threshold), None, poll)
    }

    /// As `prove`. Threads that give their numbers, from 0, share out the work on one goal.
    pub(crate) fn pursue(&self, goal: Goal, thread: Option<usize>, poll: Poll) -> Proof {
        Prover::new(self, thread, poll).prove(goal)
    }

    /// Finds the exact margin and a line of best play. A good `guess` makes it quicker.
    pub(crate) fn solve(&self, node: Node, rules: Rules, guess: i32, poll: Poll) -> Solution {
        let mut prover = Prover::new(self, None, poll);
        let mut proof = self.known(node, rules);
        while proof.bounds.exact().is_none() {
            let threshold = guess.clamp(proof.bounds.lower + 1, proof.bounds.upper);
            proof = proof.and(Some(prover.prove(Goal::new(node, rules, threshold))));
            if proof.bounds.reaches(threshold).is_none() {
                return Solution { bounds: proof.bounds, line: proof.best.into_iter().collect() };
            }
        }
        Solution { bounds: proof.bounds, line: line::follow(&mut prover, node, rules, proof) }
    }

    /// A line in which both players keep to what was proved.
    pub(crate) fn line(&self, node: Node, rules: Rules, proof: Proof, poll: Poll) -> Vec<usize> {
        line::follow(&mut Prover::new(self, None, poll), node, rules, proof)
    }

    /// The latest guess at what it would take to settle a goal.
    pub(crate) fn numbers(&self, goal: Goal) -> ProofNumbers {
        let settled = self.known(goal.node, goal.rules).bounds.reaches(goal.threshold);
        let key = Key::new(goal.node, goal.rules);
        let hint = || self.hints.get(self.table.epoch(), &key, goal.threshold);
        settled
            .map(ProofNumbers::settled)
            .or_else(hint)
            .unwrap_or_else(|| Guide::built_in().guess(&goal))
    }

    /// Stores a settled goal's proof among the costliest, which are replaced last and exported.
    pub(crate) fn keep(&self, goal: Goal, Proof { bounds, best }: Proof) {
        if let (Some(offset), Some(_)) = (best, bounds.reaches(goal.threshold)) {
            self.table.put(&Key::new(goal.node, goal.rules), Fact { bounds, offset, cost: 7 });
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
