//! What a match leaves in its folder, and how that is written, resumed and read.

mod archive;
mod entrant;
mod fingerprints;
mod format;
mod game_set;
mod lock;
mod logs;
mod manifest;
mod overrule;
mod pgn;
mod plan;
mod reader;
mod record;
mod resume;
mod roster;
mod rulings;
mod sprt;
mod store;
mod time_control;

pub(crate) use archive::Archive;
pub(crate) use entrant::{Entrant, Limit, Local};
pub(crate) use fingerprints::{Fingerprint, Scanner};
pub(crate) use format::from_json;
pub(crate) use game_set::GameSet;
pub(crate) use lock::lock;
pub(crate) use logs::Logs;
pub(crate) use overrule::overrule;
pub(crate) use pgn::Pgn;
pub(crate) use plan::{Event, Plan};
pub(crate) use record::{Fault, Fixture, Record, Ruling, Slot, Termination};
pub(crate) use resume::Leeway;
pub(crate) use roster::Roster;
pub(crate) use sprt::{Model, Sprt};
pub(crate) use store::Store;
pub(crate) use time_control::{MAX_MILLIS, TimeControl};
