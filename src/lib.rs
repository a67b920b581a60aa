//! An engine, a referee and a solver for Sulus Aidi (Awagaga), a three-row Ethiopian mancala.
//!
//! The product is the `gobeta` program. A [`Game`] is played under [`Rules`]. An [`Engine`]
//! chooses moves, a [`Solver`] proves values, and a [`Match`] referees other programs. A [`Stop`]
//! ends any of the three. The library installs no signal handler, never exits and never prints.
//!
//! With `default-features = false` it has the rules, the engine and the solver, and no `Match`.

// The lower wings hold things that only the upper ones use.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module uses only those above it.
mod io;

mod game;

mod engine;

#[cfg(feature = "referee")]
mod referee;

#[cfg(feature = "tools")]
mod tools;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "python")]
mod python;

#[cfg(all(feature = "tools", any(test, fuzzing)))]
pub mod fuzzing;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use engine::proof::Answer;
pub use engine::search::{Engine, Limits, Report};
pub use engine::solver::Solver;
pub use game::{
    Game, Hole, IllegalMove, Landing, Lap, Leftovers, Move, NotationError, Outcome, Player,
    Position, Rules, Start, Turn,
};
pub use io::Stop;
#[cfg(feature = "referee")]
pub use referee::{arena::Match, tournament::Standing};
