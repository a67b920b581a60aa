//! From results to ratings: counts, Elo with its margins, fitted ratings, ranks, and the sequential test.

mod bradley_terry;
mod clusters;
mod elo;
mod evidence;
mod fit;
mod missing;
mod no_result;
mod ranking;
mod sample;
#[cfg(test)]
mod simulation;
mod sprt;
mod summary;
mod tally;

pub(crate) use evidence::Withheld;
pub(crate) use fit::Unrated;
pub(crate) use ranking::TieBreak;
pub(crate) use sprt::Verdict;
pub use summary::Standing;
pub(crate) use summary::{Pairing, RankedBy, Summary};
pub(crate) use tally::Tally;
