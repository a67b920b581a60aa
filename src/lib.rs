//! An engine, a referee and a solver for Sulus Aidi (Awagaga), a three-row Ethiopian mancala.
//!
//! The product is the `gobeta` program. The library offers only the rules: start at [`Position`].

// Each module uses only those above it.
mod atomic;
mod plain;

mod rules;

mod search;

mod protocol;

mod engine;

mod arena;

mod check;

mod solve;

mod page;

mod analysis;

mod play;

#[cfg(feature = "train")]
mod train;

mod cli;

#[cfg(any(test, fuzzing))]
pub mod fuzzing;

#[doc(hidden)]
pub use cli::main;
pub use rules::{
    Hole, IllegalMove, Leftovers, Move, NotationError, Outcome, Player, Position, Start, Turn,
};
