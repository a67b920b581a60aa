//! `gobeta.Game`. Its comments are the docstrings.

use arrayvec::ArrayVec;
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyString};

use super::arguments::{Argument, parse, switch};
use super::errors::{IllegalMoveError, value_error};
use super::picture;
use crate::game::{Game, Hole, IllegalMove, Landing, Move, Position, Rules, SIDE, Start};

/// A game of Sulus Aidi: its rules, where it started, and the moves since.
///
/// It starts from `fen`, or else from the opening position of `start`.
#[pyclass(name = "Game", module = "gobeta", eq)]
#[derive(Clone, PartialEq)]
pub(super) struct PyGame {
    pub(super) game: Game,
}

/// A move as Python has it.
#[derive(IntoPyObject)]
enum PyMove {
    Hole(u32),
    Sealed(char),
}

#[pymethods]
impl PyGame {
    #[new]
    #[pyo3(signature = (
        fen=None, *, start=None, leftovers="uncounted", passing=false, first_turn_claims=true
    ))]
    fn new(
        fen: Option<&str>,
        start: Option<&str>,
        leftovers: &str,
        #[pyo3(from_py_with = read_passing)] passing: bool,
        #[pyo3(from_py_with = read_first_turn_claims)] first_turn_claims: bool,
    ) -> PyResult<PyGame> {
        let rules = Rules::default()
            .with_leftovers(parse("leftovers", leftovers)?)
            .with_passing(passing)
            .with_first_turn_claims(first_turn_claims);
        let position = match (fen, start) {
            (None, None) => Position::start(Start::default()),
            (None, Some(start)) => Position::start(parse("start", start)?),
            (Some(fen), None) => parse("fen", fen)?,
            (Some(_), Some(_)) => return Err(value_error("expected fen or start, found both")),
        };
        Ok(PyGame { game: Game::new(rules, position) })
    }

    /// The holes that the mover may lift or pick, in rising order.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let holes: ArrayVec<u8, SIDE> = self.position().moves().map(Hole::number).collect();
        PyList::new(py, holes)
    }

    /// Makes a move: a hole's number, or "?" for a first pick that is kept secret.
    ///
    /// An illegal move raises IllegalMoveError, and changes nothing.
    fn push(&mut self, r#move: &Argument) -> PyResult<()> {
        let step = read_move(r#move)?;
        self.game.play(step).map_err(|why| self.illegal(step, why))
    }

    /// Takes back the last move, and returns it.
    fn pop(&mut self) -> PyResult<PyMove> {
        match self.game.undo() {
            Some(step) => Ok(step.into()),
            None => Err(PyIndexError::new_err("there is no move to take back")),
        }
    }

    /// Another game with the same rules and moves.
    fn copy(&self) -> PyGame {
        self.clone()
    }

    /// A game from this position as the mover may know it: with no moves, and p1's pick sealed.
    fn sealed(&self) -> PyGame {
        PyGame { game: Game::new(self.game.rules(), self.position().sealed()) }
    }

    /// The position, in the protocol's notation.
    fn fen(&self) -> String {
        self.position().to_string()
    }

    /// Whether the game is over.
    fn is_over(&self) -> bool {
        self.position().is_over()
    }

    /// "p1win", "p2win" or "draw", or None if the game is not over.
    fn result(&self) -> Option<String> {
        self.game.outcome().map(|outcome| outcome.to_string())
    }

    /// p1's and p2's score.
    fn score(&self) -> (u32, u32) {
        self.game.score().into()
    }

    /// The beans in each hole, by its number.
    fn beans<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let beans = PyDict::new(py);
        for hole in Hole::all() {
            beans.set_item(hole.number(), self.position().beans(hole))?;
        }
        Ok(beans)
    }

    /// The owner of each claimed hole, by its number.
    fn claims<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let claims = PyDict::new(py);
        for hole in Hole::all() {
            if let Some(owner) = self.position().claimant(hole) {
                claims.set_item(hole.number(), owner.to_string())?;
            }
        }
        Ok(claims)
    }

    /// The laps that a move would sow, each as (first hole, beans, last hole, landing).
    fn laps(&self, r#move: &Argument) -> PyResult<Vec<(u8, u8, u8, &'static str)>> {
        let step = read_move(r#move)?;
        // A sealed pick sows no laps, but must be legal too.
        self.game.rules().play(&self.position(), step).map_err(|why| self.illegal(step, why))?;
        let Move::Hole(hole) = step else { return Ok(Vec::new()) };
        let mut laps = Vec::new();
        for lap in self.game.laps(hole).map_err(|why| self.illegal(step, why))? {
            laps.push((lap.from.number(), lap.beans, lap.to.number(), landing_name(lap.landing)));
        }
        Ok(laps)
    }

    /// Who is to move or to pick: "p1" or "p2". The players do not always alternate.
    #[getter]
    fn turn(&self) -> String {
        self.position().mover().to_string()
    }

    /// The moves so far.
    #[getter]
    fn moves(&self) -> Vec<PyMove> {
        self.game.moves().map(PyMove::from).collect()
    }

    /// The rules, as the keywords that ask for them.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let rules = self.game.rules();
        let keywords = PyDict::new(py);
        keywords.set_item("leftovers", rules.leftovers.to_string())?;
        keywords.set_item("passing", rules.passing)?;
        keywords.set_item("first_turn_claims", rules.first_turn_claims)?;
        Ok(keywords)
    }

    fn __str__(&self) -> String {
        picture::text(&self.game)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let mut arguments = format!("'{}'", self.fen());
        if self.game.rules() != Rules::default() {
            for (name, value) in self.rules(py)? {
                arguments += &format!(", {name}={}", value.repr()?);
            }
        }
        Ok(format!("Game({arguments})"))
    }

    fn _repr_svg_(&self) -> String {
        picture::svg(&self.game)
    }

    // A pickle holds the first position, the rules and the moves, as the constructor and `push`
    // take them. So it is checked as it is read, and does not depend on how a game is stored.
    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((String,), Bound<'py, PyDict>)> {
        let fen = self.game.start().to_string();
        let positional = (fen,);
        Ok((positional, self.rules(py)?))
    }

    fn __getstate__(&self) -> Vec<PyMove> {
        self.moves()
    }

    fn __setstate__(&mut self, moves: Vec<Argument>) -> PyResult<()> {
        for step in &moves {
            self.push(step)?;
        }
        Ok(())
    }
}

