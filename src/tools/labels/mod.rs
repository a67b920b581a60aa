//! Data to learn from: every move's score in many positions, and games of self-play.

mod file;
mod label;
mod labeller;
#[cfg(feature = "python")]
mod selfplay;

pub(crate) use file::read_positions;
pub(crate) use label::Label;
pub(crate) use labeller::{DEFAULT_HASH, DEFAULT_NODES, Labeller, cores};
#[cfg(feature = "python")]
pub(crate) use selfplay::{LabelledGame, SelfPlay};
