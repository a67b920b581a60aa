//! `gobeta starter`: writes a bot to start from.

use std::path::PathBuf;
use std::process::ExitCode;

use super::output::print;
use crate::io::sanitise;
use crate::referee::languages::Language;
use crate::tools::starter::write_starter;

/// Write a bot that plays at once, for you to improve
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta starter python mybot --ci")]
pub(super) struct StarterArgs {
    /// The bot needs nothing beyond this language
    #[arg(ignore_case = true)]
    language: Language,

    /// The folder to write it in. No file there is replaced
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Also write ci.sh, which tests each change against the last commit, and a GitHub workflow for it
    #[arg(long)]
    ci: bool,
}

pub(super) fn run(args: &StarterArgs) -> anyhow::Result<ExitCode> {
    let readme = write_starter(args.language, &args.folder, args.ci)?;
    print(&format!("Wrote a bot in {}.\n\n{readme}", sanitise(args.folder.display())))?;
    Ok(ExitCode::SUCCESS)
}
