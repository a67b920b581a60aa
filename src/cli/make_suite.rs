//! `gobeta make-suite`: writes a suite of proved positions from a match's games.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::value_parser;
use indicatif::ProgressBar;

use super::output::{SUITE, warn};
use crate::check::suite::Maker;
use crate::records::Archive;
use crate::settings::RulesFlags;

/// Prove positions from a match's games, and write them as a file for 'gobeta suite'
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta make-suite games --positions 100 --out mine.tsv")]
pub(super) struct Args {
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

    /// The solver's nodes for each position. More reach further from the end of a game
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    nodes: u64,

    #[command(flatten)]
    rules: RulesFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.out.iter().try_for_each(|path| SUITE.check(path))?;
    let (archive, wanted) = (Archive::open(&args.paths)?, args.positions as usize);
    let (mut maker, mut rules) = (Maker::new(wanted, args.nodes)?, args.rules.rules());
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

    let (counts, suite) = (maker.to_string(), maker.finish(rules));
    let advice = "give more games, between engines of like strength, or more --nodes";
    ensure!(!suite.problems.is_empty(), "no proved position has a wrong move; {advice}");
    if suite.problems.len() < wanted {
        warn(format!("the games gave only {counts}; for {wanted} in all, {advice}"));
    }
    SUITE.write_or_print(args.out.as_deref(), |out| suite.write(out))?;
    Ok(ExitCode::SUCCESS)
}
