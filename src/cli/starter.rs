//! `gobeta starter`: writes a bot to start from.

use std::path::PathBuf;
use std::process::ExitCode;

use super::output::print;
use crate::io::sanitise;
use crate::starter::{Language, write_starter};

/// Write a bot that plays at once, for you to improve
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta starter python mybot")]
pub(super) struct Args {
    /// The bot needs nothing beyond this language
    #[arg(ignore_case = true)]
    language: Language,

    /// The folder to write it in. No file there is replaced
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let readme = write_starter(args.language, &args.folder)?;
    print(&format!("Wrote a bot in {}.\n\n{readme}", sanitise(args.folder.display())))?;
    Ok(ExitCode::SUCCESS)
}
