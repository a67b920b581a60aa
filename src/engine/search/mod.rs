//! Choosing a move. No text: requests come in typed, and reports go out typed.

mod abdada;
mod bench;
mod book;
mod cache;
mod constants;
mod deepen;
mod ending;
mod engine;
mod helper;
mod limits;
mod matrix;
mod order;
mod pick;
mod prune;
mod race_game;
mod request;
mod skill;
mod table;
mod tree;
mod wdl;

pub(crate) use bench::{bench, bench_net};
pub(crate) use book::book;
pub(crate) use constants::Constants;
pub use engine::Engine;
pub(crate) use limits::Clock;
pub use limits::Limits;
pub(crate) use race_game::{Payoff, RaceCell, RaceGame};
pub use request::Report;
pub(crate) use request::{FULL_SKILL, Request};
pub(crate) use skill::skill_rating;
#[cfg(feature = "train")]
pub(crate) use wdl::WdlModel;
