//! `gobeta check`: runs transcripts against an engine.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use indicatif::ProgressBar;

use super::ci::CiFlags;
use crate::check::{Setup, Verdict, check_files, find_files};
use crate::process::CommandLine;
use crate::report::Markdown;

const HELP: &str = "\
A transcript's lines:
  > COMMAND        send it
  < LINE           expect it; * is any word, ... any words, {a|b|1..9} one of these
  # COMMENT
  ! within MS      the next answer must come this soon after the last command
  ! silence MS     expect no answer for this long
  ! close          close the engine's input
  ! exit CODE      expect the engine to exit so
  ! skip LINE      pass over such lines, as over info, id and option lines
  ! forbid LINE    fail on such a line, unless it is expected
  ! tidy           fail on stray spaces in an expected line

An error from the engine fails a transcript that does not expect it.
Exits with 0 if all pass, 1 if any fails, and 2 for a wrong call.

Example:
  printf '> isready\\n< readyok\\n' > ready.ugi
  gobeta check ready.ugi";

/// Run transcripts of commands and expected answers, each against a fresh engine
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub(super) struct Args {
    /// Transcripts, folders to search for .ugi files, or Markdown pages with ugi blocks
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    subject: Subject,

    /// How many files to run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Rewrite the expectations of failing files from what the engine says
    #[arg(long)]
    bless: bool,
}

/// The flags that `check` and `compliance` share.
#[derive(clap::Args)]
pub(super) struct Subject {
    /// The engine's command line [default: this program]
    #[arg(long, value_name = "CMD")]
    engine: Option<CommandLine>,

    /// How long to wait for an answer that has no time limit of its own
    #[arg(long, value_name = "MS", default_value_t = 10_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,

    /// How far an answer may pass a time limit of its own
    #[arg(long, value_name = "MS", default_value_t = 250)]
    margin: u32,

    #[command(flatten)]
    ci: CiFlags,
}

impl Subject {
    pub(super) fn setup(&self) -> anyhow::Result<Setup> {
        let engine = self.engine.clone().map_or_else(CommandLine::own, Ok)?;
        let millis = |count: u32| Duration::from_millis(count.into());
        Ok(Setup::new(engine, millis(self.timeout), millis(self.margin)))
    }

    /// Prints the `totals`, and writes the files that were asked for.
    pub(super) fn finish(
        &self,
        command: &str,
        totals: &str,
        verdicts: &[Verdict],
    ) -> anyhow::Result<()> {
        say(totals);
        let word = if verdicts.iter().all(|it| it.failure.is_none()) { "Passed" } else { "Failed" };
        self.ci.write(
            command,
            verdicts,
            &Markdown::of_checks(format!("{word}: {command}, {totals}"), verdicts),
        )
    }
}

/// Prints a line of results. The exit code must tell of them even if nobody reads these.
pub(super) fn say(text: impl std::fmt::Display) {
    let _ = writeln!(io::stdout(), "{text}");
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (files, setup) = (find_files(&args.paths)?, args.subject.setup()?);
    let jobs = args.jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from);
    setup.shake_hands()?;
    let bar = ProgressBar::new(files.len() as u64);
    let verdicts = check_files(&files, &setup, jobs, args.bless, || bar.inc(1))?;
    bar.finish_and_clear();
    for verdict in &verdicts {
        match verdict.summary().zip(verdict.failure.as_ref()) {
            Some((summary, failure)) => {
                say(format!("FAIL    {summary}\n{}", failure.details()).trim_end())
            }
            None if verdict.blessed => say(format_args!("blessed {}", verdict.name)),
            None => say(format_args!("ok      {}", verdict.name)),
        }
    }
    let failed = verdicts.iter().filter(|verdict| verdict.failure.is_some()).count();
    let blessed = verdicts.iter().filter(|verdict| verdict.blessed).count();
    let passed = verdicts.len() - failed - blessed;
    let blessed = if args.bless { format!(", {blessed} blessed") } else { String::new() };
    args.subject.finish(
        "check",
        &format!("{passed} passed{blessed}, {failed} failed"),
        &verdicts,
    )?;
    Ok(ExitCode::from(u8::from(failed > 0)))
}
