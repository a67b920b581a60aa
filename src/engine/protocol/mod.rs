//! The line protocol, for both ends of the pipe: typed messages, their parsers and their printers.

mod command;
mod command_parser;
mod diagram;
mod reply;
mod reply_parser;
mod setting;
mod words;

pub(crate) use command::{Command, Go, MoveList, Origin, Query};
pub(crate) use command_parser::{BadCommand, Verb, parse_command};
pub(crate) use diagram::{ROWS, diagram};
pub(crate) use reply::{Info, Reply};
pub(crate) use reply_parser::{BadReply, is_error, parse_reply};
#[cfg(feature = "python")]
pub(crate) use setting::HASH;
pub(crate) use setting::{EngineOptions, option_key, variant_options};
