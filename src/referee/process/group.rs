//! Sees to it that a child, and whatever it starts, ends when we do.

use std::io;
use std::process::{self, ExitStatus, Stdio};

use tempfile::TempDir;

use super::command_line::CommandLine;
use super::guard::{Guard, end};
use super::isolation;
use super::launch::Launch;
use super::limits::{Excess, ProcessLimits};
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
    /// Starts a program under a guard and a watchdog. Its output and its standard error are pipes.
    pub(super) fn spawn(
        line: &CommandLine,
        limits: &ProcessLimits,
        input: Stdio,
    ) -> io::Result<ProcessGroup> {
        let mut launch = match limits.sandbox {
            Some(sandbox) => isolation::launch(sandbox, line, limits)?,
            None => Launch::without_sandbox(line, limits)?,
        };
        let command = &mut launch.command;
        command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
        let guard = Guard::prepare(command).map_err(|error| line.explain(error))?;
        let leader = guard.leader();
        Watchdog::prepare(command, leader, limits);
        let mut group = ProcessGroup {
            process: command.spawn().map_err(|error| line.explain(error))?,
            is_reaped: false,
            is_sandboxed: limits.sandbox.is_some(),
            guard: Some(guard),
            watchdog: None,
            scratch_copy: launch.scratch_copy.take(),
        };
        let id = group.process.id();
        if let Some(guard) = &group.guard {
            guard.watch(&group.process).map_err(|error| line.explain(error))?;
        }
        let watchdog = Watchdog::start(id, leader.unwrap_or(id), limits, launch.copied_bytes);
        group.watchdog = watchdog.map_err(|error| line.explain(error))?;
        Ok(group)
    }

    /// How the program ended, or `None` if it still runs.
    pub(super) fn exit_status(&mut self) -> Option<ExitStatus> {
        let Ok(Some(status)) = self.process.try_wait() else { return None };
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
            let living = if self.is_reaped { None } else { Some(&self.process) };
            guard.wake(living);
        }
    }

    /// Kills the program and all that it started. The watchdog and the guard kill as they are dropped.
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

/// How the program in a sandbox ended. Bubblewrap exits with 128 plus a signal, as a shell does.
fn status_inside(status: ExitStatus) -> ExitStatus {
    #[cfg(unix)]
    if let Some(code @ 129..160) = status.code() {
        return std::os::unix::process::ExitStatusExt::from_raw(code - 128);
    }
    status
}
