//! `gobeta book`: makes the stored table of the standard race again.

use std::io::{self, Write};
use std::process::ExitCode;

/// Search every outcome of the standard race, and print the table that OwnBook plays from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta book > race.book")]
pub(super) struct Args {
    /// Nodes to search for each distinct outcome. One within a bean of level gets 16 times as many
    #[arg(long, default_value_t = 4_000_000)]
    nodes: u64,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    write!(io::stdout(), "{}", crate::train::book(args.nodes)?)?;
    Ok(ExitCode::SUCCESS)
}
