//! `gobeta solve`: exact values.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::value_parser;
use serde::Serialize;

use super::progress::Progress;
use crate::cli::output::print;
use crate::io::{Shard, Stop, read_text, sanitise, stop_on_signals};
use crate::openings::parse_game;
use crate::proof::{Checkpoint, Driver, Limits, MAX_SHARDS, Question, Settings, Status, estimate};
use crate::rules::{Position, Start};
use crate::settings::{MAX_MILLIS, RulesFlags};

/// A limit ran out, or the run was interrupted.
const EXIT_UNSOLVED: u8 = 3;
/// The largest file of positions, in MiB.
const MAX_FILE: u64 = 16;

const AFTER_HELP: &str = "\
Examples:
  gobeta solve '0,1,17*,9*,0,1,0,0,1/20*,1,0,1,0,0,1,0,2 p2 31'
  gobeta solve --wdl --verify --start alternating startpos
  gobeta solve --json --movetime 5000 --file positions.txt
  parallel gobeta solve --file hard.txt --shard {}/8 --checkpoint part{}.ckpt ::: $(seq 8)
  gobeta solve --file hard.txt --merge part*.ckpt

Exit codes: 0 solved, 2 an error, 3 unsolved (a limit ran out, or Ctrl-C), 130 Ctrl-C twice.";

/// Prove a position's final margin under best play, with a best move and a line
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// A position or 'startpos', which 'moves ...' may follow. A race gives its value and its table
    #[arg(value_name = "FEN", required_unless_present_any = ["file", "merge"], conflicts_with = "file")]
    position: Vec<String>,

    /// Solve the position on each line of this file, of at most 16 MiB
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,

    /// Prove only win, draw or loss, which is far quicker
    #[arg(long)]
    wdl: bool,

    /// Of a race, solve every pair of picks, and not only those that its value depends on
    #[arg(long)]
    all_cells: bool,

    /// Print a line of JSON for each position
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    rules: RulesFlags,

    /// What 'startpos' means: simultaneous or alternating
    #[arg(long, default_value_t)]
    start: Start,

    /// Threads that share the work on each position
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,

    /// The most memory for the solver's tables
    #[arg(long, value_name = "MIB", default_value_t = 256, value_parser = value_parser!(u64).range(1..=1 << 24))]
    hash: u64,

    /// Give up on a position after this many milliseconds
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(..=MAX_MILLIS))]
    movetime: Option<u64>,

    /// Give up on a position after about this many nodes
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,

    /// Have a second, simple checker confirm each proof. It may add half of --hash, and no limit applies
    #[arg(long)]
    verify: bool,

    /// Save the work to this file as it goes, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The time between two saves
    #[arg(long, value_name = "MS", default_value_t = 60_000, requires = "checkpoint", value_parser = value_parser!(u64).range(1..=MAX_MILLIS))]
    checkpoint_every: u64,

    /// Do only part I of N of the work, and leave it in --checkpoint for --merge
    #[arg(long, value_name = "I/N", requires = "checkpoint", conflicts_with = "verify")]
    shard: Option<Shard>,

    /// Take in these checkpoints of shards, and finish whatever they left
    #[arg(long, value_name = "FILE", num_args = 1..)]
    merge: Vec<PathBuf>,

    /// Prove nothing, but estimate the proof's cost from this many random probes
    #[arg(long, value_name = "PROBES", value_parser = value_parser!(u32).range(2..=1_000_000))]
    #[arg(conflicts_with_all = ["checkpoint", "merge", "verify", "movetime", "nodes", "threads", "hash"])]
    estimate: Option<u32>,

    /// Decides the probes of --estimate
    #[arg(long, value_name = "N", default_value_t = 1, requires = "estimate")]
    seed: u64,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let shards = args.shard.map_or(1, |shard| shard.count);
    ensure!(shards <= MAX_SHARDS, "expected at most {MAX_SHARDS} shards, found {shards}");
    let positions = args.positions()?;
    let stop = Stop::default();
    stop_on_signals(stop.clone());
    let done = match args.estimate {
        Some(probes) => args.estimate(&positions, probes, &stop)?,
        None => args.solve(&positions, &stop)?,
    };
    Ok(if done { ExitCode::SUCCESS } else { ExitCode::from(EXIT_UNSOLVED) })
}

