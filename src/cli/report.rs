//! `gobeta report`: the standings and statistics of a match, or of its shards together.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use super::results::ResultFlags;
use super::verdict::{EXIT_FORFEIT, exit_code};
use crate::referee::records::Archive;
use crate::referee::report::{PGN, POSITIONS, PageStage, write_pgn, write_positions};
use crate::referee::settings::Scoring;
use crate::referee::tournament::{Judging, Tournament};

/// Print the standings and statistics of a match, merging its shards
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gobeta report games\n  gobeta report games --html report.html\n  gobeta report shards/* --json"
)]
pub(super) struct ReportArgs {
    /// The --out folders of one match, or files of its games
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,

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

pub(super) fn run(args: &ReportArgs) -> anyhow::Result<ExitCode> {
    for (kind, path) in [(PGN, &args.pgn), (POSITIONS, &args.positions)] {
        if let Some(path) = path {
            kind.check(path)?;
        }
    }
    args.results.check()?;
    let archive = Archive::open(&args.folders)?;
    if !args.same_engines {
        archive.check_same_engines()?;
    }
    let tournament = Tournament::read(&archive)?;
    let judging = judging(&args.scoring, &tournament)?;
    let view = tournament.view(&judging);

    if let Some(path) = &args.pgn {
        write_pgn(path, &archive, args.results.page.audience())?;
    }
    if let Some(path) = &args.positions {
        POSITIONS.write(path, |out| write_positions(out, &archive, &tournament))?;
    }
    let fails_on_forfeit = args.scoring.fails_on_forfeit();
    args.results.write(&view, fails_on_forfeit)?;
    if let Some(mut file) = args.results.page.file(judging) {
        file.write(&archive, Some(view.totals.forfeits), PageStage::Report)?;
    }
    args.results.printed.show(&view)?;
    if args.verdict {
        return Ok(exit_code(&view, fails_on_forfeit));
    }
    let has_failed = fails_on_forfeit && view.totals.forfeits > 0;
    Ok(ExitCode::from(if has_failed { EXIT_FORFEIT } else { 0 }))
}

/// The SPRT and the rating anchors to judge the match by. It is an error if they do not fit its
/// engines.
fn judging(scoring: &Scoring, tournament: &Tournament) -> anyhow::Result<Judging> {
    let sprt = scoring.sequential_test(tournament.own_test())?;
    let count = tournament.field().competitors().count();
    ensure!(sprt.is_none() || count <= 2, "--sprt compares two engines, but there are {count}");
    let anchors = scoring.anchors();
    tournament.check_anchors(&anchors)?;
    Ok(Judging { sprt, anchors, is_open: false })
}
