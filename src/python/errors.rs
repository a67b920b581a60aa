//! Errors as Python's exceptions.

use std::fmt::Display;

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::{PyErr, create_exception};

use crate::io::OutOfMemory;

create_exception!(gobeta, IllegalMoveError, PyValueError, "The move cannot be played here.");

pub(super) fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// An error of the library, with all its causes.
pub(super) fn library_error(error: anyhow::Error) -> PyErr {
    let message = format!("{error:#}");
    if error.is::<OutOfMemory>() { PyMemoryError::new_err(message) } else { value_error(message) }
}
