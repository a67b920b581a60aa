//! The solver's public methods, which drive it as `gobeta solve` does.

use std::ops::RangeInclusive;

use super::answer::Answer;
use super::driver::Driver;
use super::pool::SolveLimits;
use super::settings::SolveSettings;
use super::task::{Aim, Question};
use crate::engine::eval::Simd;
use crate::engine::solver::Solver;
use crate::game::{Game, Hole, Outcome};
use crate::io::Stop;

impl Solver {
    /// A solver whose tables take up to this many MiB. It is an error if they do not fit in memory.
    pub fn new(mebibytes: u64) -> anyhow::Result<Solver> {
        Simd::from_environment().map_err(anyhow::Error::msg)?;
        Ok(Solver::for_long_proofs(mebibytes.saturating_mul(1 << 20), 0)?)
    }

    /// Proves the exact final margin, or as much of it as it can before `stop`.
    pub fn solve(&self, game: &Game, stop: &Stop) -> anyhow::Result<Answer> {
        self.answer(game, Aim::Margin, stop)
    }

    /// Proves only who wins, which is far quicker.
    pub fn solve_wdl(&self, game: &Game, stop: &Stop) -> anyhow::Result<Answer> {
        self.answer(game, Aim::Result, stop)
    }

    /// Solves a game's position on this thread, with no limit but `stop`, and no check.
    fn answer(&self, game: &Game, aim: Aim, stop: &Stop) -> anyhow::Result<Answer> {
        let question = Question { rules: game.rules(), aim, all_cells: false };
        let limits = SolveLimits::default();
        let settings = SolveSettings {
            question,
            limits,
            threads: 1,
            memory: 0,
            verify: false,
            stop: stop.clone(),
        };
        let position = game.position();
        Driver::new(&settings, &[position], self, &mut |_| ()).answer(&position)
    }
}

impl Answer {
    /// Whether the question was answered in full, and not stopped.
    pub fn is_solved(&self) -> bool {
        self.solved
    }

    /// The result under best play, if it is proved. That of a race may depend on the picks.
    pub fn outcome(&self) -> Option<Outcome> {
        self.value.bounds().outcome()
    }

    /// The proved bounds on p1's final score less p2's.
    pub fn margin(&self) -> RangeInclusive<i32> {
        self.value.lower..=self.value.upper
    }

    /// A best move, and play that may follow it. It is empty until the question is solved.
    pub fn line(&self) -> impl Iterator<Item = Hole> {
        self.line.iter().copied().filter_map(Hole::new)
    }
}
