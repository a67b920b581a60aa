//! What `gobeta._core` holds. `gobeta/_core.pyi` gives the types.

use pyo3::prelude::*;

use super::batch::{self, PyBatch};
use super::engine::PyEngine;
use super::errors::IllegalMoveError;
use super::game::PyGame;
use super::{labels, solve};
use crate::tools::batch::{ACTIONS, OBSERVATION_SIZE};

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("ACTIONS", ACTIONS)?;
    module.add("OBSERVATION_SIZE", OBSERVATION_SIZE)?;
    module.add("IllegalMoveError", module.py().get_type::<IllegalMoveError>())?;
    module.add_class::<PyGame>()?;
    module.add_class::<PyEngine>()?;
    module.add_class::<PyBatch>()?;
    module.add_function(wrap_pyfunction!(batch::observe, module)?)?;
    module.add_function(wrap_pyfunction!(batch::action_mask, module)?)?;
    module.add_function(wrap_pyfunction!(batch::hole_of, module)?)?;
    module.add_function(wrap_pyfunction!(solve::solve, module)?)?;
    module.add_function(wrap_pyfunction!(labels::label, module)?)?;
    module.add_function(wrap_pyfunction!(labels::selfplay, module)?)?;
    Ok(())
}
