//! Trains the solver's guide from nothing, on its own guesses further down would-be proof trees.

mod model;
mod rounds;
mod walk;

pub(crate) use rounds::train_guide;
