//! What the search thinks of every move of a position, of a game and of a match.

mod analyst;
mod beans;
mod clock;
mod ending;
mod losses;
mod match_review;
mod mistake;
mod page;
mod race;
mod review;
mod reviewed;
mod text;

pub(crate) use analyst::{Analyst, RatedMove};
pub(crate) use beans::Beans;
pub(crate) use ending::Ending;
pub(crate) use review::Played;
pub(crate) use reviewed::Reviewer;
