//! The rules of Sulus Aidi. No input or output, and no threads.

mod board;
mod history;
mod hole;
mod node;
mod notation;
mod perft;
mod position;
mod primer;
mod race;
mod race_table;
mod rules_line;
mod ruleset;
#[cfg(test)]
mod tests;
mod trace;
#[cfg(feature = "python")]
mod unpack;

pub(crate) use board::{
    Board, CLAIMED, FIELD, FIELD_BITS, FLAGS, MAX_BEANS, MAX_LAPS, ONES, PASS, Relay, field_sum,
};
pub use history::Game;
pub(crate) use hole::{HOLES, SIDE};
pub use hole::{Hole, Move, Player};
pub(crate) use node::{Child, Children, NO_CLAIM, Node, mix};
pub use notation::NotationError;
#[cfg(target_arch = "x86_64")]
pub(crate) use perft::BATCH;
pub(crate) use perft::{BoardBatch, Kernel, perft};
#[cfg(feature = "python")]
pub(crate) use position::MAX_TURNS_UNCLAIMED;
pub use position::{IllegalMove, Leftovers, Outcome, Position, Start, Turn};
pub(crate) use primer::PRIMER;
pub(crate) use race_table::RaceTable;
pub(crate) use rules_line::{named_rules, names_rules, rules_line, rules_line_of_results};
pub use ruleset::Rules;
pub(crate) use trace::{Hand, Moment, trace};
pub use trace::{Landing, Lap};