impl Args {
    fn positions(&self) -> anyhow::Result<Vec<Position>> {
        let Some(path) = &self.file else {
            ensure!(
                !self.position.is_empty(),
                "expected a position or --file; --merge takes all the words after it as files, \
                 so give the position before it"
            );
            let position = parse_game(&self.position.join(" "), self.rules.rules(), self.start)?;
            return Ok(vec![position.context("expected a position, found nothing")?]);
        };
        let (name, mut positions) = (path.display(), Vec::new());
        for (line, text) in (1..).zip(read_text(path, MAX_FILE)?) {
            positions.extend(
                parse_game(&text, self.rules.rules(), self.start)
                    .with_context(|| format!("{name}:{line}"))?,
            );
        }
        ensure!(!positions.is_empty(), "{name}: expected a position on each line, found none");
        Ok(positions)
    }

    fn question(&self) -> Question {
        Question { rules: self.rules.rules(), wdl: self.wdl, all_cells: self.all_cells }
    }

    /// Returns whether everything was solved.
    fn solve(&self, positions: &[Position], stop: &Stop) -> anyhow::Result<bool> {
        let settings = Settings {
            question: self.question(),
            limits: Limits { time: self.movetime.map(Duration::from_millis), nodes: self.nodes },
            threads: self.threads.into(),
            memory: self.hash << 20,
            verify: self.verify,
            stop: stop.clone(),
        };
        let (solver, progress) = (settings.solver(positions)?, Progress::new());
        let watcher = &mut |status: Status| progress.show(&status);
        let mut driver = Driver::new(&settings, positions, &solver, watcher);
        if let [first, more @ ..] = &driver.merge(&self.merge)?[..] {
            let more =
                if more.is_empty() { String::new() } else { format!(" (and {} more)", more.len()) };
            progress
                .say(&format!("warning: shard {first}{more} is missing; its work is done here"));
        }
        if let Some(path) = &self.checkpoint {
            let every = Duration::from_millis(self.checkpoint_every);
            let shard = self.shard.unwrap_or(Shard::WHOLE);
            if driver.resume(Checkpoint::new(path.clone(), shard, self.hash, every))? {
                progress.say(&format!("Resuming from {}", sanitise(path.display())));
            }
        }
        let done = match self.shard {
            Some(shard) => self.work_on(shard, &mut driver, &progress),
            None => self.answer_all(positions, &mut driver, &progress, stop),
        };
        // The work is worth keeping even if the output could not be written.
        driver.save()?;
        done
    }

    fn answer_all(
        &self,
        positions: &[Position],
        driver: &mut Driver,
        progress: &Progress,
        stop: &Stop,
    ) -> anyhow::Result<bool> {
        let mut all_solved = true;
        for (index, position) in positions.iter().enumerate() {
            if index > 0 && stop.is_set() {
                progress
                    .say(&format!("Interrupted after {index} of {} positions", positions.len()));
                return Ok(false);
            }
            progress.begin(index + 1, positions.len());
            let answer = driver.answer(position)?;
            all_solved &= answer.solved && (answer.checked.is_some() || !self.verify);
            if !progress.suspend(|| self.print(&answer, index > 0))? {
                return Ok(all_solved && index + 1 == positions.len());
            }
        }
        Ok(all_solved)
    }

    fn work_on(
        &self,
        shard: Shard,
        driver: &mut Driver,
        progress: &Progress,
    ) -> anyhow::Result<bool> {
        let answer = driver.work_on(shard)?;
        progress.suspend(|| self.print(&answer, false))?;
        Ok(answer.solved)
    }

    fn estimate(&self, positions: &[Position], probes: u32, stop: &Stop) -> anyhow::Result<bool> {
        let mut printed = false;
        for position in positions.iter().take_while(|_| !stop.is_set()) {
            for estimate in estimate(position, self.question(), probes, self.seed, stop.clone())? {
                if !self.print(&estimate, std::mem::replace(&mut printed, true))? {
                    return Ok(true);
                }
            }
        }
        Ok(!stop.is_set())
    }

    /// Says whether anyone is still reading.
    fn print(&self, item: &(impl Serialize + Display), follows: bool) -> io::Result<bool> {
        let text = match (self.json, follows) {
            (true, _) => serde_json::to_string(item)? + "\n",
            (false, true) => format!("\n{item}"),
            (false, false) => item.to_string(),
        };
        print(&text)
    }
}
