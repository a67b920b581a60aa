//! `gobeta train`: makes the nets again.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::openings::Openings;
use crate::rules::{Position, Rules, Start};
use crate::settings::RulesFlags;
use crate::train::{Excluded, GENERATIONS, Run, adaptation, refinement};

/// Train the nets from nothing by self-play. Run it again to resume
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta train --out target/training --threads 2")]
pub(super) struct Args {
    /// The folder for the games, and for uncounted.net and owner.net, or passing.net
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Threads for self-play. The nets do not depend on it
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,

    /// Decides the games and the first weights
    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// Play this many times the usual number of positions, from 0.0001 to 20
    #[arg(long, default_value_t = 1.0)]
    scale: f64,

    /// Start from this net, and make only the one for the rules that the flags give
    #[arg(long, value_name = "NET")]
    from: Option<PathBuf>,

    /// With --from: train at length, with its own weights for each phase of the game
    #[arg(long, requires = "from")]
    refine: bool,

    /// Keep the openings of this file out of the games, for a fair test afterwards
    #[arg(long, value_name = "FILE")]
    exclude: Option<PathBuf>,

    /// Where the moves in that file begin: simultaneous or alternating
    #[arg(long, requires = "exclude")]
    start: Option<Start>,

    #[command(flatten)]
    rules: RulesFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let Args { out, threads, seed, scale, from, refine, exclude, start, rules } = args;
    anyhow::ensure!(
        from.is_some() || rules.rules() == Rules::default(),
        "a net for other rules starts from one for these; give --from NET"
    );
    let generations = &match from {
        None => GENERATIONS.to_vec(),
        Some(_) if *refine => refinement(rules.rules(), *scale),
        Some(_) => adaptation(rules.rules()).to_vec(),
    };
    anyhow::ensure!(
        (0.0001..=20.0).contains(scale),
        "--scale must be from 0.0001 to 20, not {scale}"
    );
    let excluded = match exclude {
        Some(path) => Excluded::new(
            Openings::read(path, rules.rules(), start.unwrap_or_default())?.positions(),
        ),
        None => Excluded::default(),
    };
    anyhow::ensure!(
        !excluded.contains(&Position::start(Start::default())),
        "--exclude has an opening on the first board, which would keep out nearly every game; take it out"
    );
    Run {
        dir: out,
        seed: *seed,
        threads: (*threads).into(),
        scale: *scale,
        generations,
        from: from.as_deref(),
        refine: *refine,
        excluded,
    }
    .train()?;
    Ok(ExitCode::SUCCESS)
}
