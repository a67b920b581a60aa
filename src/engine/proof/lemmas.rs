//! The lemmas that hold the top of a long proof.

use std::collections::HashMap;

use super::lemma::{Lemma, LemmaKey, Promise};
use crate::engine::solver::{Bounds, Goal, Proof, Solver};
use crate::game::{Hole, Position, Rules, rules_line_of_results};

pub(super) const NAME: [&str; 2] = ["gobeta", "lemmas"];
pub(super) const VERSION: u32 = 1;

pub(crate) struct Lemmas {
    rules: Rules,
    /// The file as it was read, comments and all, and then the lemmas that were added.
    pub(super) lines: Vec<String>,
    pub(super) all: Vec<NumberedLemma>,
    strongest: HashMap<LemmaKey, Strongest>,
    pub(super) file: Option<LemmaFile>,
}

#[derive(Clone, Copy)]
pub(super) struct NumberedLemma {
    /// The number of its line in the file.
    pub(super) line: usize,
    pub(super) lemma: Lemma,
}

/// Of the lemmas with one key, that which says most.
struct Strongest {
    /// The margin to come that it makes for the prover.
    makes: i32,
    /// Its place in `all`.
    place: usize,
}

/// Where new lemmas are kept.
pub(super) struct LemmaFile {
    pub(super) store: Box<dyn LemmaStore>,
    /// The most positions that the checker may visit for one lemma.
    pub(super) most_cost: u64,
    pub(super) saved_lines: usize,
}

pub(super) trait LemmaStore: Send + Sync {
    /// Puts these lines in place of all that it holds, in one step.
    fn replace(&self, lines: &[String]) -> std::io::Result<()>;
}

impl Lemmas {
    /// No lemmas yet: only the lines that a file of them starts with.
    pub(crate) fn new(rules: Rules) -> Lemmas {
        let title = format!("{} {VERSION}", NAME.join(" "));
        let mut lines = vec![title];
        lines.extend(rules_line_of_results(rules));
        Lemmas { rules, lines, all: Vec::new(), strongest: HashMap::new(), file: None }
    }

    pub(crate) fn positions(&self) -> Vec<Position> {
        self.all.iter().map(|numbered| numbered.lemma.position).collect()
    }

    /// Whether there is a file that new lemmas are saved to.
    pub(super) fn has_file(&self) -> bool {
        self.file.is_some()
    }

    /// The most positions for one new lemma. None if there is no file to add it to.
    pub(super) fn most_cost(&self) -> Option<u64> {
        self.file.as_ref().map(|file| file.most_cost)
    }

    /// A lemma from which it follows that a promise is kept from a position.
    pub(super) fn find(&self, position: &Position, promise: Promise) -> Option<&Lemma> {
        if self.all.is_empty() {
            return None;
        }
        let strongest = self.strongest.get(&promise.key(position))?;
        if strongest.makes < promise.margin_to_make(position) {
            return None;
        }
        Some(&self.all[strongest.place].lemma)
    }

    /// What the lemmas say of p1's final margin from a position.
    #[cfg(feature = "train")]
    pub(crate) fn bounds(&self, position: &Position) -> Bounds {
        use crate::game::Player::{P1, P2};
        let sure_margin = |player| {
            // A promise of 0 has `margin_to_make` equal to the negative of the player's lead.
            let draw = Promise { player, margin: 0 };
            match self.strongest.get(&draw.key(position)) {
                Some(strongest) => strongest.makes - draw.margin_to_make(position),
                None => Bounds::WIDEST.lower,
            }
        };
        Bounds { lower: sure_margin(P1), upper: -sure_margin(P2) }
    }

    /// Has a solver take every lemma on trust.
    pub(super) fn assume(&self, solver: &Solver) {
        for NumberedLemma { lemma, .. } in &self.all {
            let LemmaKey { node, is_provers_turn } = lemma.promise.key(&lemma.position);
            let makes = lemma.promise.margin_to_make(&lemma.position);
            // The solver sees a node as its mover does.
            let for_prover = Bounds { lower: makes, ..Bounds::WIDEST };
            let bounds = if is_provers_turn { for_prover } else { for_prover.taken_from(0) };
            // If the opponent moves, he gets at most `-makes`, and so misses one more than that.
            let threshold = if is_provers_turn { makes } else { 1 - makes };
            let goal = Goal::new(node, self.rules, threshold);
            let best = lemma.hole.map(Hole::offset).or(node.moves().next());
            if goal.trivial().is_none() {
                solver.assume(goal, Proof { bounds, best });
            }
        }
    }

    /// Adds a lemma, unless it follows from one that is there.
    pub(super) fn add(&mut self, lemma: Lemma) {
        if self.find(&lemma.position, lemma.promise).is_none() {
            self.lines.push(lemma.to_string());
            self.index(self.lines.len(), lemma);
        }
    }

    /// Lists the lemma that is on this line of the file, so that `find` can use it.
    pub(super) fn index(&mut self, line: usize, lemma: Lemma) {
        let Lemma { position, promise, .. } = lemma;
        if self.find(&position, promise).is_none() {
            let makes = promise.margin_to_make(&position);
            let strongest = Strongest { makes, place: self.all.len() };
            self.strongest.insert(promise.key(&position), strongest);
        }
        self.all.push(NumberedLemma { line, lemma });
    }

    /// Writes the file in one step, if there is one and it lacks something.
    pub(super) fn save(&mut self) -> std::io::Result<()> {
        if let Some(file) = &mut self.file
            && file.saved_lines < self.lines.len()
        {
            file.store.replace(&self.lines)?;
            file.saved_lines = self.lines.len();
        }
        Ok(())
    }
}
