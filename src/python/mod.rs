//! `gobeta._core`, the native half of the Python package. It only translates.
//!
//! The other half, in `gobeta/`, adds the result types, the NumPy arrays and the environment.

mod arguments;
mod batch;
mod columns;
mod engine;
mod errors;
mod game;
mod interrupt;
mod labels;
mod module;
mod picture;
mod solve;
