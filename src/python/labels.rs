//! What lies under `gobeta.label` and `gobeta.selfplay`.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::arguments::{Argument, LimitArguments, number, optional_number, parse};
use super::columns::{ByteColumn, column};
use super::errors::library_error;
use super::game::PyGame;
use super::interrupt::interruptible;
use crate::engine::protocol::HASH;
use crate::engine::search::Limits;
use crate::game::{Game, Rules};
use crate::io::random_seed;
use crate::tools::batch::{LabelColumns, SelfPlayColumns};
use crate::tools::labels::{DEFAULT_HASH, DEFAULT_NODES, Labeller, SelfPlay, cores};

const MAX_THREADS: u64 = 256;
const MAX_GAMES: u64 = 1_000_000;
/// Labels are turned into columns, which are far smaller, after this many.
const POSITIONS_AT_ONCE: usize = 1 << 15;

/// The limits, `threads` and `hash`, in that order.
#[derive(FromPyObject)]
pub(super) struct Effort<'py>(LimitArguments<'py>, Argument<'py>, Argument<'py>);

/// The fields of `gobeta.Labels`.
#[derive(IntoPyObject)]
pub(super) struct LabelArrays<'py> {
    fens: Vec<String>,
    observations: ByteColumn<'py>,
    masks: ByteColumn<'py>,
    scores: ByteColumn<'py>,
    exact: ByteColumn<'py>,
    nodes: ByteColumn<'py>,
}

/// The fields of `gobeta.SelfPlay`.
#[derive(IntoPyObject)]
pub(super) struct SelfPlayArrays<'py> {
    labels: LabelArrays<'py>,
    games: ByteColumn<'py>,
    actions: ByteColumn<'py>,
    margins: ByteColumn<'py>,
}

/// A position that is given as text has the rules of `first`.
#[pyfunction]
pub(super) fn label<'py>(
    positions: &Argument<'py>,
    first: &PyGame,
    effort: Effort,
) -> PyResult<LabelArrays<'py>> {
    let py = positions.py();
    let labeller = effort.labeller()?;
    let mut games = Vec::new();
    for (index, position) in positions.try_iter()?.enumerate() {
        games.push(read_position(index, &position?, first.game.rules())?);
        py.check_signals()?;
    }
    let columns = interruptible(py, None, |stop| {
        let mut columns = LabelColumns::default();
        for chunk in games.chunks(POSITIONS_AT_ONCE) {
            for label in labeller.label_all(chunk, stop) {
                columns.push(&label);
            }
        }
        columns
    })?;
    Ok(LabelArrays::new(py, &columns))
}

/// Each game has the rules and the position of `first`.
#[pyfunction]
pub(super) fn selfplay<'py>(
    games: &Argument<'py>,
    first: &PyGame,
    temperature: f64,
    seed: &Argument,
    effort: Effort,
) -> PyResult<SelfPlayArrays<'py>> {
    let py = games.py();
    let count = number("games", games, 1..=MAX_GAMES)? as usize;
    let seed = optional_number("seed", seed, 0..=u64::MAX)?.unwrap_or_else(random_seed);
    let plan = SelfPlay { rules: first.game.rules(), start: first.position(), temperature, seed };
    let labeller = effort.labeller()?;
    let mut columns = SelfPlayColumns::default();
    let played = interruptible(py, None, |stop| {
        plan.play(count, &labeller, stop, |game| columns.push(&game))
    })?;
    played.map_err(library_error)?;
    Ok(SelfPlayArrays {
        labels: LabelArrays::new(py, &columns.labels),
        games: column(py, &columns.games),
        actions: column(py, &columns.actions),
        margins: column(py, &columns.margins),
    })
}

/// Item `index` of the positions, as a game with no moves. Text gets these `rules`.
fn read_position(index: usize, position: &Argument, rules: Rules) -> PyResult<Game> {
    if let Ok(game) = position.cast::<PyGame>() {
        let game = &game.try_borrow()?.game;
        return Ok(Game::new(game.rules(), game.position()));
    }
    let name = format!("positions[{index}]");
    match position.cast::<PyString>() {
        Ok(fen) => Ok(Game::new(rules, parse(&name, fen.to_str()?)?)),
        Err(_) => {
            let found = position.get_type().name()?;
            Err(PyTypeError::new_err(format!("{name}: expected a Game or a str, found {found}")))
        }
    }
}

impl Effort<'_> {
    /// Checks the arguments, and makes a labeller with defaults for those that are `None`.
    fn labeller(&self) -> PyResult<Labeller> {
        let Effort(limits, threads, hash) = self;
        let limits = limits.read()?.unwrap_or(Limits::nodes(DEFAULT_NODES));
        let threads = optional_number("threads", threads, 1..=MAX_THREADS)?;
        let threads = threads.map_or_else(cores, |threads| threads as usize);
        let hash = optional_number("hash", hash, HASH)?.unwrap_or(DEFAULT_HASH);
        Labeller::new(limits, threads, hash).map_err(library_error)
    }
}

impl<'py> LabelArrays<'py> {
    fn new(py: Python<'py>, columns: &LabelColumns) -> LabelArrays<'py> {
        LabelArrays {
            fens: columns.positions.iter().map(ToString::to_string).collect(),
            observations: column(py, columns.observations.as_flattened()),
            masks: column(py, columns.masks.as_flattened()),
            scores: column(py, columns.scores.as_flattened()),
            exact: column(py, columns.exact.as_flattened()),
            nodes: column(py, &columns.nodes),
        }
    }
}
