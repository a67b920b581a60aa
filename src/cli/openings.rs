//! `gobeta openings`: writes level positions for matches to start from.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::value_parser;
use indicatif::ProgressBar;

use super::output::{OPENINGS, note};
use crate::engine::search::Engine;
use crate::game::Start;
use crate::io::sanitise;
use crate::referee::openings::{LevelSearch, write_list};
use crate::referee::settings::RulesFlags;

/// Write distinct positions that a search finds level, one on each line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta openings 500 --threads 4 --out level.txt")]
pub(super) struct OpeningsArgs {
    /// How many positions to write
    #[arg(value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    count: u32,

    /// The file to write, instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// How many random turns to play, not counting the race
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(..=100))]
    turns: u32,

    /// The largest lead that counts as level
    #[arg(long, value_name = "BEANS", default_value_t = 4, value_parser = value_parser!(i32).range(0..=54))]
    within: i32,

    /// How deep to search. A position must be level at this depth and at the depth before it
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u64).range(1..=100))]
    depth: u64,

    /// How the game starts: simultaneous or alternating
    #[arg(long, default_value_t)]
    start: Start,

    #[command(flatten)]
    rules: RulesFlags,

    /// The seed of the random turns
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// How many positions to search at once. This does not change the output
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,

    /// The size of each thread's hash table
    #[arg(long, value_name = "MIB", default_value_t = 4, value_parser = value_parser!(u64).range(1..=1 << 20))]
    hash: u64,
}

pub(super) fn run(args: &OpeningsArgs) -> anyhow::Result<ExitCode> {
    if let Some(path) = &args.out {
        OPENINGS.check(path)?;
    }
    let OpeningsArgs { start, turns, depth, within, seed, .. } = *args;
    let rules = args.rules.rules();
    let search = LevelSearch { start, rules, turns, depth, within, seed };
    let mut engines = Vec::new();
    for _ in 0..args.threads {
        engines.push(Engine::new(args.hash)?);
    }
    let bar = ProgressBar::new(args.count.into());
    let found = search.find(args.count as usize, &engines, &|count| bar.set_position(count as u64));
    bar.finish_and_clear();
    let found = found?;
    OPENINGS.write_or_print(args.out.as_deref(), |out| write_list(out, rules, &found))?;
    if let Some(path) = &args.out {
        note(format_args!("Wrote {} openings to {}.", found.len(), sanitise(path.display())));
    }
    Ok(ExitCode::SUCCESS)
}
