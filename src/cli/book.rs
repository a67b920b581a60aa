//! `gobeta book`: makes the stored table of the standard race again.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::tools::train::{book, proved};

/// Search every outcome of the standard race, and print the table that OwnBook plays from
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gobeta book > race.book\n  gobeta book --lemmas race.lemmas > race.proved"
)]
pub(super) struct BookArgs {
    /// Nodes to search for each distinct outcome. One within a bean of level gets 16 times as many
    #[arg(long, default_value_t = 2_000_000)]
    nodes: u64,

    /// Search nothing, and print the bounds that these lemmas give each outcome. They are taken
    /// on trust: `solve --verify --lemmas` checks them
    #[arg(long, value_name = "FILE", conflicts_with = "nodes")]
    lemmas: Option<PathBuf>,
}

pub(super) fn run(args: &BookArgs) -> anyhow::Result<ExitCode> {
    let text = match &args.lemmas {
        Some(path) => proved(path)?,
        None => book(args.nodes)?,
    };
    write!(io::stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}
