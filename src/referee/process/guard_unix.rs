//! On Unix each child joins a process group of its own, led by a guard: a shell that waits on a pipe
//! from us. However we die, `kill -9` included, the pipe closes and the guard kills the group.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

/// A wrapper such as `timeout` leaves for a group of its own, so that one is named too.
const SCRIPT: &str = "trap '' HUP INT TERM; read id; read end; kill -s KILL -- ${id:+-$id $id} 0";

/// Dropping it kills the group.
pub(super) struct Guard {
    /// With no shell, the child leads the group.
    shell: Option<Child>,
}

impl Guard {
    /// Starts a guard, and puts `command` in its group.
    pub(super) fn prepare(command: &mut Command) -> io::Result<Guard> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).env_clear().process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let guard = Guard { shell: shell.spawn().ok() };
        // Group 0 is a new one, which the child leads.
        command.process_group(guard.leader().map_or(0, u32::cast_signed));
        Ok(guard)
    }

    /// The id of the group, unless the child leads it.
    pub(super) fn leader(&self) -> Option<u32> {
        self.shell.as_ref().map(Child::id)
    }

    /// Tells the guard's shell the child's id, so that it kills the child even if that leaves the
    /// group.
    pub(super) fn watch(&self, child: &Child) -> io::Result<()> {
        if let Some(shell) = &self.shell
            && let Some(mut pipe) = shell.stdin.as_ref()
        {
            // The child may have killed its whole group already.
            let _ = pipe.write_all(format!("{}\n", child.id()).as_bytes());
        }
        Ok(())
    }

    /// Sends SIGCONT to the guard's group. If the child is still `living`, any group that it leads
    /// gets one too.
    pub(super) fn wake(&self, living: Option<&Child>) {
        for leader in self.shell.iter().chain(living) {
            let _ = kill_process_group(Pid::from_child(leader), Signal::CONT);
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.shell {
            end(shell);
        }
    }
}

/// Kills a process, and the group that it leads if it does, and reaps it.
pub(super) fn end(process: &mut Child) {
    let _ = kill_process_group(Pid::from_child(process), Signal::KILL);
    let _ = process.kill();
    let _ = process.wait();
}
