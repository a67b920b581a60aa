//! Tunes an engine's numeric options by games against itself.

mod migrate;
mod plot;
mod run;
mod schedule;
mod spsa;
mod state;

pub(crate) use run::tune;
pub(crate) use spsa::Parameter;
pub(crate) use state::State;
