//! What lies under `gobeta.Batch` and `gobeta.observe`.

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use super::arguments::{Argument, number, parse};
use super::columns::{ByteColumn, column};
use super::errors::{IllegalMoveError, value_error};
use super::game::PyGame;
use crate::game::Game;
use crate::tools::batch::{self, Batch, BatchStep, StepError};

const MAX_GAMES: u64 = 1 << 22;

#[pyclass(name = "Batch", module = "gobeta._core")]
pub(super) struct PyBatch {
    batch: Batch,
}

/// The fields of `gobeta.Step`.
#[derive(IntoPyObject)]
struct StepArrays<'py> {
    observations: ByteColumn<'py>,
    masks: ByteColumn<'py>,
    players: ByteColumn<'py>,
    done: ByteColumn<'py>,
    margins: ByteColumn<'py>,
}

#[pymethods]
impl PyBatch {
    /// Each game has the rules and the position of `first`.
    #[new]
    fn new(games: &Argument, first: &PyGame) -> PyResult<PyBatch> {
        let games = number("games", games, 1..=MAX_GAMES)? as usize;
        Ok(PyBatch { batch: Batch::new(games, first.game.rules(), first.position()) })
    }

    fn __len__(&self) -> usize {
        self.batch.positions().len()
    }

    fn reset<'py>(&mut self, py: Python<'py>) -> StepArrays<'py> {
        StepArrays::new(py, &self.batch.reset())
    }

    /// `actions` has the bytes of an array of `int64`.
    fn step<'py>(&mut self, py: Python<'py>, actions: &[u8]) -> PyResult<StepArrays<'py>> {
        let actions: Vec<i64> = bytemuck::pod_collect_to_vec(actions);
        match self.batch.step(&actions) {
            Ok(step) => Ok(StepArrays::new(py, &step)),
            Err(error @ StepError::Count { .. }) => Err(value_error(error)),
            Err(error) => Err(IllegalMoveError::new_err(error.to_string())),
        }
    }

    fn game(&self, index: i64) -> PyResult<PyGame> {
        let positions = self.batch.positions();
        match usize::try_from(index).ok().and_then(|index| positions.get(index)) {
            Some(position) => Ok(PyGame { game: Game::new(self.batch.rules(), position.sealed()) }),
            None => Err(PyIndexError::new_err(format!(
                "expected a game from 0 to {}, found {index}",
                positions.len() - 1
            ))),
        }
    }
}

impl<'py> StepArrays<'py> {
    fn new(py: Python<'py>, step: &BatchStep) -> StepArrays<'py> {
        StepArrays {
            observations: column(py, step.observations.as_flattened()),
            masks: column(py, step.masks.as_flattened()),
            players: column(py, &step.players),
            done: column(py, &step.done),
            margins: column(py, &step.margins),
        }
    }
}

#[pyfunction]
pub(super) fn observe<'py>(
    py: Python<'py>,
    game: &PyGame,
    player: &str,
) -> PyResult<ByteColumn<'py>> {
    let player = parse("player", player)?;
    Ok(column(py, &batch::observe(&game.position(), player)))
}

#[pyfunction]
pub(super) fn action_mask<'py>(py: Python<'py>, game: &PyGame) -> ByteColumn<'py> {
    column(py, &batch::action_mask(&game.position()))
}

#[pyfunction]
pub(super) fn hole_of(game: &PyGame, action: i64) -> PyResult<u8> {
    match batch::hole_of(&game.position(), action) {
        Some(hole) => Ok(hole.number()),
        None => Err(IllegalMoveError::new_err(format!(
            "expected an action from 0 to 8, found {action}"
        ))),
    }
}
