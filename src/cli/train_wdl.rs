//! `gobeta train-wdl`: fits the chances of winning to the games of a match.

use std::path::PathBuf;
use std::process::ExitCode;

use super::output::print;
use crate::referee::records::Archive;
use crate::tools::train::fit_wdl;

/// Fit the model behind ShowWDL to a match's scores and results, and check the built-in one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta train-wdl games")]
pub(super) struct TrainWdlArgs {
    /// The --out folders of one match
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
}

pub(super) fn run(args: &TrainWdlArgs) -> anyhow::Result<ExitCode> {
    print(&fit_wdl(&Archive::open(&args.folders)?)?)?;
    Ok(ExitCode::SUCCESS)
}
