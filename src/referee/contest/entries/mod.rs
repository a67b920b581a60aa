//! Takes each entrant from what he sent to an `Entry` of the match.
//!
//! `sent` finds the entrants and reads their `Files`. `layout` finds the `Recipe` in those. That
//! gives a `Build`, which must pass a trial. Any step may end in a `Refusal`, which is the author's
//! to mend, or in a wait for the manager.

mod admission;
mod admit;
mod build;
mod builder;
mod class_roster;
mod files;
mod layout;
mod migrate;
mod paths;
mod recipe;
mod refusal;
mod sent;
mod terms;
mod text;
mod tools;
mod trial;

pub(super) use admission::write_lines;
pub(crate) use admission::{Admission, Decision, identical_entries};
pub(crate) use admit::{VersionsToTry, admit_all};
pub(crate) use class_roster::ClassRoster;
pub(super) use class_roster::{Student, is_class_roster};
pub(crate) use paths::{BUILDS, ENTRIES};
pub(crate) use sent::Submitter;
pub(super) use terms::Terms;
