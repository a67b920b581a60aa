//! `gobeta completions`: a script that lets a shell complete the commands and their flags.

use std::io::{self, Write};
use std::process::ExitCode;

use clap_complete::Shell;

const AFTER_HELP: &str = "\
Examples:
  source <(gobeta completions bash)
  gobeta completions fish > ~/.config/fish/completions/gobeta.fish";

/// Print a script that completes gobeta's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct CompletionsArgs {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(args: &CompletionsArgs, mut command: clap::Command) -> anyhow::Result<ExitCode> {
    // Written straight to a closed pipe, the script would cause a panic.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "gobeta", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
