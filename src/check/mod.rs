//! Tests any engine over real pipes: transcripts, compliance, latency and suites of positions.

mod bless;
pub(crate) mod compliance;
mod conversation;
mod doubts;
mod failure;
mod files;
mod junit;
pub(crate) mod latency;
mod ledger;
mod pattern;
mod readies;
mod recording;
mod source;
pub(crate) mod suite;
mod transcript;

pub(crate) use conversation::Setup;
pub(crate) use failure::Failure;
pub(crate) use files::{Verdict, check_files, find_files};
pub(crate) use junit::{is_junit, write_junit};
#[cfg(any(test, fuzzing))]
pub(crate) use {
    pattern::Pattern,
    transcript::{Action, Transcript},
};
