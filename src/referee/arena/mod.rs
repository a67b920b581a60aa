//! Plays games between other programs.
//!
//! An `Agenda` says which `Fixture`s are next. The `Runner` has a `Referee` on each of its threads
//! play them, and gives each `Record` back. A match's agenda is its `Tournament` and its `Store`.

mod adjudicator;
mod agenda;
mod api;
mod fixture;
mod game;
mod handshake;
mod match_agenda;
mod overrule;
mod pace;
mod play;
mod referee;
mod runner;
mod watcher;

pub(crate) use agenda::Agenda;
pub use api::Match;
pub(crate) use fixture::{Contestant, Fixture, Fixtures, opening_warnings};
pub(crate) use handshake::shake_hands;
pub(crate) use overrule::{Overruled, disqualify, overrule, reinstate, update_pgn};
pub(crate) use pace::{Pace, rounded};
pub(crate) use play::{MatchRun, play_one_game};
pub(crate) use referee::Venue;
pub(crate) use runner::Runner;
pub(crate) use watcher::Watcher;
