//! `gobeta report`: the standings and statistics of a match, or of its shards together.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use super::output::{PGN, POSITIONS, write_pgn};
use super::results::ResultFlags;
use super::verdict::{EXIT_FORFEIT, exit_code};
use crate::records::Archive;
use crate::report::{Stage, write_positions};
use crate::settings::Scoring;
use crate::stats::{Summary, Tally};

/// Print the standings and statistics of a match, merging its shards
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gobeta report games\n  gobeta report games --html report.html\n  gobeta report shards/* --json"
)]
pub(super) struct Args {
    /// The --out folders of one match, or files of its games
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Also write all the games to one PGN file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,

    /// Also write each position as CSV, with its move, its score and the game's result
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,

    /// Exit as `gobeta match` does: 1 for H0, 2 for no result, 3 if undecided or games are missing
    #[arg(long)]
    verdict: bool,

    /// Merge shards even if they were played with different builds of an engine
    #[arg(long)]
    same_engines: bool,

    #[command(flatten)]
    results: ResultFlags,

    #[command(flatten)]
    scoring: Scoring,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.pgn.iter().try_for_each(|path| PGN.check(path))?;
    args.positions.iter().try_for_each(|path| POSITIONS.check(path))?;
    args.results.check(None)?;
    let archive = Archive::open(&args.folders)?;
    if !args.same_engines {
        archive.check_same_engines()?;
    }
    let mut recorded = None;
    let tally = Tally::read(&archive, |game, _| {
        recorded = game.sprt;
        Ok(())
    })?;
    let sprt = args.scoring.test(archive.plan.as_ref().map_or(recorded, |plan| plan.sprt))?;
    let count = tally.names().len();
    ensure!(sprt.is_none() || count <= 2, "--sprt compares two engines, but there are {count}");
    let anchors = &args.scoring.anchors;
    anchors.iter().try_for_each(|anchor| anchor.check(tally.names()))?;
    if let Some(path) = &args.pgn {
        write_pgn(path, &archive, args.results.page.private)?;
    }
    if let Some(path) = &args.positions {
        POSITIONS.write(path, |out| write_positions(out, &archive, tally.names()))?;
    }
    let summary = Summary::new(&tally, None, sprt, anchors);
    args.results.write_csv(&summary)?;
    args.results.write_verdict(&summary, args.scoring.fail_on_forfeit)?;
    if let Some(mut file) = args.results.page.file(sprt, anchors.clone()) {
        file.write(&archive, Some(summary.forfeits()), Stage::Report)?;
    }
    args.results.show(&summary, args.json)?;
    if args.verdict {
        return exit_code(&summary, args.scoring.fail_on_forfeit);
    }
    let has_failed = args.scoring.fail_on_forfeit && summary.forfeits() > 0;
    Ok(ExitCode::from(if has_failed { EXIT_FORFEIT } else { 0 }))
}
