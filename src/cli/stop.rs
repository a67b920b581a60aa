//! `gobeta stop`: ends a running match without losing the games in progress.

use std::path::PathBuf;
use std::process::ExitCode;

use super::output::print;
use crate::referee::records::StopRequest;

/// Let a running match finish the games in progress, and wait until it has stopped
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta stop games")]
pub(super) struct StopArgs {
    /// The --out folder of the match
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(args: &StopArgs) -> anyhow::Result<ExitCode> {
    let was_running = StopRequest::make(&args.folder)?;
    if was_running {
        print("The match has stopped. Its own command resumes it.\n")?;
    } else {
        print("No match is running there.\n")?;
    }
    Ok(ExitCode::SUCCESS)
}
