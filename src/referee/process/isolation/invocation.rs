//! Bubblewrap's command as it is put together: its arguments, and the open files that they name.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::fs::{MemfdFlags, memfd_create};

use super::inheritance::{ResourceLimits, disinherit};
use super::unprivileged::{Staging, is_public};

pub(super) struct Invocation {
    arguments: Vec<OsString>,
    passed: Vec<OwnedFd>,
    stage: Option<Staging>,
}

/// Whether a file that is copied into the sandbox can be run there.
pub(super) enum CopyRights {
    Plain,
    Executable,
}

impl Invocation {
    pub(super) fn new() -> Invocation {
        Invocation { arguments: Vec::new(), passed: Vec::new(), stage: Staging::if_root() }
    }

    pub(super) fn add(&mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        for word in words {
            self.arguments.push(word.as_ref().to_owned());
        }
    }

    /// Shows our `source` at `place`, read-only.
    pub(super) fn mount(&mut self, source: &Path, place: &Path) -> io::Result<()> {
        let source = self.reachable(source)?;
        self.add([Path::new("--ro-bind"), &source, place]);
        Ok(())
    }

    pub(super) fn link(&mut self, target: &Path, place: &Path) {
        self.add([Path::new("--symlink"), target, place]);
    }

    pub(super) fn folder(&mut self, place: &Path) {
        self.add([Path::new("--dir"), place]);
    }

    /// Puts a copy of `file` at `place`.
    pub(super) fn copy(&mut self, file: File, rights: CopyRights, place: &Path) {
        let mode = match rights {
            CopyRights::Executable => "0755",
            CopyRights::Plain => "0644",
        };
        let number = self.pass(file);
        self.add(["--perms", mode, "--file", &number]);
        self.add([place]);
    }

    /// Puts a file with this text at `place` in the sandbox.
    pub(super) fn write(&mut self, text: &str, place: &Path) -> io::Result<()> {
        self.copy(in_memory(text.as_bytes())?, CopyRights::Plain, place);
        Ok(())
    }

    pub(super) fn set_variable(&mut self, name: &str, value: &OsStr) {
        self.add([OsStr::new("--setenv"), OsStr::new(name), value]);
    }

    pub(super) fn add_filter(&mut self, filter: &[u8]) -> io::Result<()> {
        let number = self.pass(in_memory(filter)?);
        self.add(["--add-seccomp-fd", &number]);
        Ok(())
    }

    /// The command that runs bubblewrap's `program` with all this, and with nothing else of ours.
    pub(super) fn finish(mut self, program: &Path, limits: ResourceLimits) -> io::Result<Command> {
        let mut command = Command::new(self.reachable(program)?);
        // Bubblewrap's own variables can be read from inside.
        command.args(self.arguments).env_clear().current_dir("/");
        let set_up = move || {
            disinherit(&limits, &self.passed)?;
            match &self.stage {
                Some(stage) => stage.enter(),
                None => Ok(()),
            }
        };
        // SAFETY: between fork and exec this only makes system calls, and neither allocates nor locks.
        unsafe { command.pre_exec(set_up) };
        Ok(command)
    }

    /// The path by which bubblewrap can reach one of ours.
    fn reachable(&mut self, path: &Path) -> io::Result<PathBuf> {
        let Some(stage) = &mut self.stage else { return Ok(path.to_owned()) };
        let real = path.canonicalize()?;
        if is_public(&real) { Ok(real) } else { stage.add(&real) }
    }

    /// Keeps a file open for bubblewrap to inherit, and returns its descriptor's number as an
    /// argument. Bubblewrap closes each that it reads.
    fn pass(&mut self, file: File) -> String {
        let number = file.as_raw_fd().to_string();
        self.passed.push(file.into());
        number
    }
}

/// A file with these bytes that exists only in memory, ready to be read from its start.
fn in_memory(bytes: &[u8]) -> io::Result<File> {
    let mut file = File::from(memfd_create(c"gobeta", MemfdFlags::CLOEXEC)?);
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}
