//! Other engines as child processes: the referee, the schedule, records and statistics.
//!
//! A `Plan` gives a `Schedule` of games. A `Runner` hands them to `Referee`s, which talk to each
//! engine through a `Child`. Each finished `Record` goes to the `Store` and into a `Tally`.

mod adjudicator;
pub(crate) mod as_text;
mod child;
mod clock;
mod level;
mod openings;
mod plan;
mod records;
mod referee;
mod runner;
mod schedule;
mod seat;
mod stats;

pub(crate) use child::{
    Child, CommandLine, EXIT_INTERRUPTED, Silence, interrupt_on_signals, is_interrupted, on_signals,
};
pub(crate) use level::LevelSearch;
pub(crate) use openings::{Opening, parse_game, parse_opening, read_openings};
pub(crate) use plan::{Entrant, Limit, MAX_MILLIS, Plan, TimeControl, fingerprint};
pub(crate) use records::{Archive, Pgn, Record, Store, Termination};
pub(crate) use referee::Referee;
pub(crate) use runner::{Runner, Watcher};
pub(crate) use schedule::{Schedule, Shard};
pub(crate) use stats::{Model, Sprt, Summary, Tally, Verdict};
