//! A person against the engine, on a terminal or through pipes.

mod command;
mod external;
mod input;
mod opponent;
mod picture;
mod resume;
mod saved_game;
mod session;

pub(crate) use external::ExternalEngine;
pub(crate) use input::Input;
pub(crate) use opponent::{Difficulty, Opponent};
pub(crate) use resume::ResumeCommand;
pub(crate) use saved_game::SavedGame;
pub(crate) use session::PlaySession;
