//! One position after the race, what is asked of it, and what has been found.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::guess::{guess_margin, nearest_bean};
use crate::engine::search::{Payoff, book};
use crate::engine::solver::{Bounds, Goal, Proof};
use crate::game::{Hole, Node, PASS, Player, Position, RaceTable, Rules};
use crate::io::as_text;

/// The most nodes that go into guessing a position's margin. A race's outcomes share them.
const GUESS_NODES: u64 = 1 << 15;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Question {
    pub(crate) rules: Rules,
    pub(crate) aim: Aim,
    /// Of a race, every cell is wanted, and not only the value.
    pub(crate) all_cells: bool,
}

/// How much is wanted of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    Margin,
    /// Win, draw or loss.
    Result,
    /// Whether this player can end at least so many beans ahead.
    Lead(Player, i32),
}

impl Aim {
    /// What a race is played for.
    pub(super) fn payoff(self) -> Payoff {
        if self == Aim::Result { Payoff::Result } else { Payoff::Margin }
    }
}

/// Something to prove: that the mover reaches a goal, or that he misses it.
pub(super) struct Statement {
    pub(super) goal: Goal,
    pub(super) is_reached: bool,
}

#[derive(Debug)]
pub(super) struct Task {
    pub(super) position: Position,
    pub(super) question: Question,
    pub(super) node: Node,
    /// The mover's lead in claimed beans.
    pub(super) lead: i32,
    guess: OnceCell<i32>,
    guess_nodes: u64,
}

impl Task {
    /// The tasks that answer for a position: itself, or each distinct outcome of its race.
    pub(super) fn all(position: &Position, question: Question) -> Vec<Task> {
        if !position.is_race() {
            return vec![Task::new(*position, question, GUESS_NODES)];
        }
        let table = RaceTable::new(question.rules, position);
        let guess_nodes = GUESS_NODES / table.outcomes.len() as u64;
        let tasks: Vec<Task> =
            table.outcomes.iter().map(|&after| Task::new(after, question, guess_nodes)).collect();
        if let Some(stored) = book(position, question.rules) {
            // The book has searched far deeper than a guess can. An outcome's first cell decides.
            for cell in table.cells() {
                let guess = nearest_bean(cell.sign * stored(cell.picks).score);
                _ = tasks[cell.outcome].guess.set(guess);
            }
        }
        tasks
    }

    fn new(position: Position, question: Question, guess_nodes: u64) -> Task {
        let (node, lead) = Node::new(&position);
        Task { position, question, node, lead, guess: OnceCell::new(), guess_nodes }
    }

    /// A guess at the margin to come. The first call takes a search. If a lead is asked about,
    /// that is the guess.
    pub(super) fn guess(&self) -> i32 {
        if let Aim::Lead(player, margin) = self.question.aim {
            let for_mover = if player == self.position.mover() { margin } else { -margin };
            return for_mover - self.lead;
        }
        let search = || guess_margin(self.position, self.question.rules, self.guess_nodes);
        *self.guess.get_or_init(search)
    }

    /// Whether the mover is expected to reach a goal.
    pub(super) fn is_expected(&self, goal: Goal) -> bool {
        self.guess() >= goal.threshold
    }

    /// The mover's goal of a margin to come of at least `threshold`.
    pub(super) fn goal(&self, threshold: i32) -> Goal {
        Goal::new(self.node, self.question.rules, threshold)
    }

    /// The thresholds on the mover's margin to come that must all be settled to answer the
    /// question.
    fn thresholds(&self) -> RangeInclusive<i32> {
        match self.question.aim {
            // He is sure to reach `-live`, so the first open threshold is one more.
            Aim::Margin => 1 - self.node.live()..=self.node.live(),
            // The mover at least draws, and he wins.
            Aim::Result => -self.lead..=1 - self.lead,
            Aim::Lead(player, _) => {
                // The opponent has his lead if the mover cannot do one bean better.
                let is_mover = player == self.position.mover();
                let threshold = if is_mover { self.guess() } else { self.guess() + 1 };
                threshold..=threshold
            }
        }
    }

    /// Whether these bounds on the margin to come leave nothing to search for.
    pub(super) fn is_answered(&self, bounds: Bounds) -> bool {
        self.thresholds().all(|threshold| bounds.reaches(threshold).is_some())
    }

    /// Whether the player who was asked about gets his lead, going by these bounds on the mover's
    /// margin to come. `None` if they do not tell, or no lead was asked about.
    pub(super) fn holds(&self, bounds: Bounds) -> Option<bool> {
        let Aim::Lead(player, _) = self.question.aim else { return None };
        let reached = bounds.reaches(*self.thresholds().start())?;
        Some(reached == (player == self.position.mover()))
    }

