//! What a match leaves in its folder, and how that is written, resumed and read.

mod archive;
mod format;
mod manifest;
mod pgn;
mod plan;
mod reader;
mod record;
mod sprt;
mod store;

pub(crate) use archive::Archive;
pub(crate) use pgn::Pgn;
pub(crate) use plan::{Entrant, Limit, MAX_MILLIS, Plan, TimeControl};
pub(crate) use record::{Fault, Fixture, Record, Termination};
pub(crate) use sprt::{Model, Sprt};
pub(crate) use store::Store;
