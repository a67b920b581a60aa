//! `gobeta train`: makes the net again.

use std::process::ExitCode;

use crate::tools::train::{TrainingSettings, train};

/// Train the net from nothing by self-play. Run it again to resume
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta train --out target/training --threads 2")]
pub(super) struct TrainArgs {
    #[command(flatten)]
    settings: TrainingSettings,
}

pub(super) fn run(args: &TrainArgs) -> anyhow::Result<ExitCode> {
    train(&args.settings)?;
    Ok(ExitCode::SUCCESS)
}