    /// The goal to settle next, given `bounds`. None if they answer the question.
    pub(super) fn next_goal(&self, bounds: Bounds) -> Option<Goal> {
        let open = self.thresholds().filter(|&threshold| bounds.reaches(threshold).is_none());
        let nearest_to_guess = open.min_by_key(|threshold| threshold.abs_diff(self.guess()))?;
        Some(self.goal(nearest_to_guess))
    }

    /// Whether the answer to the question depends on a goal.
    pub(super) fn turns_on(&self, goal: Goal) -> bool {
        self.thresholds().contains(&goal.threshold)
    }

    /// The two statements that together say that the margin to come is within `bounds`.
    pub(super) fn statements_of(&self, bounds: Bounds) -> Vec<Statement> {
        vec![self.reached(bounds.lower), self.missed(bounds.upper + 1)]
    }

    /// What there is to prove, to answer the question, if the margin to come is `margin`.
    pub(super) fn statements(&self, margin: i32) -> Vec<Statement> {
        let (least, most) = self.thresholds().into_inner();
        match self.question.aim {
            Aim::Result | Aim::Lead(..) if margin >= most => vec![self.reached(most)],
            Aim::Result | Aim::Lead(..) if margin < least => vec![self.missed(least)],
            _ => self.statements_of(Bounds::exactly(margin)),
        }
    }

    /// The statement that the mover reaches a threshold.
    fn reached(&self, threshold: i32) -> Statement {
        Statement { goal: self.goal(threshold), is_reached: true }
    }

    /// The statement that the mover misses a threshold.
    fn missed(&self, threshold: i32) -> Statement {
        Statement { goal: self.goal(threshold), is_reached: false }
    }
}

/// The work done on one position. Checkpoints hold these, so their meaning must not change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Finding {
    #[serde(with = "as_text")]
    pub(super) position: Position,
    /// The bounds on the mover's margin to come.
    lower: i32,
    upper: i32,
    /// Each move's place on its mover's side, from 0, or `PASS`. The first makes sure of `lower`.
    pub(super) line: Vec<usize>,
    /// The line has been followed as far as these bounds take it.
    pub(super) followed: bool,
    pub(super) nodes: u64,
}

impl Finding {
    pub(super) fn new(position: Position, proof: Proof) -> Finding {
        let Proof { bounds, best } = proof;
        let Bounds { lower, upper } = bounds;
        let line = best.into_iter().collect();
        Finding { position, lower, upper, line, followed: false, nodes: 0 }
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds { lower: self.lower, upper: self.upper }
    }

    pub(super) fn proof(&self) -> Proof {
        Proof { bounds: self.bounds(), best: self.line.first().copied() }
    }

    /// Adds more that was proved of the position.
    pub(super) fn learn(&mut self, more: Proof) {
        let proof = self.proof().and(Some(more));
        if proof.bounds != self.bounds() {
            *self = Finding { nodes: self.nodes, ..Finding::new(self.position, proof) };
        }
    }

    /// The line as holes, as far as it is legal.
    pub(super) fn holes(&self, rules: Rules) -> Vec<Hole> {
        let mut position = self.position;
        let mut holes = Vec::new();
        for &offset in self.moves() {
            let Some(hole) = position.moves().find(|hole| hole.offset() == offset) else { break };
            let Ok(after) = rules.play(&position, hole.into()) else { break };
            position = after;
            holes.push(hole);
        }
        holes
    }

    /// The line without its passes.
    fn moves(&self) -> impl Iterator<Item = &usize> {
        self.line.iter().filter(|&&offset| offset != PASS)
    }

    /// The same line, with these bounds and no more.
    pub(super) fn with_bounds(&self, bounds: Bounds) -> Finding {
        let Bounds { lower, upper } = bounds;
        Finding { lower, upper, ..self.clone() }
    }

    /// Whether a finding that was read from a file could be true: its bounds fit the position, and
    /// its line is legal.
    pub(super) fn is_sane(&self, rules: Rules) -> bool {
        let bounds = self.bounds();
        let fits_position = bounds.and(Bounds::of(Node::of(&self.position), rules)).is_possible();
        let is_in_range = bounds.and(Bounds::WIDEST) == bounds;
        let is_line_legal = self.holes(rules).len() == self.moves().count();
        let are_passes_legal = rules.passing || !self.line.contains(&PASS);
        fits_position && is_in_range && is_line_legal && are_passes_legal
    }
}
