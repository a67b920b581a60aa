//! Choosing a move. No text: requests come in typed, and reports go out typed.

mod book;
mod busy;
mod cache;
mod constants;
mod deepen;
mod ending;
mod engine;
mod helper;
mod limits;
mod matrix;
mod order;
mod prune;
mod race;
mod request;
mod skill;
mod strategy;
mod table;
mod tree;
mod wdl;

pub(crate) use book::book;
pub(crate) use constants::Constants;
pub use engine::Engine;
pub(crate) use limits::Clock;
pub use limits::Limits;
pub(crate) use matrix::Equilibrium;
pub use request::Report;
pub(crate) use request::{FULL_SKILL, Request};
pub(crate) use strategy::{RaceCell, Strategy};
#[cfg(feature = "train")]
pub(crate) use wdl::WdlModel;
