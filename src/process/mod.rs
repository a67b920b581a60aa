//! Another program as a child: its pipes, its limits and its end.

mod child;
mod command_line;
mod family;
mod journal;
mod limits;
#[cfg_attr(unix, path = "pipes_polled.rs")]
#[cfg_attr(not(unix), path = "pipes_threaded.rs")]
mod pipes;
mod script;
mod silence;
mod tail;
#[cfg(target_os = "linux")]
mod tree;
#[cfg_attr(target_os = "linux", path = "watchdog_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "watchdog_none.rs")]
mod watchdog;
mod words;

pub(crate) use child::Child;
pub(crate) use command_line::CommandLine;
pub(crate) use journal::Entry;
pub(crate) use limits::{Cores, Limits};
pub(crate) use script::{left_to_shell, script_words};
pub(crate) use silence::Silence;
pub(crate) use watchdog::usable_cores;
pub(crate) use words::{split, with_home};
