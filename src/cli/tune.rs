//! `gobeta tune`: SPSA over an engine's numeric options.

use std::cell::Cell;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use indicatif::ProgressBar;

use super::output::{note, print, warn};
use super::verdict::interrupted;
use crate::io::{Stop, sanitise, stop_on_signals};
use crate::referee::arena::Watcher;
use crate::referee::settings::{GameFlags, Within};
use crate::tools::tune::{TuningState, Wanted, read_list, tune};

/// The most values on a line of progress.
const SHOWN: usize = 12;
/// How many lines of progress a run writes where there is no terminal for a bar.
const PROGRESS_LINES: u64 = 10;

const AFTER_HELP: &str = "\
The exit code is 0 when the run is finished, 2 after an error, and 130 if the run is interrupted.

Examples:
  gobeta tune --engine ./bot --param 'Weight*' --depth 4 --openings builtin --out tuning
  gobeta tune --engine ./bot --params spsa.txt --nodes 5000 --openings builtin --out tuning
  gobeta tune --engine ./bot --param Mobility=20,0,100 --param Claim=300,0,1000,40 \\
    --games 20000 --movetime 10 --openings level.txt --concurrency 4 --out tuning";

/// Tune an engine's numeric options by SPSA, in games against itself
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct TuneArgs {
    #[command(flatten)]
    settings: GameFlags,

    /// An option to tune, as NAME=START,MIN,MAX[,C_END[,R_END]], or a pattern such as 'Weight*' for
    /// spin options that the engine lists. A decimal such as 0.5 in START, MIN or MAX asks for
    /// decimal values. Repeat the flag for each option
    #[arg(long, value_name = "SPEC", required_unless_present = "params")]
    param: Vec<Wanted>,

    /// A list of parameters, as OpenBench, fishtest, zamar/spsa or weather-factory keeps it
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,

    /// The folder for tune.json and the plot tune.svg. Repeat the command to resume a run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// How many games to play in all. The size of each step depends on this number
    #[arg(long, value_name = "N", default_value = "10000")]
    games: Within<1, { u64::MAX }>,
}

impl Watcher for ProgressBar {
    fn warn(&mut self, warning: &str) {
        self.suspend(|| warn(warning.to_owned()));
    }
}

pub(super) fn run(args: &TuneArgs) -> anyhow::Result<ExitCode> {
    let mut config = args.settings.config()?;
    ensure!(config.engines.len() == 1, "expected one --engine, which plays itself");
    // SPSA plays the engine with its values nudged one way against itself nudged the other way.
    config.engines.push(config.engines[0].clone());
    for (engine, name) in config.engines.iter_mut().zip(["plus", "minus"]) {
        engine.name = Some(name.to_owned());
    }
    config.shared.schedule.games = Some(args.games);
    let stop = Stop::default();
    let settings = config.settings()?;
    let wanted = wanted(args)?;
    stop_on_signals(stop.clone());

    let pairs_in_all = args.games.get().div_ceil(2);
    let bar = ProgressBar::new(pairs_in_all);
    let has_begun = Cell::new(false);
    let progress = |state: &TuningState| {
        let TuningState { done, pairs, .. } = *state;
        bar.set_position(done);
        let is_first = !has_begun.get();
        has_begun.set(true);
        let is_due = done.is_multiple_of(pairs.div_ceil(PROGRESS_LINES)) || done == pairs;
        if bar.is_hidden() && (is_first || is_due) {
            note(format_args!("{done}/{pairs} pairs: {}", so_far(state)));
        }
    };
    let state = tune(&settings, &wanted, &args.out, &stop, &mut bar.clone(), &progress);
    bar.finish_and_clear();
    if let Some(state) = state? {
        for (parameter, &value) in state.parameters.iter().zip(&state.values) {
            print(&(parameter.assignment(value) + "\n"))?;
        }
        if state.done == state.pairs {
            advise(&state, args);
            return Ok(ExitCode::SUCCESS);
        }
    }
    Ok(interrupted())
}

/// The parameters to tune: those in the `--params` file, and then each `--param`.
fn wanted(args: &TuneArgs) -> anyhow::Result<Vec<Wanted>> {
    let mut wanted = Vec::new();
    if let Some(path) = &args.params {
        for request in read_list(path, args.games.get())? {
            wanted.push(Wanted::Given(request));
        }
    }
    wanted.extend_from_slice(&args.param);
    Ok(wanted)
}

/// Says what to do after a finished run.
fn advise(state: &TuningState, args: &TuneArgs) {
    let trends = state.trends();
    let mut moving = Vec::new();
    for trend in &trends {
        let way = if trend.is_rising { "rising" } else { "falling" };
        moving.push(format!("{} ({way})", trend.parameter.assignment(trend.value)));
    }
    if !moving.is_empty() {
        note(format_args!(
            "\nThese values have not settled, and were still moving at the end: {}.\n\
             To take them further, tune again from these values, with more --games or a larger R_END.",
            first_few(moving, ", ")
        ));
    }
    if state.has_changed_a_value() {
        let test = sanitise(state.confirmation(&args.settings, &args.out));
        note(format_args!("\nTuned values are noisy. This test would confirm them:\n{test}"));
    } else {
        note("\nNo value changed, so there is nothing to test.");
        if trends.is_empty() {
            note("To let the values move further, tune again with more --games or a larger R_END.");
        }
    }
}

/// The values as they now stand, for a line of progress.
fn so_far(state: &TuningState) -> String {
    let mut values = Vec::new();
    for (parameter, value) in state.parameters.iter().zip(&state.values) {
        values.push(format!("{}={value:.2}", parameter.name));
    }
    first_few(values, " ")
}

/// Joins the first `SHOWN` items, and says how many more there are.
fn first_few(mut items: Vec<String>, separator: &str) -> String {
    if items.len() > SHOWN {
        let more = items.len() - SHOWN;
        items.truncate(SHOWN);
        items.push(format!("and {more} more"));
    }
    items.join(separator)
}
