//! The line protocol, for both ends of the pipe: typed messages, their parsers and their printers.

mod command;
mod command_parser;
mod diagram;
mod lines;
mod reply;
#[allow(dead_code)]
mod reply_parser;
mod setting;
#[allow(dead_code)]
mod text_file;
mod words;

pub(crate) use command::{Command, Go, MoveList, Origin, Query};
pub(crate) use command_parser::{BadCommand, Verb, parse_command};
pub(crate) use diagram::diagram;
#[cfg(any(test, fuzzing))]
pub(crate) use lines::Line;
pub(crate) use lines::LineReader;
pub(crate) use reply::{Info, Reply};
#[allow(unused_imports)]
pub(crate) use reply_parser::{BadReply, parse_reply};
pub(crate) use setting::Settings;
#[allow(unused_imports)]
pub(crate) use text_file::read_text;
