//! The nodes on the search's path, and those that it has lately put aside.

mod open_move;
mod shelf;
mod start;
mod state;

pub(super) use open_move::OpenMove;
pub(super) use shelf::Shelf;
pub(super) use state::Frame;
