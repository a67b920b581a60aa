//! `gobeta tune`: SPSA over an engine's numeric options.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use indicatif::ProgressBar;

use super::output::{print, warn};
use crate::arena::Watcher;
use crate::io::{EXIT_INTERRUPTED, Stop, sanitise, stop_on_signals};
use crate::settings::{GameFlags, Within};
use crate::tune::{State, Wanted, read_list, tune};

/// The most values on a line of progress.
const SHOWN: usize = 12;

const AFTER_HELP: &str = "\
Exits with 0 at the end, with 2 for an error, and with 130 if interrupted.

Examples:
  gobeta tune --engine ./bot --param 'Weight*' --depth 4 --openings builtin --out tuning
  gobeta tune --engine ./bot --params spsa.txt --nodes 5000 --openings builtin --out tuning
  gobeta tune --engine ./bot --param Mobility=20,0,100 --param Claim=300,0,1000,40 \\
    --games 20000 --movetime 10 --openings level.txt --concurrency 4 --out tuning";

/// Tune an engine's numeric options by SPSA, in games against itself
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Args {
    #[command(flatten)]
    settings: GameFlags,

    /// An option to tune, as NAME=START,MIN,MAX[,C_END[,R_END]], or a pattern such as 'Weight*' for
    /// spin options that the engine lists. May be repeated
    #[arg(long, value_name = "SPEC", required_unless_present = "params")]
    param: Vec<Wanted>,

    /// A list of parameters, as OpenBench, fishtest, zamar/spsa or weather-factory keeps it
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,

    /// The folder for tune.json and the plot tune.svg. The same command resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// The games in all, which set the size of every step
    #[arg(long, value_name = "N", default_value = "10000")]
    games: Within<1, { u64::MAX }>,
}

impl Watcher for ProgressBar {
    fn warn(&mut self, warning: &str) {
        self.suspend(|| warn(warning.to_owned()));
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut config = args.settings.config()?;
    ensure!(config.engines.len() == 1, "expected one --engine, which plays itself");
    config.engines.extend_from_within(..);
    for (engine, name) in config.engines.iter_mut().zip(["plus", "minus"]) {
        engine.name = Some(name.to_owned());
    }
    config.shared.schedule.games = Some(args.games);
    let games = args.games.get();
    let stop = Stop::default();
    let settings = config.settings()?;
    let list = args.params.as_deref().map(|path| read_list(path, games)).transpose()?;
    let given = list.into_iter().flatten().map(Wanted::Given);
    let wanted = Vec::from_iter(given.chain(args.param.iter().cloned()));
    stop_on_signals(stop.clone());

    let bar = ProgressBar::new(games.div_ceil(2));
    let progress = |state @ &State { done, pairs, .. }: &State| {
        bar.set_position(done);
        if bar.is_hidden() && done.is_multiple_of(pairs.div_ceil(100)) {
            let _ = writeln!(io::stderr(), "{done}/{pairs} pairs: {}", so_far(state));
        }
    };
    let state = tune(&settings, &wanted, &args.out, &stop, &mut bar.clone(), &progress);
    bar.finish_and_clear();
    let state = state?;
    for (parameter, &value) in state.iter().flat_map(|it| it.parameters.iter().zip(&it.values)) {
        print(&(parameter.assignment(value) + "\n"))?;
    }
    let Some(state) = state.filter(|it| it.done == it.pairs) else {
        let _ = writeln!(io::stderr(), "Interrupted. The same command resumes.");
        return Ok(ExitCode::from(EXIT_INTERRUPTED));
    };
    let test = sanitise(state.confirmation(&args.settings, &args.out));
    let _ =
        writeln!(io::stderr(), "\nTuned values are noisy. This test would confirm them:\n{test}");
    Ok(ExitCode::SUCCESS)
}

/// The first few values. The plot has them all.
fn so_far(State { parameters, values, .. }: &State) -> String {
    let all = parameters.iter().zip(values).map(|(it, value)| format!("{}={value:.2}", it.name));
    let more = (parameters.len() > SHOWN).then(|| "...".to_owned());
    Vec::from_iter(all.take(SHOWN).chain(more)).join(" ")
}
