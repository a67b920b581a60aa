//! One position of a suite.

use serde::Serialize;

use crate::game::{Hole, Position};

/// The columns for the mover's results, from the best to the worst.
pub(super) const RESULTS: [&str; 3] = ["wins", "draws", "losses"];

/// What a move gives the mover under best play. The order is that of the `RESULTS`.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum MoveResult {
    Win,
    Draw,
    Loss,
}

impl MoveResult {
    const BEST_FIRST: [MoveResult; 3] = [MoveResult::Win, MoveResult::Draw, MoveResult::Loss];
}

/// The grades that `make-suite` gives. A file may have any others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    Easy,
    Medium,
    Hard,
    Expert,
}

impl Grade {
    pub(super) const ALL: [Grade; 4] = [Grade::Easy, Grade::Medium, Grade::Hard, Grade::Expert];

    pub(super) fn name(self) -> &'static str {
        match self {
            Grade::Easy => "easy",
            Grade::Medium => "medium",
            Grade::Hard => "hard",
            Grade::Expert => "expert",
        }
    }

    pub(super) fn named(name: &str) -> Option<Grade> {
        Grade::ALL.into_iter().find(|grade| grade.name() == name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Problem {
    /// Its line in the file, if it came from one.
    pub(super) line: usize,
    pub(super) position: Position,
    /// The holes that give the mover each of the `RESULTS`.
    pub(super) holes: [Vec<Hole>; 3],
    pub(super) grade: Option<String>,
}

impl Problem {
    /// The moves that keep the best result.
    pub(super) fn right(&self) -> &[Hole] {
        self.holes_for(self.best_result())
    }

    /// The best result that any listed move gives the mover.
    pub(super) fn best_result(&self) -> MoveResult {
        let mut results = MoveResult::BEST_FIRST.into_iter();
        results.find(|&result| !self.holes_for(result).is_empty()).unwrap_or(MoveResult::Loss)
    }

    /// What this move gives the mover. `None` if the file does not list it.
    pub(super) fn result(&self, hole: Hole) -> Option<MoveResult> {
        MoveResult::BEST_FIRST.into_iter().find(|&result| self.holes_for(result).contains(&hole))
    }

    fn holes_for(&self, result: MoveResult) -> &[Hole] {
        &self.holes[result as usize]
    }
}

/// The holes' numbers, with spaces between them.
pub(super) fn spaced(holes: &[Hole]) -> String {
    holes.iter().map(Hole::to_string).collect::<Vec<_>>().join(" ")
}
