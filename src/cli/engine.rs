//! `gobeta` with no command: the engine on standard input and output.

use std::io::{self, BufReader, IsTerminal};
use std::process::ExitCode;

use super::output::note;
use crate::engine::command_loop;

const HINT: &str =
    "This is a UGI engine: type 'help' for its commands, or run 'gobeta play' for a game.";

pub(super) fn run() -> anyhow::Result<ExitCode> {
    if io::stdin().is_terminal() {
        note(HINT);
    }
    exit_when_stdout_closes();
    command_loop::run(BufReader::new(io::stdin()), io::stdout())?;
    Ok(ExitCode::SUCCESS)
}

/// Ends the process when nobody reads standard output any more.
///
/// A failed write shows that too, but a deep search or an idle engine may not write for hours.
#[cfg(unix)]
fn exit_when_stdout_closes() {
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::fs::{FileType, fstat};

    let watch = || {
        let stdout = io::stdout();
        // Linux reports an error or a hang-up unasked. macOS watches only for what is asked, cannot
        // poll a terminal, and takes a socket that is closed one way for a hang-up.
        let is_pipe =
            fstat(&stdout).is_ok_and(|stat| FileType::from_raw_mode(stat.st_mode).is_fifo());
        let asked = if is_pipe { PollFlags::HUP } else { PollFlags::empty() };
        let mut watched = [PollFd::new(&stdout, asked)];
        while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
        if watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP) {
            log::info!("standard output was closed");
            std::process::exit(0);
        }
    };
    if let Err(error) = std::thread::Builder::new().name("watch".into()).spawn(watch) {
        log::warn!("cannot watch standard output: {error}");
    }
}

/// Elsewhere the next write finds it out.
#[cfg(not(unix))]
fn exit_when_stdout_closes() {}
