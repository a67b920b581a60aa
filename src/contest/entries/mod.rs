//! Takes each entrant from what he sent to an `Entry` of the match.
//!
//! An `Entrant`'s `Files` give a `Recipe`, which gives a `Build`, which must pass a trial. Any step
//! may end in a `Refusal`, which is the author's to mend, or in a wait for the manager.

mod admission;
mod admit;
mod build;
mod class_roster;
mod entrant;
mod files;
mod java;
mod recipe;
mod refusal;
mod terms;
mod text;
mod tools;
mod trial;
mod unpack;

pub(super) use admission::write_lines;
pub(crate) use admission::{Admission, Decision, identical_entries};
pub(crate) use admit::admit_all;
pub(crate) use build::BUILDS;
pub(crate) use class_roster::ClassRoster;
pub(crate) use entrant::{ENTRIES, Entrant};
pub(super) use terms::Terms;
