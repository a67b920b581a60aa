//! `gobeta suite`: scores engines' moves against proved results.

use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;

use indicatif::ProgressBar;

use super::output::{JUNIT, print, show};
use crate::arena::shake_hands;
use crate::check::suite::{Results, Suite, attempt_all};
use crate::check::write_junit;
use crate::io::Stop;
use crate::process::CommandLine;
use crate::settings::{Config, EngineFlags, Layer, RulesFlags};

const AFTER_HELP: &str = "\
With no --engine it scores this program. With two, it shows where they differ.
Exits with 0, with 1 if an engine misses --min, and with 2 for a wrong call.

Examples:
  gobeta suite fixtures/suites/endings.tsv --engine 'python3 bot.py' --movetime 50 --min 50%
  gobeta suite fixtures/suites/endings.tsv --engine ./new --engine ./old --nodes 10000";

/// Score an engine's moves against proved results
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Args {
    /// A tab-separated table, with the header: position wins draws losses
    file: PathBuf,

    #[command(flatten)]
    engines: EngineFlags,

    /// The least that each engine must get right: a count, or a share such as 90%
    #[arg(long, value_name = "N[%]")]
    min: Option<Minimum>,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    /// Also write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    #[command(flatten)]
    rules: RulesFlags,
}

#[derive(Clone, Copy)]
enum Minimum {
    Count(usize),
    Percent(f64),
}

impl FromStr for Minimum {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Minimum, Self::Err> {
        let minimum = match text.strip_suffix('%') {
            Some(share) => share
                .trim()
                .parse()
                .ok()
                .filter(|it| (0.0..=100.0).contains(it))
                .map(Minimum::Percent),
            None => text.parse().ok().map(Minimum::Count),
        };
        minimum.ok_or("expected a whole number of positions, or a share from 0% to 100%")
    }
}

impl Minimum {
    fn of(self, total: usize) -> usize {
        match self {
            Minimum::Count(count) => count,
            // Rounding must not turn 70% of 10 into more than 7.
            Minimum::Percent(share) => (share * total as f64 / 100.0 - 1e-9).ceil() as usize,
        }
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.junit.iter().try_for_each(|path| JUNIT.check(path))?;
    let suite = Suite::read(&args.file)?;
    args.rules.agree(suite.rules, &args.file)?;
    let mut config = Config::default().with(&args.engines);
    if config.engines.is_empty() {
        config.engines.push(Layer::from_words(&[CommandLine::own()?.to_string()]));
    }
    let entries = config.entries()?;
    shake_hands(&entries, suite.rules, 1, |_| true, &Stop::default())?;

    let bar = ProgressBar::new((suite.problems.len() * entries.len()) as u64);
    let attempts =
        entries.iter().map(|it| (it.name.clone(), attempt_all(&suite, it, &|| bar.inc(1))));
    let results = Results::new(&suite, &Vec::from_iter(attempts));
    bar.finish_and_clear();

    let least = args.min.map_or(0, |min| min.of(suite.problems.len()));
    let short = results.engines.iter().filter(|engine| engine.right < least);
    let short: String =
        short.map(|it| format!("FAIL  {} needs {least} right\n", it.name)).collect();
    show(&results, args.json)?;
    if !args.json {
        print(&short)?;
    }
    if let Some(path) = &args.junit {
        JUNIT.write(path, |out| write_junit(out, "suite", &results.into_verdicts()))?;
    }
    Ok(ExitCode::from(u8::from(!short.is_empty())))
}
