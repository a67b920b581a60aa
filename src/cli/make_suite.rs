//! `gobeta make-suite`: writes a suite of proved positions from a match's games.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::value_parser;
use indicatif::ProgressBar;

use super::output::{SUITE, note, warn};
use crate::io::sanitise;
use crate::referee::records::Archive;
use crate::referee::settings::RulesFlags;
use crate::tools::check::suite::SuiteMaker;

/// Prove positions from a match's games, and write them as a file for 'gobeta suite'
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta make-suite games --positions 100 --out mine.tsv")]
pub(super) struct MakeSuiteArgs {
    /// The folders of a match or of its shards, or files of games
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The file to write, instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// The most positions to write. Each of the four grades gets a quarter
    #[arg(long, value_name = "N", default_value_t = 300)]
    #[arg(value_parser = value_parser!(u32).range(4..=100_000))]
    positions: u32,

    /// The most nodes that the solver spends on a position. With more nodes it proves positions
    /// further from the end of a game
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    nodes: u64,

    #[command(flatten)]
    rules: RulesFlags,
}

pub(super) fn run(args: &MakeSuiteArgs) -> anyhow::Result<ExitCode> {
    if let Some(path) = &args.out {
        SUITE.check(path)?;
    }
    let archive = Archive::open(&args.paths)?;
    let wanted = args.positions as usize;
    let mut maker = SuiteMaker::new(wanted, args.nodes)?;
    let mut rules = args.rules.rules();
    let bar = ProgressBar::new(args.positions.into());
    let read = archive.each_game(|record, path| {
        rules = record.rules;
        args.rules.agree(rules, path)?;
        maker.add(&record.replay()?);
        bar.set_position(maker.counts().iter().sum::<usize>() as u64);
        Ok(())
    });
    bar.finish_and_clear();
    read?;

    let counts = maker.to_string();
    let suite = maker.finish(rules);
    let advice = "use more games between engines of similar strength, or raise --nodes";
    let found = suite.problems.len();
    ensure!(found > 0, "no proved position has a wrong move; {advice}");
    SUITE.write_or_print(args.out.as_deref(), |out| suite.write(out))?;
    if let Some(path) = &args.out {
        note(format_args!("Wrote {found} positions to {}: {counts}.", sanitise(path.display())));
    }
    if found < wanted {
        warn(format!("the games gave only {found} of the {wanted} positions; {advice}"));
    }
    Ok(ExitCode::SUCCESS)
}
