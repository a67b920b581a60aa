//! The sandbox rests on Linux's namespaces and seccomp. On other systems it is refused.

use std::io;
use std::path::{Path, PathBuf};

use super::command_line::CommandLine;
use super::launch::Launch;
use super::limits::ProcessLimits;
use super::sandbox::Sandbox;

impl Sandbox {
    pub(crate) fn check() -> anyhow::Result<()> {
        anyhow::bail!("the sandbox does not work here. It needs 64-bit Linux")
    }

    pub(crate) fn exposed<'a>(_: &CommandLine, _: &'a [PathBuf]) -> Option<(&'a Path, PathBuf)> {
        None
    }
}

pub(super) fn launch(_: Sandbox, _: &CommandLine, _: &ProcessLimits) -> io::Result<Launch> {
    Err(io::ErrorKind::Unsupported.into())
}
