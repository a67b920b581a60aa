//! The line protocol, for both ends of the pipe: typed messages, their parsers and their printers.

mod command;
mod command_parser;
mod diagram;
mod lines;
mod reply;
mod setting;
mod words;

pub(crate) use command::{Command, Go, MoveList, Origin, Query};
pub(crate) use command_parser::{BadCommand, Verb, parse_command};
pub(crate) use diagram::diagram;
#[cfg(any(test, fuzzing))]
pub(crate) use lines::Line;
pub(crate) use lines::LineReader;
pub(crate) use reply::{Info, Reply};
pub(crate) use setting::Settings;
