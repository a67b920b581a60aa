//! Tunes an engine's numeric options by games against itself.

mod confirm;
mod list;
mod migrate;
mod plot;
mod request;
mod run;
mod schedule;
mod spsa;
mod state;
mod trend;
mod wanted;

pub(crate) use list::read_list;
pub(crate) use run::tune;
pub(crate) use state::TuningState;
pub(crate) use wanted::Wanted;
