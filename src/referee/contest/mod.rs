//! A contest: a folder of entries becomes the engines of a match, and its games become feedback.
//!
//! `Setup` has the settings. `entries` admits each entrant, and the `ContestRegister` stores how that came
//! out. From the register and the games, a `Publisher` writes all that anyone reads.

mod begun;
mod blunders;
mod defaults;
mod entries;
mod feedback;
mod field;
mod marks;
mod publisher;
mod register;
mod remembered;
mod roles;
mod settings;
mod setup;
mod watch;

pub(crate) use defaults::{DEFAULT_CLOCK, DEFAULT_GAMES, DEFAULT_MEMORY};
pub(crate) use entries::{
    Admission, BUILDS, ClassRoster, Decision, ENTRIES, Submitter, VersionsToTry, admit_all,
    identical_entries,
};
pub(crate) use feedback::FEEDBACK;
pub(crate) use field::ContestField;
pub(crate) use publisher::{PUBLIC, Publisher, republish};
pub(crate) use register::ContestRegister;
pub(crate) use settings::{Asked, ContestSettings};
pub(crate) use setup::Setup;
pub(crate) use watch::Watch;
