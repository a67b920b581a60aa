//! Tests any engine over real pipes: transcripts, compliance, latency and suites of positions.

mod bless;
pub(crate) mod compliance;
mod files;
pub(crate) mod latency;
mod pattern;
mod recording;
mod replay;
mod session;
mod source;
mod subject;
pub(crate) mod suite;
mod transcript;

pub(crate) use files::{check_files, find_files};
pub(crate) use subject::Subject;
#[cfg(any(test, fuzzing))]
pub(crate) use {
    pattern::Pattern,
    transcript::{Action, Transcript},
};
