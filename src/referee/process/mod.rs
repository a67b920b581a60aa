//! Another program as a child: its pipes, its limits and its end.

mod child;
mod command_line;
mod group;
#[cfg_attr(unix, path = "guard_unix.rs")]
#[cfg_attr(windows, path = "guard_windows.rs")]
mod guard;
mod heap;
#[cfg_attr(
    not(all(target_os = "linux", target_pointer_width = "64", target_endian = "little")),
    path = "isolation_none.rs"
)]
mod isolation;
mod job;
mod launch;
mod limits;
#[cfg(target_os = "linux")]
mod memory;
mod pipe_error;
#[cfg_attr(unix, path = "pipes_polled.rs")]
#[cfg_attr(not(unix), path = "pipes_threaded.rs")]
mod pipes;
mod programs;
mod sandbox;
#[cfg(target_os = "linux")]
mod sandbox_usage;
#[cfg(unix)]
mod split_posix;
#[cfg(any(windows, test))]
mod split_windows;
mod stderr;
mod traffic;
#[cfg(target_os = "linux")]
mod tree;
#[cfg_attr(target_os = "linux", path = "watchdog_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "watchdog_none.rs")]
mod watchdog;
mod words;

pub(crate) use child::ChildProcess;
pub(crate) use command_line::CommandLine;
pub(crate) use heap::heap_size;
pub(crate) use job::Job;
pub(crate) use limits::{Cores, Excess, ProcessLimits};
pub(crate) use pipe_error::PipeError;
pub(crate) use programs::{find_installed, local_name};
pub(crate) use sandbox::Sandbox;
#[cfg(unix)]
pub(crate) use split_posix::split;
#[cfg(windows)]
pub(crate) use split_windows::split;
pub(crate) use traffic::LogLine;
pub(crate) use watchdog::usable_cores;
pub(crate) use words::with_home;
