//! Trains the solver's guide, on its own guesses further down would-be proof trees.

mod example;
mod rounds;
mod start;
mod walk;

pub(crate) use rounds::train_guide;
