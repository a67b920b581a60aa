//! Sees to it that a child, and whatever it starts, ends when we do.
//!
//! On Unix each child joins a process group of its own, led by a guard: a shell that waits on a pipe
//! from us. However we die, `kill -9` included, the pipe closes and the guard kills the group.
//! Elsewhere only the child itself is killed, when it is dropped.

use std::io;
use std::process::{self, Command, ExitStatus};

pub(super) struct Family {
    process: process::Child,
    /// Its id may now be another process's.
    reaped: bool,
    guard: Option<Guard>,
}

impl Family {
    pub(super) fn spawn(mut command: Command) -> io::Result<Family> {
        let guard = Guard::lead(&mut command);
        let family = Family { process: command.spawn()?, reaped: false, guard };
        if let Some(guard) = &family.guard {
            guard.watch(family.process.id());
        }
        Ok(family)
    }

    pub(super) fn process(&mut self) -> &mut process::Child {
        &mut self.process
    }

    pub(super) fn exit_status(&mut self) -> Option<ExitStatus> {
        let status = self.process.try_wait().ok()??;
        self.reaped = true;
        Some(status)
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        if !self.reaped {
            end(&mut self.process);
        }
    }
}

/// Kills a process, and the group that it leads if it does, and reaps it.
fn end(process: &mut process::Child) {
    #[cfg(unix)]
    if let Some(id) = i32::try_from(process.id()).ok().and_then(rustix::process::Pid::from_raw) {
        let _ = rustix::process::kill_process_group(id, rustix::process::Signal::KILL);
    }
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
