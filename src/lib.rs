//! An engine, a referee and a solver for Sulus Aidi (Awagaga), a three-row Ethiopian mancala.
//!
//! The product is the `gobeta` program. A [`Game`] is played under [`Rules`]. An [`Engine`]
//! chooses moves, a [`Solver`] proves values, and a [`Match`] referees other programs. A [`Stop`]
//! ends any of the three. The library installs no signal handler, never exits and never prints.

// Each module uses only those above it.
mod io;

mod rules;

mod eval;

mod solver;

mod search;

mod protocol;

mod engine;

mod process;

mod openings;

mod stats;

mod formats;

mod settings;

mod client;

mod records;

mod tournament;

mod arena;

mod check;

mod tune;

mod proof;

mod report;

mod analysis;

mod labels;

#[cfg(feature = "python")]
mod batch;

mod play;

mod starter;

mod contest;

#[cfg(feature = "train")]
mod train;

mod cli;

#[cfg(feature = "python")]
mod python;

#[cfg(any(test, fuzzing))]
pub mod fuzzing;

pub use arena::Match;
#[doc(hidden)]
pub use cli::main;
pub use io::Stop;
pub use proof::Answer;
pub use rules::{
    Game, Hole, IllegalMove, Landing, Lap, Leftovers, Move, NotationError, Outcome, Player,
    Position, Rules, Start, Turn,
};
pub use search::{Engine, Limits, Report};
pub use solver::Solver;
pub use tournament::Standing;
