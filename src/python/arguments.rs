//! Python's arguments as the library's values. Each error names its argument.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyBool;

use super::errors::value_error;
use crate::engine::search::Limits;
use crate::referee::settings::MAX_MILLIS;

/// An argument that is not yet checked.
pub(super) type Argument<'py> = Bound<'py, PyAny>;

/// A whole number within `range`. Another number is a `ValueError`, and anything else, a bool too,
/// is a `TypeError`.
pub(super) fn number(name: &str, value: &Argument, range: RangeInclusive<u64>) -> PyResult<u64> {
    // Python's whole numbers, NumPy's among them, have `__index__`.
    let is_whole = value.hasattr("__index__")? && !value.is_instance_of::<PyBool>();
    if is_whole
        && let Ok(number) = value.extract()
        && range.contains(&number)
    {
        return Ok(number);
    }
    let message = format!(
        "{name}: expected a whole number from {} to {}, found {}",
        range.start(),
        range.end(),
        value.repr()?
    );
    Err(if is_whole { value_error(message) } else { PyTypeError::new_err(message) })
}

/// As `number`, for an argument that may be `None`.
pub(super) fn optional_number(
    name: &str,
    value: &Argument,
    range: RangeInclusive<u64>,
) -> PyResult<Option<u64>> {
    if value.is_none() { Ok(None) } else { number(name, value, range).map(Some) }
}

/// The argument `name` as a bool. Anything else is a `TypeError`.
pub(super) fn switch(name: &str, value: &Argument) -> PyResult<bool> {
    if let Ok(is_on) = value.extract() {
        return Ok(is_on);
    }
    Err(PyTypeError::new_err(format!("{name}: expected True or False, found {}", value.repr()?)))
}

pub(super) fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> PyResult<T> {
    text.parse().map_err(|why| value_error(format!("{name}: {why}")))
}

/// The argument `movetime`, which is in milliseconds, or `None` if it is not given.
pub(super) fn movetime(value: &Argument) -> PyResult<Option<Duration>> {
    Ok(optional_number("movetime", value, 1..=MAX_MILLIS)?.map(Duration::from_millis))
}

/// A search's `movetime`, `depth` and `nodes`, in that order.
#[derive(FromPyObject)]
pub(super) struct LimitArguments<'py>(Argument<'py>, Argument<'py>, Argument<'py>);

impl LimitArguments<'_> {
    /// Checks the three arguments, and returns them as limits. `None` if no limit is given.
    pub(super) fn read(&self) -> PyResult<Option<Limits>> {
        let LimitArguments(time, depth, nodes) = self;
        let limits = Limits {
            movetime: movetime(time)?,
            depth: optional_number("depth", depth, 1..=u64::MAX)?,
            nodes: optional_number("nodes", nodes, 1..=u64::MAX)?,
            ..Limits::default()
        };
        Ok(if limits.is_unbounded() { None } else { Some(limits) })
    }
}
