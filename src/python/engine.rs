//! The search under `gobeta.Engine`.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use super::arguments::{Argument, LimitArguments, optional_number};
use super::errors::{library_error, value_error};
use super::game::PyGame;
use super::interrupt::interruptible;
use crate::engine::eval::Net;
use crate::engine::protocol::{EngineOptions, option_key};
use crate::engine::search::{Engine, Report, Request};
use crate::game::SIDE;

/// The options that say which game is played, as `option_key` writes them.
const GAME_OPTIONS: [&str; 4] = ["start", "leftovers", "passing", "firstturnclaims"];

#[pyclass(name = "Engine", module = "gobeta._core", frozen)]
pub(super) struct PyEngine {
    options: EngineOptions,
    /// Two searches at once would spoil each other's tables.
    engine: Mutex<Engine>,
}

/// The fields of `gobeta.Line`.
#[derive(IntoPyObject)]
struct PyLine {
    score: i32,
    wdl: (u32, u32, u32),
    pv: Vec<u32>,
    exact: bool,
    depth: u32,
    nodes: u64,
}

#[pymethods]
impl PyEngine {
    /// Takes each option's name and value as `setoption` does.
    #[new]
    fn new(settings: Vec<(String, String)>) -> PyResult<PyEngine> {
        let mut options = EngineOptions::default();
        for (name, value) in settings {
            if GAME_OPTIONS.contains(&option_key(&name).as_str()) {
                return Err(value_error(format!("{name} is a rule; give it to Game, not Engine")));
            }
            options = options.with(&name, &value).map_err(value_error)?;
        }
        let net = match options.eval_file.as_str() {
            "" => None,
            path => Some(Arc::new(Net::load(Path::new(path)).map_err(library_error)?)),
        };
        let engine = Engine::new(options.hash).map_err(library_error)?.with_net(net);
        Ok(PyEngine { options, engine: Mutex::new(engine) })
    }

    fn play(&self, game: &Bound<'_, PyGame>, limits: LimitArguments) -> PyResult<u8> {
        let request = Request { lines: 1, contempt: true, ..self.request(game, &limits)? };
        let reports = self.search(game.py(), &request)?;
        match reports.first().and_then(|report| report.line.first()) {
            Some(hole) => Ok(hole.number()),
            None => Err(value_error("there is no move to play: the game is over")),
        }
    }

    fn analyse(
        &self,
        game: &Bound<'_, PyGame>,
        limits: LimitArguments,
        multipv: &Argument,
    ) -> PyResult<Vec<PyLine>> {
        let lines = optional_number("multipv", multipv, 1..=SIDE as u64)?;
        let lines = lines.unwrap_or(self.options.multi_pv) as usize;
        let request = Request { lines, scores_only_move: true, ..self.request(game, &limits)? };
        Ok(self.search(game.py(), &request)?.iter().map(PyLine::new).collect())
    }

    fn clear(&self) -> PyResult<()> {
        self.lock()?.clear();
        Ok(())
    }
}

impl PyEngine {
    /// The search that the options ask for. It copies the position, so another thread may
    /// change the game during the search.
    fn request(&self, game: &Bound<'_, PyGame>, limits: &LimitArguments) -> PyResult<Request> {
        let Some(limits) = limits.read()? else {
            return Err(value_error("expected a limit: movetime, depth or nodes"));
        };
        let game = &game.try_borrow()?.game;
        Ok(self.options.request(game.position(), game.rules(), limits))
    }

    /// Runs a search that Ctrl-C can end, and returns the last report of each line.
    fn search(&self, py: Python<'_>, request: &Request) -> PyResult<Vec<Report>> {
        let guard = self.lock()?;
        let engine: &Engine = &guard;
        interruptible(py, None, |stop| engine.last_lines(request, stop))
    }

    /// Takes the engine for one call. It raises, and does not wait, if another thread has it.
    fn lock(&self) -> PyResult<MutexGuard<'_, Engine>> {
        self.engine.try_lock().map_err(|_| {
            PyRuntimeError::new_err("the engine is searching; give each thread its own Engine")
        })
    }
}

impl PyLine {
    fn new(report: &Report) -> PyLine {
        PyLine {
            score: report.score,
            wdl: report.wdl.unwrap_or_default().into(),
            pv: report.line.iter().map(|hole| hole.number().into()).collect(),
            exact: report.exact,
            depth: report.depth,
            nodes: report.nodes,
        }
    }
}
