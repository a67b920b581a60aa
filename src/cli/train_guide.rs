//! `gobeta train-guide`: makes the solver's guide again.

use std::path::PathBuf;
use std::process::ExitCode;

use indicatif::ProgressBar;

use super::output::GUIDE;
use crate::tools::train::train_guide;

/// Train the net that steers the solver
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta train-guide --out src/engine/solver/guide.net")]
pub(super) struct TrainGuideArgs {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Rounds of 131,072 positions
    #[arg(long, value_name = "N", default_value_t = 7000, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,

    /// Decides the positions and the first weights
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub(super) fn run(args: &TrainGuideArgs) -> anyhow::Result<ExitCode> {
    GUIDE.check(&args.out)?;
    let bar = ProgressBar::new(args.rounds.into());
    let file = train_guide(args.rounds, args.seed, &mut |error| {
        log::info!("round {}: error {error:.4}", bar.position());
        bar.inc(1);
    });
    bar.finish_and_clear();
    GUIDE.write(&args.out, |out| out.write_all(&file))?;
    Ok(ExitCode::SUCCESS)
}
