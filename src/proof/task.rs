//! One position after the race, what is asked of it, and what has been found.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use super::guess::guess_margin;
use crate::eval::BEAN;
use crate::io::as_text;
use crate::rules::{Hole, Node, PASS, Position, RaceTable, Rules};
use crate::search::book;
use crate::solver::{Bounds, Goal, Proof};

/// The most nodes that go into guessing a position's margin. A race's outcomes share them.
const GUESS_NODES: u64 = 1 << 15;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Question {
    pub(crate) rules: Rules,
    /// Win, draw or loss is enough.
    pub(crate) wdl: bool,
    /// Of a race, every cell is wanted, and not only the value.
    pub(crate) all_cells: bool,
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
        let task = |&after| Task::new(after, question, GUESS_NODES / table.outcomes.len() as u64);
        let tasks: Vec<Task> = table.outcomes.iter().map(task).collect();
        if let Some(stored) = book(position, question.rules) {
            // The book has searched far deeper than a guess can.
            for cell in table.map(|cell| cell).concat() {
                _ = tasks[cell.outcome]
                    .guess
                    .set((cell.sign * stored(cell.picks).margin + BEAN / 2).div_euclid(BEAN));
            }
        }
        tasks
    }

    fn new(position: Position, question: Question, guess_nodes: u64) -> Task {
        let (node, lead) = Node::new(&position);
        Task { position, question, node, lead, guess: OnceCell::new(), guess_nodes }
    }

    /// A guess at the margin to come. The first call takes a search.
    pub(super) fn guess(&self) -> i32 {
        let search = || guess_margin(self.position, self.question.rules, self.guess_nodes);
        *self.guess.get_or_init(search)
    }

    pub(super) fn goal(&self, threshold: i32) -> Goal {
        Goal::new(self.node, self.question.rules, threshold)
    }

    /// The thresholds at which the mover wins, and at least draws.
    fn win_and_draw(&self) -> [i32; 2] {
        [1 - self.lead, -self.lead]
    }

    /// Whether these bounds on the margin to come leave nothing to search for.
    pub(super) fn is_answered(&self, bounds: Bounds) -> bool {
        let has_result = || bounds.for_p1(&self.position).outcome().is_some();
        bounds.lower >= bounds.upper || self.question.wdl && has_result()
    }

    /// The goal to settle next, given `bounds`. None if they answer the question.
    pub(super) fn next_goal(&self, bounds: Bounds) -> Option<Goal> {
        if self.is_answered(bounds) {
            return None;
        }
        let ([win, draw], guess) = (self.win_and_draw(), self.guess());
        let wanted = if self.question.wdl { guess.clamp(draw, win) } else { guess };
        Some(self.goal(wanted.clamp(bounds.lower + 1, bounds.upper)))
    }

    /// What `bounds` that do not answer the question still say of it, in the form of `statements`.
    pub(super) fn partial_statements(&self, Bounds { lower, upper }: Bounds) -> Vec<(Goal, bool)> {
        let [win, draw] = self.win_and_draw();
        let useful =
            if self.question.wdl { draw..=win } else { 1 - self.node.live()..=self.node.live() };
        let both = [(lower, true), (upper + 1, false)].into_iter();
        both.filter(|(threshold, _)| useful.contains(threshold))
            .map(|(threshold, reached)| (self.goal(threshold), reached))
            .collect()
    }

    /// What there is to prove if the margin to come is `margin`: goals, and whether each is reached.
    pub(super) fn statements(&self, margin: i32) -> Vec<(Goal, bool)> {
        let [win, draw] = self.win_and_draw();
        match self.question.wdl {
            true if margin >= win => vec![(self.goal(win), true)],
            true if margin < draw => vec![(self.goal(draw), false)],
            _ => vec![(self.goal(margin), true), (self.goal(margin + 1), false)],
        }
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
    pub(super) fn new(position: Position, Proof { bounds, best }: Proof) -> Finding {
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
        let step = |position: &mut Position, &offset: &usize| {
            let hole = position.moves().find(|hole| hole.offset() == offset)?;
            *position = rules.play(position, hole.into()).ok()?;
            Some(hole)
        };
        self.moves().scan(self.position, step).collect()
    }

    fn moves(&self) -> impl Iterator<Item = &usize> {
        self.line.iter().filter(|&&offset| offset != PASS)
    }

    /// The same line, with these bounds and no more.
    pub(super) fn with_bounds(&self, Bounds { lower, upper }: Bounds) -> Finding {
        Finding { lower, upper, ..self.clone() }
    }

    /// Whether this could be true at all.
    pub(super) fn is_sane(&self, rules: Rules) -> bool {
        let bounds = self.bounds();
        bounds.and(Bounds::of(Node::new(&self.position).0, rules)).is_possible()
            && bounds.and(Bounds::WIDEST) == bounds
            && self.holes(rules).len() == self.moves().count()
            && (rules.passing || !self.line.contains(&PASS))
    }
}
