//! The solver under `gobeta.solve`.

use pyo3::prelude::*;

use super::arguments::{self, Argument, number};
use super::errors::library_error;
use super::game::PyGame;
use super::interrupt::interruptible;
use crate::engine::protocol::HASH;
use crate::engine::solver::Solver;

/// The fields of `gobeta.Solution`.
#[derive(IntoPyObject)]
pub(super) struct Solution {
    solved: bool,
    result: Option<String>,
    lower: i32,
    upper: i32,
    pv: Vec<u32>,
}

#[pyfunction]
pub(super) fn solve(
    game: &Bound<'_, PyGame>,
    wdl: bool,
    movetime: &Argument,
    hash: &Argument,
) -> PyResult<Solution> {
    let py = game.py();
    let game = game.try_borrow()?.game.clone();
    let time = arguments::movetime(movetime)?;
    let solver = Solver::new(number("hash", hash, HASH)?).map_err(library_error)?;
    let answer = interruptible(py, time, |stop| {
        if wdl { solver.solve_wdl(&game, stop) } else { solver.solve(&game, stop) }
    })?;
    let answer = answer.map_err(library_error)?;
    Ok(Solution {
        solved: answer.is_solved(),
        result: answer.outcome().map(|outcome| outcome.to_string()),
        lower: *answer.margin().start(),
        upper: *answer.margin().end(),
        pv: answer.line().map(|hole| hole.number().into()).collect(),
    })
}
