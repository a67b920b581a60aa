//! Matches between other programs: the settings, the schedule and the referee.
//!
//! A `Match` checks its `Config`, which gives a `Schedule` of games. A `Runner` hands them to
//! `Referee`s. Each finished `Record` goes to the `Store` and into a `Tally`.

mod adjudicator;
mod api;
mod clock;
mod config;
mod entrants;
mod referee;
mod runner;
mod schedule;
mod seat;

pub use api::Match;
pub(crate) use config::Config;
pub(crate) use entrants::{ENGINE_KEYS, EngineSettings};
pub(crate) use runner::Watcher;
