//! A person against the engine, on a terminal or through pipes.

mod command;
mod farewell;
mod game;
mod input;
mod level;
mod picture;
mod session;

pub(crate) use farewell::Farewell;
pub(crate) use game::Game;
pub(crate) use input::Input;
pub(crate) use level::{Level, Opponent};
pub(crate) use session::Session;
