//! A contest: a folder of entries becomes the engines of a match, and its games become feedback.

mod blunders;
mod entries;
mod feedback;
mod setup;
mod watch;

pub(crate) use entries::{
    Admission, BUILDS, ClassRoster, Decision, ENTRIES, Entrant, admit_all, identical_entries,
};
pub(crate) use feedback::{FEEDBACK, write_feedback};
pub(crate) use setup::{ContestFlags, Setup};
pub(crate) use watch::Watch;
