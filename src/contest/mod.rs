//! A contest: a folder of entries becomes the engines of a match, and its games become feedback.
//!
//! An `Entrant`'s `Files` give a `Recipe`, which gives a `Build`, which must pass a trial. Any step
//! may end in a `Refusal`. All paths are relative to the contest's folder, so that it may be moved.

mod admission;
mod blunders;
mod build;
mod entrant;
mod feedback;
mod files;
mod java;
mod recipe;
mod refusal;
mod setup;
mod tools;
mod trial;
mod unpack;
mod watch;

pub(crate) use admission::{Admission, admit_all};
pub(crate) use build::BUILDS;
pub(crate) use entrant::{ENTRIES, Entrant};
pub(crate) use feedback::{FEEDBACK, write_feedback};
pub(crate) use setup::{ContestFlags, Setup};
pub(crate) use watch::Watch;
