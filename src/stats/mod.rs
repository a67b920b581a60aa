//! From results to ratings: counts, Elo with its margins, fitted ratings, ranks, and the sequential test.

mod belief;
mod bradley_terry;
mod clusters;
mod elo;
mod evidence;
mod fit;
mod missing;
mod no_result;
mod outlook;
mod ranking;
mod sample;
mod score;
#[cfg(test)]
mod simulation;
mod sprt;
mod summary;
mod table;
mod tally;
mod versions;

pub(crate) use belief::Belief;
pub(crate) use evidence::Withheld;
pub(crate) use outlook::Outlook;
pub(crate) use ranking::TieBreak;
pub(crate) use score::{Decider, Score};
pub(crate) use sprt::Verdict;
pub use summary::Standing;
pub(crate) use summary::{Pairing, RankedBy, Summary};
pub(crate) use table::Table;
pub(crate) use tally::Tally;
