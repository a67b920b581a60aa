//! From results to ratings: counts, Elo with its margins, and the sequential test.

mod elo;
mod sprt;
mod summary;
mod tally;

pub(crate) use sprt::Verdict;
pub use summary::Standing;
pub(crate) use summary::{Pairing, Summary};
pub(crate) use tally::Tally;
