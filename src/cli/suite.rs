//! `gobeta suite`: scores engines' moves against proved results.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::str::FromStr;

use indicatif::{ProgressBar, ProgressFinish};

use super::ci::CiFlags;
use super::output::print;
use crate::io::Stop;
use crate::referee::arena::shake_hands;
use crate::referee::process::CommandLine;
use crate::referee::report::{Markdown, code};
use crate::referee::settings::{EngineFlags, RulesFlags};
use crate::tools::check::suite::{Suite, SuiteReport, SuiteText, attempt_all};

const AFTER_HELP: &str = "\
Without --engine, gobeta scores itself. With several engines, it shows where they differ.
The exit code is 1 if an engine gets fewer right than --min. It is 2 if the call is wrong, or if an engine never moves.

Examples:
  gobeta suite --engine 'python3 bot.py' --movetime 50 --min 50%
  gobeta suite mine.tsv --engine ./new --engine ./old --nodes 10000";

/// Score an engine's moves against proved results
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct SuiteArgs {
    /// A tab-separated table, with the header: position wins draws losses [default: the
    /// built-in suite]
    file: Option<PathBuf>,

    #[command(flatten)]
    engines: EngineFlags,

    /// How many positions each engine must get right: a count, or a share such as 90%
    #[arg(long, value_name = "N[%]")]
    min: Option<Minimum>,

    /// List every miss and every difference between engines, and not only a few
    #[arg(long)]
    all: bool,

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
        if let Ok(count) = text.parse() {
            return Ok(Minimum::Count(count));
        }
        if let Some(number) = text.strip_suffix('%')
            && let Ok(percent) = number.trim().parse::<f64>()
            && (0.0..=100.0).contains(&percent)
        {
            return Ok(Minimum::Percent(percent));
        }
        Err("expected a whole number of positions, or a share from 0% to 100%")
    }
}

impl Minimum {
    /// How many of `total` positions must be right.
    fn of(self, total: usize) -> usize {
        match self {
            Minimum::Count(count) => count,
            // The 1e-9 keeps a rounding error from turning 70% of 10 into more than 7.
            Minimum::Percent(share) => (share * total as f64 / 100.0 - 1e-9).ceil() as usize,
        }
    }
}

/// Has each engine try every position, and reports the scores. The exit code is a failure if any
/// engine is below `--min`.
pub(super) fn run(args: &SuiteArgs) -> anyhow::Result<ExitCode> {
    let suite = match &args.file {
        Some(path) => Suite::read(path)?,
        None => Suite::built_in()?,
    };
    let source = args.file.as_deref().unwrap_or(Path::new("the built-in suite"));
    args.rules.agree(suite.rules, source)?;
    let mut config = args.engines.config()?;
    if config.engines.is_empty() {
        config.engines.push(CommandLine::own()?.into());
    }
    let entries = config.entries()?;
    let at_once = 1;
    shake_hands(&entries, suite.rules, at_once, &Stop::default())?;

    let bar = ProgressBar::new((suite.problems.len() * entries.len()) as u64);
    let bar = bar.with_finish(ProgressFinish::AndClear);
    let mut attempts = Vec::new();
    for entry in &entries {
        attempts.push(attempt_all(&suite, entry, &|| bar.inc(1))?);
    }
    drop(bar);

    let report = SuiteReport::new(&suite, &attempts);
    let needed = args.min.map_or(0, |min| min.of(suite.problems.len()));
    let has_passed = report.engines.iter().all(|engine| engine.right >= needed);
    if args.json {
        print(&(serde_json::to_string_pretty(&report)? + "\n"))?;
    } else {
        print(&SuiteText { report: &report, needed, lists_all: args.all }.to_string())?;
    }
    let verdict = match args.min {
        None => "The suite's scores".to_owned(),
        Some(_) if has_passed => format!("Passed: the suite, which needs {needed} right"),
        Some(_) => format!("Failed: the suite, which needs {needed} right"),
    };
    let lines = report.engines.iter().map(|score| code(&score.to_string())).collect();
    let details = SuiteText { report: &report, needed, lists_all: true }.to_string();
    args.ci.write("suite", &report.into_tests(), &Markdown { verdict, lines, details })?;
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
