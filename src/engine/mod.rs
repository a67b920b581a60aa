//! What plays and solves the game: the net, the search, the solver, and the protocol with its loop.

// Each module uses only those above it.
pub(crate) mod eval;

pub(crate) mod solver;

pub(crate) mod search;

pub(crate) mod proof;

pub(crate) mod protocol;

pub(crate) mod command_loop;
