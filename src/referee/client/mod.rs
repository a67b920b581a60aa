//! The runner's end of UGI: one engine as a child process, asked for moves within deadlines.

mod clock;
mod failure;
mod lines;
mod options;
mod ugi;

pub(crate) use clock::Clocks;
pub(crate) use failure::{Deadline, Failure, Fault};
pub(crate) use options::{Options, Spin, check_shared_options};
pub(crate) use ugi::{Client, PlayedMove};