impl PyGame {
    pub(super) fn position(&self) -> Position {
        self.game.position()
    }

    fn illegal(&self, step: Move, why: IllegalMove) -> PyErr {
        IllegalMoveError::new_err(format!("cannot play {step} in {}: {why}", self.fen()))
    }
}

impl From<Move> for PyMove {
    fn from(step: Move) -> PyMove {
        match step {
            Move::Hole(hole) => PyMove::Hole(hole.number().into()),
            Move::Sealed => PyMove::Sealed('?'),
        }
    }
}

fn read_passing(value: &Argument) -> PyResult<bool> {
    switch("passing", value)
}

fn read_first_turn_claims(value: &Argument) -> PyResult<bool> {
    switch("first_turn_claims", value)
}

/// Reads a move from a hole's number, or from text such as "12" or "?". A number or text that is no
/// move is an `IllegalMoveError`, and any other type is a `TypeError`.
fn read_move(value: &Argument) -> PyResult<Move> {
    // Python counts True as the number 1.
    let is_bool = value.is_instance_of::<PyBool>();
    if !is_bool && let Some(hole) = value.extract().ok().and_then(Hole::new) {
        return Ok(hole.into());
    }
    if let Ok(word) = value.cast::<PyString>() {
        let step = word.to_str()?.parse::<Move>();
        return step.map_err(|why| IllegalMoveError::new_err(why.to_string()));
    }
    let message = format!("expected a hole from 1 to 18, found {}", value.repr()?);
    if !is_bool && value.hasattr("__index__")? {
        Err(IllegalMoveError::new_err(message))
    } else {
        Err(PyTypeError::new_err(message))
    }
}

fn landing_name(landing: Landing) -> &'static str {
    match landing {
        Landing::Relay => "relay",
        Landing::Empty => "empty",
        Landing::NewClaim => "new_claim",
        Landing::OldClaim => "old_claim",
        Landing::Limit => "limit",
    }
}
