//! Positions whose every move has a proved result, by which any engine's moves can be scored.

mod file;
mod make;
mod problem;
mod results;
mod score;

pub(crate) use file::{Suite, is_suite};
pub(crate) use make::Maker;
pub(crate) use results::Results;
pub(crate) use score::{attempt_all, check_moved};
