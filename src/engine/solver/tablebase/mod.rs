//! Endgame tables: the exact margin of every position with some claims and few live beans.
//!
//! A table serves one set of claims and its mirror, and has a `Layer` for each count of live beans.

mod half;
mod layer;
mod layout;
mod store;
mod sweep;
#[cfg(test)]
mod tests;
mod transitions;

pub(crate) use layout::MAX_LIVE;
pub(crate) use store::Tablebase;
