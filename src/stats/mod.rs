//! From results to ratings: counts, Elo with its margins, and the sequential test.

mod elo;
mod sprt;
mod summary;
mod tally;

pub(crate) use sprt::{Model, Sprt, Verdict};
pub(crate) use summary::{Pairing, Row, Summary};
pub(crate) use tally::Tally;
