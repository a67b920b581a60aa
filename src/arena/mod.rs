//! Matches between other programs: the settings, the schedule and the referee.
//!
//! A `Match` checks its `Config`, which gives a `Schedule` of games. A `Runner` hands them to
//! `Referee`s. Each finished `Record` goes to the `Store` and into a `Tally`.

mod absences;
mod adjudicator;
mod api;
mod ask;
mod clock;
mod config;
mod entrants;
mod options;
mod other_runners;
mod pairs;
mod referee;
mod runner;
mod schedule;
mod seat;
mod settings;
mod solo;
mod table;
mod turn;
mod warnings;

pub use api::Match;
pub(crate) use config::{Config, DEFAULT_HANDSHAKE};
pub(crate) use entrants::enter;
pub(crate) use other_runners::our_form;
pub(crate) use pairs::Pairs;
pub(crate) use runner::Watcher;
pub(crate) use settings::{ENGINE_KEYS, EngineSettings};
pub(crate) use solo::Solo;
