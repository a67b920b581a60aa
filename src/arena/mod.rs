//! Matches between other programs.
//!
//! A `Schedule` says which `Pair` is next. The `Runner` has a `Referee` on each of its threads play
//! those games, and gives each `Record` to the `Store`, the `Tally` and the schedule.

mod adjudicator;
mod api;
mod game;
mod handshake;
mod pace;
mod queue;
mod referee;
mod runner;
mod tournament;

pub use api::Match;
pub(crate) use handshake::shake_hands;
pub(crate) use pace::{Pace, rounded};
pub(crate) use referee::Terms;
pub(crate) use runner::{Runner, Watcher};
pub(crate) use tournament::{opening_warnings, play_match, play_one_game};
