//! Exact values. Every margin here is the margin still to come for a node's mover, in beans.

mod api;
mod bounds;
mod fact;
mod final_margin;
mod frame;
mod goal;
pub(crate) mod guide;
mod hints;
mod key;
mod line;
mod numbers;
mod policy;
mod proof;
mod prover;
mod saved;
mod table;
mod tablebase;
mod tables;
#[cfg(test)]
mod tests;
mod toll;

pub use api::Solver;
pub(crate) use bounds::Bounds;
pub(crate) use goal::Goal;
pub(crate) use numbers::ProofNumbers;
#[cfg(feature = "train")]
pub(crate) use policy::MoveTraits;
pub(crate) use proof::Proof;
pub(crate) use saved::Saved;
pub(crate) use tablebase::{MAX_LIVE, Tablebase};
pub(crate) use toll::{MAX_STRETCH, toll};
