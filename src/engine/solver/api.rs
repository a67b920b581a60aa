//! The solver as its callers see it, with the tables that it keeps from proof to proof.

use std::sync::{Arc, Mutex};

use super::bounds::Bounds;
use super::fact::Fact;
use super::goal::Goal;
use super::guide::Guide;
use super::hints::{Hint, Hints};
use super::key::Key;
use super::line;
use super::numbers::ProofNumbers;
use super::proof::{NodeSolution, Poll, Proof};
use super::prover::Prover;
use super::saved::{Saved, SavedEntry};
use super::table::ProofTable;
use super::tablebase::Tablebase;
use super::tables::Tables;
use crate::game::{Node, Position, Rules};
use crate::io::{OutOfMemory, check_fits};

/// An export leaves out the facts that cost less than this, and the hints with less work.
const LEAST_EXPORTED_COST: u32 = 2;
const LEAST_EXPORTED_WORK: u32 = 6;
/// One part in this many of a solver's memory is for its search. The endgame tables get the rest,
/// since a long proof slows down far more for want of them.
const SEARCH_SHARE: u64 = 4;

/// Proves what games are worth under best play.
///
/// ```
/// use gobeta::{Game, Outcome, Player, Rules, Solver, Stop};
///
/// let position = "20*,0,0,1,0,0,0,0,2/1,0,9*,17*,1,0,0,2,1 p2 37".parse()?;
/// let answer = Solver::new(16)?.solve(&Game::new(Rules::default(), position), &Stop::default())?;
/// assert_eq!(answer.outcome(), Some(Outcome::Win(Player::P1)));
/// assert_eq!(answer.margin(), 4..=4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    tables: Tables,
}

impl Solver {
    /// A solver for short proofs, which builds no endgame tables. It takes `bytes` in all.
    pub(crate) fn with_bytes(bytes: u64) -> Result<Solver, OutOfMemory> {
        Solver::with_tablebase(bytes, 0)
    }

    /// A solver for long proofs, which takes up to `bytes` in all. As far as they go, its search
    /// gets at least `for_search` of them.
    pub(crate) fn for_long_proofs(bytes: u64, for_search: u64) -> Result<Solver, OutOfMemory> {
        let search = for_search.clamp(bytes / SEARCH_SHARE, bytes);
        Solver::with_tablebase(search, bytes - search)
    }

    /// A solver that takes `bytes` for its search, and up to `endings` more for endgame tables.
    pub(crate) fn with_tablebase(bytes: u64, endings: u64) -> Result<Solver, OutOfMemory> {
        check_fits(bytes.saturating_add(endings))?;
        let for_hints = bytes / 8;
        let table = ProofTable::new(bytes - for_hints)?;
        let hints = Hints::new(for_hints)?;
        let tablebase = Mutex::new(Arc::new(Tablebase::new(endings)));
        Ok(Solver { tables: Tables { table, hints, tablebase } })
    }

    /// The endgame tables that have been built so far.
    pub(super) fn tablebase(&self) -> Arc<Tablebase> {
        self.tables.tablebase().clone()
    }

    /// Drops the endgame tables, so that later searches have the memory for those that they need.
    pub(crate) fn clear_tablebase(&self) {
        let mut tablebase = self.tables.tablebase();
        if tablebase.used() > 0 {
            *tablebase = Arc::new(Tablebase::new(tablebase.bytes()));
        }
    }

    /// Has the system hand over the tables' memory now, so that no search waits for it.
    pub(crate) fn warm(&self) {
        self.tables.table.warm();
        self.tables.hints.warm();
    }

    /// As `warm`, for only the memory that even a short search would take.
    pub(crate) fn prepare(&self) {
        if self.tables.hints.wants_huge_pages() {
            self.tables.hints.warm();
        }
    }

    /// From here on, searches run as they would in a new solver.
    pub(crate) fn clear(&self) {
        self.clear_tablebase();
        self.tables.table.clear();
        // Hints of other epochs are ignored, so they need erasing only when the epochs start again.
        if self.tables.table.epoch() == 1 {
            self.tables.hints.clear();
        }
    }

    /// What is known of a node without a search.
    pub(crate) fn known(&self, node: Node, rules: Rules) -> Proof {
        self.tables.known(&self.tablebase(), node, rules)
    }

    /// Finds out whether the margin is at least `threshold`: see [`Bounds::reaches`].
    pub(crate) fn prove(&self, node: Node, rules: Rules, threshold: i32, poll: Poll) -> Proof {
        self.pursue(Goal::new(node, rules, threshold), None, poll)
    }

