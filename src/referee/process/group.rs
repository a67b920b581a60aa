//! Sees to it that a child, and whatever it starts, ends when we do.
//!
//! On Unix each child joins a process group of its own, led by a guard: a shell that waits on a pipe
//! from us. However we die, `kill -9` included, the pipe closes and the guard kills the group.
//! Elsewhere only the child itself is killed, when it is dropped.

use std::io::{self, Write};
use std::process::{self, Command, ExitStatus, Stdio};

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use super::command_line::CommandLine;
use super::isolation;
use super::launch::Launch;
use super::limits::{Excess, Limits};
use super::watchdog::Watchdog;

pub(super) struct ProcessGroup {
    pub(super) process: process::Child,
    /// Its id may now be another process's.
    is_reaped: bool,
    is_sandboxed: bool,
    guard: Option<Guard>,
    watchdog: Option<Watchdog>,
    scratch_copy: Option<TempDir>,
}

impl ProcessGroup {
    /// Its output and its standard error are pipes.
    pub(super) fn spawn(
        line: &CommandLine,
        limits: &Limits,
        input: Stdio,
    ) -> io::Result<ProcessGroup> {
        let mut launch = match limits.sandbox {
            Some(sandbox) => isolation::launch(sandbox, line, limits)?,
            None => Launch::without_sandbox(line, limits)?,
        };
        let command = &mut launch.command;
        command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
        let guard = Guard::lead(command);
        let leader = guard.as_ref().map(|guard| guard.0.id());
        Watchdog::prepare(command, leader, limits);
        let mut group = ProcessGroup {
            process: command.spawn().map_err(|error| line.explain(error))?,
            is_reaped: false,
            is_sandboxed: limits.sandbox.is_some(),
            guard,
            watchdog: None,
            scratch_copy: launch.scratch_copy.take(),
        };
        let id = group.process.id();
        if let Some(guard) = &group.guard {
            guard.watch(id);
        }
        let watchdog = Watchdog::start(id, leader.unwrap_or(id), limits, launch.copied_bytes);
        group.watchdog = watchdog.map_err(|error| line.explain(error))?;
        Ok(group)
    }

    pub(super) fn exit_status(&mut self) -> Option<ExitStatus> {
        let status = self.process.try_wait().ok()??;
        self.is_reaped = true;
        if self.is_sandboxed { Some(status_inside(status)) } else { Some(status) }
    }

    pub(super) fn excess(&self) -> Option<Excess> {
        self.watchdog.as_ref()?.excess()
    }

    pub(super) fn freeze(&self) {
        if let Some(watchdog) = &self.watchdog {
            watchdog.freeze();
        }
    }

    /// Lets all of it run, whoever stopped it.
    pub(super) fn wake(&self) {
        if let Some(watchdog) = &self.watchdog {
            watchdog.thaw();
        }
        if let Some(guard) = &self.guard {
            wake_group(&guard.0);
        }
        if !self.is_reaped {
            wake_group(&self.process);
        }
    }

    pub(super) fn kill(&mut self) {
        self.watchdog = None;
        if !self.is_reaped {
            end(&mut self.process);
            self.is_reaped = true;
        }
        self.guard = None;
        self.scratch_copy = None;
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}

/// How the program in a sandbox ended. Bubblewrap tells of a signal as a shell does.
fn status_inside(status: ExitStatus) -> ExitStatus {
    #[cfg(unix)]
    if let Some(code @ 129..160) = status.code() {
        return std::os::unix::process::ExitStatusExt::from_raw(code - 128);
    }
    status
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn wake_group(leader: &process::Child) {
    #[cfg(unix)]
    let _ = kill_process_group(Pid::from_child(leader), Signal::CONT);
}

/// Kills a process, and the group that it leads if it does, and reaps it.
fn end(process: &mut process::Child) {
    #[cfg(unix)]
    let _ = kill_process_group(Pid::from_child(process), Signal::KILL);
    let _ = process.kill();
    let _ = process.wait();
}

struct Guard(process::Child);

impl Guard {
    /// Starts a guard, and puts `command` in its group. With no shell, the child leads the group.
    #[cfg(unix)]
    fn lead(command: &mut Command) -> Option<Guard> {
        use std::os::unix::process::CommandExt;
        // A wrapper such as `timeout` leaves for a group of its own, so that one is named too.
        const SCRIPT: &str =
            "trap '' HUP INT TERM; read id; read end; kill -s KILL -- ${id:+-$id $id} 0";
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).env_clear().process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let guard = shell.spawn().ok();
        command.process_group(guard.as_ref().map_or(0, |guard| guard.id().cast_signed()));
        guard.map(Guard)
    }

    #[cfg(not(unix))]
    fn lead(_: &mut Command) -> Option<Guard> {
        None
    }

    fn watch(&self, child: u32) {
        if let Some(mut pipe) = self.0.stdin.as_ref() {
            let _ = pipe.write_all(format!("{child}\n").as_bytes());
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        end(&mut self.0);
    }
}
