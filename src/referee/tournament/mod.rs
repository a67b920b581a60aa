//! All that has happened in a match, and the one view of it that every output prints.
//!
//! A `Tournament` is built from a `Manifest`, the `Rulings` and the games. It alone owns the roster,
//! the rounds and the standings. It knows nothing of processes, and writes no file.

mod activity;
mod counting;
mod extent;
mod figures;
mod headline;
mod lineup;
mod notes;
mod outlook;
mod pairing;
mod ratings;
mod reading;
mod sentence;
mod standing;
mod state;
#[cfg(test)]
mod tests;
mod totals;
mod view;
mod viewing;

pub(crate) use figures::{UNKNOWN, lead, percent, rounded_elo};
pub(crate) use pairing::{Assignment, Upcoming};
pub(crate) use standing::Counts;
pub use standing::Standing;
pub(crate) use state::{Counted, Tournament};
pub(crate) use view::{Conclusion, Pairing, View};
pub(crate) use viewing::Judging;
