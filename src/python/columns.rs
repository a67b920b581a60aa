//! Columns of numbers as bytes, which the Python half wraps in NumPy arrays.

use bytemuck::NoUninit;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

/// Unlike `bytes`, it gives an array that may be written to.
pub(super) type ByteColumn<'py> = Bound<'py, PyByteArray>;

/// Copies the bytes of `values` into a Python `bytearray`.
pub(super) fn column<'py>(py: Python<'py>, values: &[impl NoUninit]) -> ByteColumn<'py> {
    PyByteArray::new(py, bytemuck::cast_slice(values))
}
