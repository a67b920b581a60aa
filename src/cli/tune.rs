//! `gobeta tune`: SPSA over an engine's numeric options.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use indicatif::ProgressBar;

use super::output::{print, warn};
use crate::arena::Watcher;
use crate::io::{EXIT_INTERRUPTED, Stop, stop_on_signals};
use crate::settings::{Config, GameFlags};
use crate::tune::{Parameter, State, tune};

const AFTER_HELP: &str = "\
Exits with 0 at the end, with 2 for an error, and with 130 if interrupted.

Example:
  gobeta tune --engine ./bot --param Mobility=20,0,100 --param Claim=300,0,1000,40 \\
    --games 20000 --movetime 10 --openings level.txt --concurrency 4 --out tuning";

/// Tune an engine's numeric options by SPSA, in games against itself
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Args {
    #[command(flatten)]
    settings: GameFlags,

    /// An option to tune: NAME=START,MIN,MAX[,C_END[,R_END]]. May be repeated
    #[arg(long, value_name = "SPEC", required = true)]
    param: Vec<Parameter>,

    /// The folder for tune.json and the plot tune.svg. The same command resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// The games in all, which set the size of every step
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    games: u64,
}

impl Watcher for ProgressBar {
    fn warn(&mut self, warning: &str) {
        self.suspend(|| warn(warning.to_owned()));
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (mut config, stop) = (Config::default().with(&args.settings), Stop::default());
    ensure!(config.engines.len() == 1, "expected one --engine, which plays itself");
    config.engines.extend_from_within(..);
    config.engines.iter_mut().zip(["plus", "minus"]).for_each(|(it, name)| it.set("name", name));
    config.flags.set("games", args.games.to_string());
    let settings = config.settings()?;
    stop_on_signals(stop.clone());

    let bar = ProgressBar::new(args.games.div_ceil(2));
    let progress = |state @ &State { done, pairs, .. }: &State| {
        bar.set_position(done);
        if bar.is_hidden() && done.is_multiple_of(pairs.div_ceil(100)) {
            let _ = writeln!(io::stderr(), "{done}/{pairs} pairs: {}", values(state, 2).join(" "));
        }
    };
    let state = tune(&settings, &args.param, &args.out, &stop, &mut bar.clone(), &progress);
    bar.finish_and_clear();
    let state = state?;
    print(&(values(&state, 0).join("\n") + "\n"))?;
    if state.done < state.pairs {
        let _ = writeln!(io::stderr(), "Interrupted. The same command resumes.");
        return Ok(ExitCode::from(EXIT_INTERRUPTED));
    }
    Ok(ExitCode::SUCCESS)
}

fn values(state: &State, digits: usize) -> Vec<String> {
    state
        .parameters
        .iter()
        .zip(&state.values)
        // Adding zero turns -0 into 0.
        .map(|(it, value)| (it, if digits == 0 { value.round() + 0.0 } else { *value }))
        .map(|(it, value)| format!("{}={value:.digits$}", it.name))
        .collect()
}