    /// Bounds on p1's final margin that settle the result of a position after the race. None if
    /// the poll stops the search first.
    pub(crate) fn prove_result(
        &self,
        position: &Position,
        rules: Rules,
        poll: Poll,
    ) -> Option<Bounds> {
        let (node, lead) = Node::new(position);
        let mut bounds = Bounds::WIDEST;
        // Does the mover win? If not, does he draw?
        for final_margin in [1, 0] {
            let threshold = final_margin - lead;
            let proof = self.prove(node, rules, threshold, poll);
            bounds = bounds.and(proof.bounds);
            let is_reached = bounds.reaches(threshold)?;
            if is_reached {
                break;
            }
        }
        Some(bounds.for_p1(position))
    }

    /// As `prove`, for a `Goal`. Threads that work on the same goal each give their own number,
    /// from 0, and so share out the work. One that works alone gives `None`.
    pub(crate) fn pursue(&self, goal: Goal, thread: Option<usize>, poll: Poll) -> Proof {
        Prover::new(&self.tables, thread, poll).prove(goal)
    }

    /// Finds the exact margin and a line of best play. A good `guess` makes it quicker.
    pub(crate) fn find_margin(
        &self,
        node: Node,
        rules: Rules,
        guess: i32,
        poll: Poll,
    ) -> NodeSolution {
        let mut prover = Prover::new(&self.tables, None, poll);
        let mut proof = self.known(node, rules);
        while proof.bounds.exact().is_none() {
            // The open threshold nearest to the guess. The lower bound is known to be reached.
            let threshold = guess.clamp(proof.bounds.lower + 1, proof.bounds.upper);
            let found = prover.prove(Goal::new(node, rules, threshold));
            proof = proof.and(Some(found));
            let was_stopped = proof.bounds.reaches(threshold).is_none();
            if was_stopped {
                return NodeSolution { bounds: proof.bounds, line: Vec::from_iter(proof.best) };
            }
        }
        let line = line::follow(&mut prover, node, rules, proof);
        NodeSolution { bounds: proof.bounds, line }
    }

    /// A line in which both players keep to what was proved.
    pub(crate) fn line(&self, node: Node, rules: Rules, proof: Proof, poll: Poll) -> Vec<usize> {
        line::follow(&mut Prover::new(&self.tables, None, poll), node, rules, proof)
    }

    /// The latest guess at the nodes that it would take to settle a goal.
    pub(crate) fn numbers(&self, goal: Goal) -> ProofNumbers {
        let known = self.known(goal.node, goal.rules);
        if let Some(reached) = known.bounds.reaches(goal.threshold) {
            return ProofNumbers::settled(reached).in_nodes();
        }
        let hash = Key::new(goal.node, goal.rules).goal_hash(goal.threshold);
        let numbers = match self.tables.hint(hash) {
            Some(hint) => hint.numbers,
            None => Guide::built_in().first_numbers(&goal),
        };
        numbers.in_nodes()
    }

    /// Stores a settled goal's proof among the costliest, which are replaced last and exported.
    pub(crate) fn keep(&self, goal: Goal, proof: Proof) {
        let bounds = proof.bounds;
        if let Some(offset) = proof.best
            && bounds.reaches(goal.threshold).is_some()
        {
            let key = Key::new(goal.node, goal.rules);
            self.tables.table.put(&key, Fact { bounds, offset, cost: Fact::HIGHEST_COST });
        }
    }

    /// Takes on trust that a goal is settled as `proof` says, and keeps that among the costliest.
    pub(crate) fn assume(&self, goal: Goal, proof: Proof) {
        // With this much more room, two such facts seldom meet in a bucket.
        self.tables.table.grow(256);
        self.keep(goal, proof);
    }

    /// The costly part of what the solver knows, which lets another take up its work.
    pub(crate) fn export(&self) -> impl Iterator<Item = Saved> {
        let facts = self.tables.table.export(LEAST_EXPORTED_COST).map(SavedEntry::Fact);
        let hints = self.tables.hints.export(self.tables.table.epoch(), LEAST_EXPORTED_WORK);
        let hints = hints.map(|(hash, hint)| SavedEntry::Hint(hash, hint));
        facts.chain(hints).map(Saved::from)
    }

    /// Takes in a part of an `export`, on trust. Returns `false` for one that cannot be true.
    pub(crate) fn import(&self, saved: Saved) -> bool {
        match SavedEntry::from(saved) {
            SavedEntry::Fact(fact) => self.tables.table.import(fact),
            SavedEntry::Hint(hash, hint) => {
                // A hint only steers, so none can be false. Older files do not record its work,
                // but it was worth saving once, and so is worth saving again.
                let work = hint.work.max(LEAST_EXPORTED_WORK);
                self.tables.put_hint(hash, Hint { work, ..hint });
                true
            }
        }
    }
}
