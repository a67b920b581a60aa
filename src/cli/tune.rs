//! `gobeta tune`: SPSA over an engine's numeric options.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::{anyhow, ensure};
use indicatif::ProgressBar;

use super::r#match::{EngineFlags, SharedFlags};
use super::output::{print, warn};
use super::rules::RulesFlags;
use crate::arena::{Config, EngineSettings, Pairs};
use crate::io::{EXIT_INTERRUPTED, Stop, stop_on_signals};
use crate::protocol::option_key;
use crate::rules::Start;
use crate::tune::{Parameter, State, tune};

const MAX_PARAMETERS: usize = 256;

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
    engines: EngineFlags,

    /// An option to tune: NAME=START,MIN,MAX[,C_END[,R_END]]. May be repeated
    #[arg(long, value_name = "SPEC", required = true)]
    param: Vec<Parameter>,

    /// The folder for tune.json and the plot tune.svg. The same command resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// The games in all, which set the size of every step
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    games: u64,

    /// How many pairs to play at once [default: 1]
    #[arg(long, value_name = "N")]
    concurrency: Option<u64>,

    /// A file with a position or a list of moves on each line
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,

    /// simultaneous or alternating [default: simultaneous]
    #[arg(long)]
    start: Option<Start>,

    /// Decides the perturbations and the order of the openings [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    rules: RulesFlags,

    #[command(flatten)]
    shared: SharedFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let keys: HashSet<String> = args.param.iter().map(|it| option_key(&it.name)).collect();
    ensure!(
        keys.len() == args.param.len() && keys.len() <= MAX_PARAMETERS,
        "expected up to {MAX_PARAMETERS} of --param, each for another option"
    );
    let (pairs, stop) = (Pairs::new(&args.config()?)?, Stop::default());
    stop_on_signals(stop.clone());

    let (bar, warned) = (ProgressBar::new(args.games.div_ceil(2)), Mutex::new(HashSet::new()));
    let warn_once = |warning: String| {
        if warned
            .lock()
            .is_ok_and(|mut all| all.len() < MAX_PARAMETERS && all.insert(warning.clone()))
        {
            bar.suspend(|| warn(warning));
        }
    };
    let progress = |state: &State| {
        bar.set_position(state.done);
        if bar.is_hidden() && state.done.is_multiple_of(state.pairs.div_ceil(100)) {
            let _ = writeln!(
                io::stderr(),
                "{}/{} pairs: {}",
                state.done,
                state.pairs,
                values(state, 2).join(" ")
            );
        }
    };
    let state = tune(&pairs, args.param.clone(), &args.out, &stop, &warn_once, &progress);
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

impl Args {
    fn config(&self) -> anyhow::Result<Config> {
        let [engine] = self
            .engines
            .settings()?
            .try_into()
            .map_err(|_| anyhow!("expected one --engine, which plays itself"))?;
        let mut config = Config::default();
        let named = |name: &str| EngineSettings { name: Some(name.into()), ..engine.clone() };
        config.engine = vec![named("plus"), named("minus")];
        config.shared[0] = self.shared.settings()?;
        (config.games, config.concurrency, config.seed) =
            (Some(self.games), self.concurrency, self.seed);
        (config.rules, config.start, config.openings) =
            (self.rules.rules(), self.start, self.openings.clone());
        Ok(config)
    }
}
