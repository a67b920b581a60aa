//! From results to figures: counts, Elo with its margins, fitted ratings, and the sequential test.
//!
//! Engines are numbers here. Nothing in this folder knows of names, formats or files.

mod belief;
mod bradley_terry;
mod cholesky;
mod clusters;
mod elo;
mod evidence;
mod fit;
mod groups;
mod hypotheses;
mod information;
mod margins;
mod results;
mod sample;
#[cfg(test)]
mod simulation;
mod sprt;
mod tally;
mod yardstick;

pub(crate) use belief::Belief;
pub(crate) use bradley_terry::FixedElo;
pub(crate) use elo::Rating;
pub(crate) use evidence::{Evidence, Withheld};
pub(crate) use fit::{Fit, FitRequest, Fitted, Unrated};
pub(crate) use groups::Groups;
pub(crate) use hypotheses::{EloScale, Sprt};
pub(crate) use results::Results;
pub(crate) use sample::Observation;
pub(crate) use sprt::Hypothesis;
pub(crate) use tally::{GameResult, Tally};
