//! What the search thinks of every move of a position, and of every move of a game.

mod analyst;
mod ending;
mod race;
mod review;
mod text;

pub(crate) use analyst::{Analyst, Choice};
pub(crate) use ending::Ending;
pub(crate) use review::Played;
pub(crate) use text::Beans;
