//! `gobeta suite`: scores engines' moves against proved results.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::str::FromStr;

use indicatif::ProgressBar;

use super::ci::CiFlags;
use super::output::{print, show};
use crate::arena::shake_hands;
use crate::check::suite::{Results, Suite, attempt_all, check_moved};
use crate::io::Stop;
use crate::process::CommandLine;
use crate::report::{Markdown, code};
use crate::settings::{EngineFlags, RulesFlags};

const AFTER_HELP: &str = "\
With no --engine it scores this program. With two, it shows where they differ.
Exits with 0, with 1 if an engine misses --min, and with 2 for a wrong call or an engine that never moves.

Examples:
  gobeta suite --engine 'python3 bot.py' --movetime 50 --min 50%
  gobeta suite mine.tsv --engine ./new --engine ./old --nodes 10000";

/// Score an engine's moves against proved results
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Args {
    /// A tab-separated table, with the header: position wins draws losses [default: the
    /// built-in suite]
    file: Option<PathBuf>,

    #[command(flatten)]
    engines: EngineFlags,

    /// The least that each engine must get right: a count, or a share such as 90%
    #[arg(long, value_name = "N[%]")]
    min: Option<Minimum>,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    ci: CiFlags,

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
    let suite = args.file.as_deref().map_or_else(Suite::built_in, Suite::read)?;
    args.rules
        .agree(suite.rules, args.file.as_deref().unwrap_or(Path::new("the built-in suite")))?;
    let mut config = args.engines.config()?;
    if config.engines.is_empty() {
        config.engines.push(CommandLine::own()?.into());
    }
    let entries = config.entries()?;
    shake_hands(&entries, suite.rules, 1, |_| true, &Stop::default())?;

    let bar = ProgressBar::new((suite.problems.len() * entries.len()) as u64);
    let attempts =
        entries.iter().map(|it| (it.name.clone(), attempt_all(&suite, it, &|| bar.inc(1))));
    let attempts = Vec::from_iter(attempts);
    bar.finish_and_clear();
    attempts.iter().try_for_each(|(name, attempts)| check_moved(name, attempts))?;
    let results = Results::new(&suite, &attempts);

    let least = args.min.map_or(0, |min| min.of(suite.problems.len()));
    let short = results.engines.iter().filter(|engine| engine.right < least);
    let short: String =
        short.map(|it| format!("FAIL  {} needs {least} right\n", it.name)).collect();
    show(&results, args.json)?;
    if !args.json {
        print(&short)?;
    }
    let verdict = match args.min {
        None => "The suite's scores".to_owned(),
        Some(_) if short.is_empty() => format!("Passed: the suite, which needs {least} right"),
        Some(_) => format!("Failed: the suite, which needs {least} right"),
    };
    let lines = results.engines.iter().map(|score| code(&score.to_string())).collect();
    let markdown = Markdown { verdict, lines, details: results.to_string() };
    args.ci.write("suite", &results.into_verdicts(), &markdown)?;
    Ok(ExitCode::from(u8::from(!short.is_empty())))
}
