//! Matches between other programs: the settings, the schedule and the referee.
//!
//! A `Plan` gives a `Schedule` of games. A `Runner` hands them to `Referee`s, which talk to each
//! engine through a `Child`. Each finished `Record` goes to the `Store` and into a `Tally`.

mod adjudicator;
mod clock;
mod referee;
mod runner;
mod schedule;
mod seat;

pub(crate) use referee::Referee;
pub(crate) use runner::{Runner, Watcher};
pub(crate) use schedule::{Fixture, Schedule};
