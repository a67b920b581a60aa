//! One position of a suite.

use crate::rules::{Hole, Position};

/// The columns for the mover's results, from the best to the worst.
pub(super) const RESULTS: [&str; 3] = ["wins", "draws", "losses"];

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
        self.holes.iter().find(|holes| !holes.is_empty()).map_or(&[], Vec::as_slice)
    }

    /// What a move does, in a word.
    pub(super) fn result(&self, hole: Hole) -> Option<&'static str> {
        let place = self.holes.iter().position(|holes| holes.contains(&hole))?;
        Some(["win", "draw", "loss"][place])
    }
}

pub(super) fn spaced(holes: &[Hole]) -> String {
    holes.iter().map(Hole::to_string).collect::<Vec<_>>().join(" ")
}
