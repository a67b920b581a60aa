//! `gobeta` with no command: the engine on standard input and output.

use std::io::{self, BufReader};
use std::process::ExitCode;

use crate::engine;

pub(super) fn run() -> anyhow::Result<ExitCode> {
    engine::exit_when_stdout_closes();
    engine::run(BufReader::new(io::stdin()), io::stdout())?;
    Ok(ExitCode::SUCCESS)
}
