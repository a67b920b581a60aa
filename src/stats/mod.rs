//! From results to ratings: counts, Elo with its margins, fitted ratings, ranks, and the sequential test.

mod bradley_terry;
mod cholesky;
mod elo;
mod evidence;
mod fit;
mod ranking;
mod sprt;
mod summary;
mod tally;

pub(crate) use fit::Unrated;
pub(crate) use ranking::TieBreak;
pub(crate) use sprt::Verdict;
pub use summary::Standing;
pub(crate) use summary::{Pairing, RankedBy, Summary};
pub(crate) use tally::Tally;
