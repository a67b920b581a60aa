//! Another program as a child: its pipes, its limits and its end.

mod child;
mod command_line;
mod family;
#[cfg_attr(unix, path = "pipes_polled.rs")]
#[cfg_attr(not(unix), path = "pipes_threaded.rs")]
mod pipes;
mod silence;
mod tail;

pub(crate) use child::Child;
pub(crate) use command_line::CommandLine;
pub(crate) use silence::Silence;
