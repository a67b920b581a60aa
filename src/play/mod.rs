//! A person against the engine, on a terminal or through pipes.

mod command;
mod farewell;
mod input;
mod level;
mod picture;
mod rival;
mod session;
mod sitting;

pub(crate) use farewell::Farewell;
pub(crate) use input::Input;
pub(crate) use level::{Level, Opponent};
pub(crate) use rival::Rival;
pub(crate) use session::Session;
pub(crate) use sitting::Sitting;
