//! `gobeta` with no command: the engine on standard input and output.

use crate::engine;
use std::io::{self, BufReader, IsTerminal, Write};
use std::process::ExitCode;

const HINT: &str =
    "This is a UGI engine: type 'help' for its commands, or run 'gobeta play' for a game.";

pub(super) fn run() -> anyhow::Result<ExitCode> {
    if io::stdin().is_terminal() {
        let _ = writeln!(io::stderr(), "{HINT}");
    }
    engine::exit_when_stdout_closes();
    engine::run(BufReader::new(io::stdin()), io::stdout())?;
    Ok(ExitCode::SUCCESS)
}
