//! Positions whose every move has a proved result, by which any engine's moves can be scored.

mod file;
mod make;
mod problem;
mod results;
mod score;
mod text;

pub(crate) use file::{Suite, is_suite};
pub(crate) use make::SuiteMaker;
pub(crate) use results::SuiteReport;
pub(crate) use score::attempt_all;
pub(crate) use text::SuiteText;
