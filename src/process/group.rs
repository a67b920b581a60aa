//! Sees to it that a child, and whatever it starts, ends when we do.
//!
//! On Unix each child joins a process group of its own, led by a guard: a shell that waits on a pipe
//! from us. However we die, `kill -9` included, the pipe closes and the guard kills the group.
//! Elsewhere only the child itself is killed, when it is dropped.

use std::io;
use std::process::{self, Command, ExitStatus};

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group};

use super::limits::{Excess, Limits};
use super::watchdog::Watchdog;

pub(super) struct ProcessGroup {
    pub(super) process: process::Child,
    /// Its id may now be another process's.
    reaped: bool,
    is_sandboxed: bool,
    guard: Option<Guard>,
    pub(super) watchdog: Option<Watchdog>,
}

impl ProcessGroup {
    pub(super) fn spawn(mut command: Command, limits: &Limits) -> io::Result<ProcessGroup> {
        let guard = Guard::lead(&mut command);
        let leader = guard.as_ref().map(|guard| guard.0.id());
        Watchdog::prepare(&mut command, leader, limits);
        let (process, is_sandboxed) = (command.spawn()?, limits.sandbox.is_some());
        let mut group =
            ProcessGroup { process, reaped: false, is_sandboxed, guard, watchdog: None };
        let id = group.process.id();
        group.guard.iter().for_each(|guard| guard.watch(id));
        group.watchdog = Watchdog::start(id, leader.unwrap_or(id), limits)?;
        Ok(group)
    }

    pub(super) fn exit_status(&mut self) -> Option<ExitStatus> {
        let status = self.process.try_wait().ok()??;
        self.reaped = true;
        // Bubblewrap tells of a signal as a shell does.
        match status.code().filter(|_| self.is_sandboxed) {
            #[cfg(unix)]
            Some(code @ 129..160) => {
                Some(std::os::unix::process::ExitStatusExt::from_raw(code - 128))
            }
            _ => Some(status),
        }
    }

    pub(super) fn excess(&self) -> Option<Excess> {
        self.watchdog.as_ref()?.excess()
    }

    /// Lets all of it run, whoever stopped it.
    pub(super) fn wake(&self) {
        self.watchdog.iter().for_each(Watchdog::thaw);
        #[cfg(unix)]
        for leader in
            self.guard.iter().map(|it| &it.0).chain((!self.reaped).then_some(&self.process))
        {
            let _ = kill_process_group(Pid::from_child(leader), Signal::CONT);
        }
    }

    pub(super) fn kill(&mut self) {
        self.watchdog = None;
        if !std::mem::replace(&mut self.reaped, true) {
            end(&mut self.process);
        }
        self.guard = None;
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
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
        use std::process::Stdio;
        // A wrapper such as `timeout` leaves for a group of its own, so that one is named too.
        const SCRIPT: &str =
            "trap '' HUP INT TERM; read id; read end; kill -s KILL -- ${id:+-$id $id} 0";
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).env_clear().process_group(0);
        let guard = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let id = guard.as_ref().ok().map(process::Child::id);
        command.process_group(id.map_or(0, u32::cast_signed));
        guard.ok().map(Guard)
    }

    #[cfg(not(unix))]
    fn lead(_: &mut Command) -> Option<Guard> {
        None
    }

    fn watch(&self, child: u32) {
        use std::io::Write;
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
