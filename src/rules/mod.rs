//! The rules of Sulus Aidi. No input or output, and no threads.

mod board;
mod hole;
mod notation;
mod perft;
mod position;
mod race;
#[cfg(test)]
mod tests;
mod trace;

#[cfg(target_arch = "x86_64")]
pub(crate) use board::MAX_LAPS;
pub(crate) use board::{Board, FLAGS, MAX_BEANS, ONES, lane_sum};
pub use hole::{Hole, Move, Player};
pub use notation::NotationError;
pub(crate) use notation::excerpt;
pub(crate) use perft::perft;
pub(crate) use position::MAX_TURNS_UNCLAIMED;
pub use position::{IllegalMove, Leftovers, Outcome, Position, Start, Turn};
pub(crate) use trace::{Hand, Landing, Moment, trace};

/// The rules for someone who has never seen the game, in paragraphs.
pub(crate) const PRIMER: &str = include_str!("primer.txt");
