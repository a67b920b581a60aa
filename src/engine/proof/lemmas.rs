//! The lemmas that hold the top of a long proof.

use std::collections::HashMap;

use super::lemma::{Lemma, Promise};
use crate::engine::solver::{Bounds, Goal, Proof, Solver};
use crate::game::{Hole, Node, Position, Rules, rules_line_of_results};

pub(super) const NAME: [&str; 2] = ["gobeta", "lemmas"];
pub(super) const VERSION: u32 = 1;

pub(crate) struct Lemmas {
    rules: Rules,
    /// The file as it was read, comments and all, and then the lemmas that were added.
    pub(super) lines: Vec<String>,
    /// Each lemma, with the number of its line.
    pub(super) all: Vec<(usize, Lemma)>,
    /// The strongest about each node, by `Promise::at`: the margin that it makes, and its place.
    strongest: HashMap<(Node, bool), (i32, usize)>,
    pub(super) file: Option<File>,
}

/// Where new lemmas are kept.
pub(super) struct File {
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
    pub(crate) fn new(rules: Rules) -> Lemmas {
        let title = format!("{} {VERSION}", NAME.join(" "));
        let lines = [title].into_iter().chain(rules_line_of_results(rules)).collect();
        Lemmas { rules, lines, all: Vec::new(), strongest: HashMap::new(), file: None }
    }

    pub(crate) fn positions(&self) -> Vec<Position> {
        self.all.iter().map(|(_, lemma)| lemma.position).collect()
    }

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
        let (key, needed) = promise.at(position);
        let &(made, place) = self.strongest.get(&key)?;
        if made >= needed { Some(&self.all[place].1) } else { None }
    }

    /// What the lemmas say of p1's final margin from a position.
    #[cfg(feature = "train")]
    pub(crate) fn bounds(&self, position: &Position) -> Bounds {
        use crate::game::Player::{P1, P2};
        let [lower, for_p2] = [P1, P2].map(|player| {
            let (key, behind) = Promise { player, margin: 0 }.at(position);
            self.strongest.get(&key).map_or(Bounds::WIDEST.lower, |(made, _)| made - behind)
        });
        Bounds { lower, upper: -for_p2 }
    }

    /// Has a solver take every lemma on trust.
    pub(super) fn assume(&self, solver: &Solver) {
        for (_, Lemma { position, promise, hole, .. }) in &self.all {
            let ((node, moves), made) = promise.at(position);
            let sure = Bounds { lower: made, ..Bounds::WIDEST };
            let (threshold, bounds) =
                if moves { (made, sure) } else { (1 - made, sure.taken_from(0)) };
            let goal = Goal::new(node, self.rules, threshold);
            let best = hole.map(Hole::offset).or(node.moves().next());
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

    pub(super) fn index(&mut self, line: usize, lemma: Lemma) {
        if self.find(&lemma.position, lemma.promise).is_none() {
            let (key, made) = lemma.promise.at(&lemma.position);
            self.strongest.insert(key, (made, self.all.len()));
        }
        self.all.push((line, lemma));
    }

    /// Writes the file in one step, if there is one and it lacks something.
    pub(super) fn save(&mut self) -> std::io::Result<()> {
        let lines = &self.lines;
        if let Some(file) = self.file.as_mut().filter(|file| file.saved_lines < lines.len()) {
            file.store.replace(lines)?;
            file.saved_lines = lines.len();
        }
        Ok(())
    }
}
