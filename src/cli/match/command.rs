//! `gobeta match`: referees games between engines, and says who is stronger.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use super::engines::{EngineFlags, SharedFlags};
use super::progress::Progress;
use super::psyleague;
use super::settings::{Settings, Setup};
use crate::arena::Watcher;
use crate::arena::{Runner, Schedule};
use crate::cli::verdict;
use crate::cli::verdict::SprtFlags;
use crate::io::{EXIT_INTERRUPTED, Shard};
use crate::process::{interrupt_on_signals, is_interrupted};
use crate::records::{Plan, Store};
use crate::stats::Summary;

const AFTER_HELP: &str = "\
Examples:
  gobeta match --engine ./new --engine ./old --games 100 --movetime 50 --out games
  gobeta match --engine ./new name=new option.Hash=64 --engine 'python3 bot.py' movetime=200 \\
    --clock 5+0.05 --openings level.txt --sprt 0,10 --concurrency 4 --out test

Exit codes:
  0    the match ended; with --sprt, H1 was accepted
  1    H0 was accepted
  2    a wrong call, or an error
  3    the games ran out with the SPRT undecided
  4    a game was forfeited, under --fail-on-forfeit
  130  interrupted; the same command resumes";

/// Referee a match or a tournament between engines, and record every game
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) engines: EngineFlags,

    #[command(flatten)]
    pub(super) settings: Settings,

    /// A TOML file of these same settings. Flags override it
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,

    /// Let --games be higher than it was for this folder, and play on
    #[arg(long)]
    extend: bool,

    /// Exit with 4 if any game was forfeited
    #[arg(long)]
    pub(super) fail_on_forfeit: bool,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    /// Play one game, store nothing, and print its result as psyleague expects
    #[arg(long, conflicts_with_all = ["out", "games", "shard", "sprt"])]
    pub(super) psyleague: bool,

    #[command(flatten)]
    pub(super) shared: SharedFlags,

    #[command(flatten)]
    pub(super) sprt: SprtFlags,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let setup = Setup::new(args)?;
    if args.psyleague {
        interrupt_on_signals();
        return psyleague::run(setup);
    }
    let Setup { plan, openings, out, shard, concurrency, handshake, fail_on_forfeit } = setup;
    let out = out.context("the games need a folder; give --out DIR")?;
    let (mut store, mut tally) = Store::open(&out, &plan, shard, args.extend)?;
    let warnings = warnings(&plan, openings.len() as u64, concurrency);
    let schedule = Schedule::new(&plan, openings, shard);
    let planned = schedule.fixtures().count() as u64;
    // A shard sees only its own games, so the verdict is left to `report`.
    let sprt = plan.sprt.filter(|_| shard == Shard::WHOLE);

    let mut progress = Progress::new(tally.games(), planned, sprt);
    warnings.iter().for_each(|warning| progress.warn(warning));
    interrupt_on_signals();
    let runner = Runner { plan: &plan, schedule: &schedule, concurrency, handshake, sprt };
    runner.run(&mut store, &mut tally, &mut progress)?;
    drop(progress);

    let summary = Summary::new(&tally, Some(planned), sprt);
    verdict::print(&summary, args.json)?;
    if is_interrupted() {
        let _ = writeln!(io::stderr(), "Interrupted. The same command resumes.");
        return Ok(ExitCode::from(EXIT_INTERRUPTED));
    }
    Ok(verdict::exit_code(&summary, true, fail_on_forfeit))
}

/// Settings that are allowed, but may make the result mislead.
fn warnings(plan: &Plan, openings: u64, concurrency: usize) -> Vec<String> {
    let mut warnings = Vec::new();
    let cores = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
    if concurrency > cores && plan.engines.iter().any(|engine| engine.limit.is_timed()) {
        warnings.push(format!("{concurrency} games at once on {cores} cores may be lost on time"));
    }
    let repeats = "so games may repeat, and the margins be too narrow; see 'gobeta openings'";
    if openings == 0 && plan.games > 2 && plan.start == crate::rules::Start::Alternating {
        warnings.push(format!("every game has the same start, {repeats}"));
    } else if openings > 0 && plan.games > 2 * openings {
        warnings.push(format!("the openings run out after {} games, {repeats}", 2 * openings));
    }
    warnings
}
