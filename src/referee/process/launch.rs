//! A command that is ready to be started, with what must last as long as it runs.

use std::path::Path;
use std::process::Command;
use std::sync::MutexGuard;
use std::{fs, io};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::command_line::CommandLine;
use super::heap;
use super::limits::ProcessLimits;
use crate::io::with_advice;

pub(super) struct Launch {
    pub(super) command: Command,
    /// The copy of its folder that it runs in, if it has no sandbox.
    pub(super) scratch_copy: Option<TempDir>,
    /// The bytes that its sandbox starts with in its folder.
    pub(super) copied_bytes: u64,
    /// Keeps other sandboxes from being prepared until this one has started.
    pub(super) _turn: Option<MutexGuard<'static, ()>>,
}

impl Launch {
    /// Prepares a program to run as our own user, in a scratch copy of its folder if the limits ask
    /// for one.
    pub(super) fn without_sandbox(
        line: &CommandLine,
        limits: &ProcessLimits,
    ) -> io::Result<Launch> {
        let mut line = line.clone();
        let mut scratch_copy = None;
        if let Some(dir) = &line.dir
            && limits.scratch_copy
        {
            // An error should name the real folder.
            line.runnable()?;
            let copy = private_folder()?;
            copy_folder(dir, copy.path()).map_err(|error| {
                io::Error::other(format!("cannot copy {}: {}", dir.display(), with_advice(&error)))
            })?;
            line.dir = Some(copy.path().to_owned());
            scratch_copy = Some(copy);
        }
        let mut command = line.to_command()?;
        command.envs(heap::variables(&line, limits));
        Ok(Launch { command, scratch_copy, copied_bytes: 0, _turn: None })
    }
}

fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("gobeta-").tempdir()
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    for item in WalkDir::new(from).min_depth(1) {
        let item = item?;
        let inside = item.path().strip_prefix(from).map_err(io::Error::other)?;
        let copy = to.join(inside);
        if item.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else if item.file_type().is_symlink() {
            copy_link(item.path(), &copy)?;
        } else if item.file_type().is_file() {
            fs::copy(item.path(), copy)?;
        }
    }
    Ok(())
}

/// Makes a link with the same target.
#[cfg(unix)]
fn copy_link(link: &Path, copy: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(fs::read_link(link)?, copy)
}

/// Copies the file that a link leads to, since making a link takes a privilege on Windows.
#[cfg(not(unix))]
fn copy_link(link: &Path, copy: &Path) -> io::Result<()> {
    fs::copy(link, copy)?;
    Ok(())
}
