//! Sees to it that a child, and whatever it starts, ends when we do.
//!
//! On Unix each child joins a process group of its own, led by a guard: a shell that waits on a pipe
//! from us. However we die, `kill -9` included, the pipe closes and the guard kills the group.
//! Elsewhere only the child itself is killed, when it is dropped.

use std::io;
use std::process::{self, Command, ExitStatus};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::io::{Stop, stop_on_signals};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// The children and guards that are not yet reaped, so that their ids are still theirs.
static LIVING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn living() -> MutexGuard<'static, Vec<u32>> {
    LIVING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on Ctrl-C, SIGTERM and SIGHUP kill every child and leave us running, to end tidily.
///
/// Whoever then sees a child die must ask `is_interrupted` before blaming it.
pub(crate) fn interrupt_on_signals() {
    stop_on_signals(Stop::default(), || {
        INTERRUPTED.store(true, SeqCst);
        living().iter().copied().for_each(kill);
    });
}

pub(crate) fn is_interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

pub(super) struct Family {
    process: process::Child,
    guard: Option<Guard>,
}

impl Family {
    pub(super) fn spawn(mut command: Command) -> io::Result<Family> {
        let guard = Guard::lead(&mut command);
        let family = Family { process: command.spawn()?, guard };
        living().push(family.process.id());
        if let Some(guard) = &family.guard {
            guard.watch(family.process.id());
        }
        if is_interrupted() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(family) }
    }

    pub(super) fn process(&mut self) -> &mut process::Child {
        &mut self.process
    }

    pub(super) fn exit_status(&mut self) -> Option<ExitStatus> {
        let mut living = living();
        let status = self.process.try_wait().ok()??;
        living.retain(|&id| id != self.process.id());
        Some(status)
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        end(&mut self.process);
    }
}

/// Kills a process with its group, and reaps it.
fn end(process: &mut process::Child) {
    let mut living = living();
    if let Some(place) = living.iter().position(|&id| id == process.id()) {
        kill(living.swap_remove(place));
    }
    drop(living);
    let _ = process.kill();
    let _ = process.wait();
}

/// Kills a process, and the group that it leads if it does.
#[cfg(unix)]
fn kill(id: u32) {
    use rustix::process::{Pid, Signal, kill_process, kill_process_group};
    if let Some(id) = i32::try_from(id).ok().and_then(Pid::from_raw) {
        let _ = kill_process_group(id, Signal::KILL);
        let _ = kill_process(id, Signal::KILL);
    }
}

/// The console gives Ctrl-C to the children too.
#[cfg(not(unix))]
fn kill(_: u32) {}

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
        living().extend(id);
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
