//! `gobeta check`: runs transcripts against an engine.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use indicatif::ProgressBar;

use super::subject::{SubjectFlags, say};
use crate::referee::report::TestResult;
use crate::tools::check::{check_files, find_files};
use crate::tools::labels::cores;

/// With more files than this, those that passed are only counted.
const LISTED: usize = 20;
/// The keys of an engine that need no value.
const SWITCHES: [&str; 6] =
    ["simple", "show-pick", "unlisted-options", "restart", "freeze", "sandbox"];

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
The exit code is 0 if all transcripts pass, 1 if any fails, and 2 if the call is wrong.

Examples:
  printf '> isready\\n< readyok\\n' > ready.ugi
  gobeta check ready.ugi
  gobeta check ready.ugi --engine ./bot option.Hash=64";

/// Run transcripts of commands and expected answers, each against a fresh engine
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub(super) struct CheckArgs {
    /// Transcripts, folders to search for .ugi files, or Markdown pages with ugi blocks
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    subject: SubjectFlags,

    /// How many files to run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Rewrite the expectations of failing files from what the engine says
    #[arg(long)]
    bless: bool,
}

pub(super) fn run(args: &CheckArgs) -> anyhow::Result<ExitCode> {
    // A path may follow `--engine CMD` too, so the flag cannot take the words after it as keys.
    let mut keys = Vec::new();
    let mut paths = Vec::new();
    for word in &args.paths {
        match as_key(word) {
            Some(key) => keys.push(key.to_owned()),
            None => paths.push(word.clone()),
        }
    }
    ensure!(!paths.is_empty(), "expected a transcript or a folder of them, found none");
    let files = find_files(&paths)?;
    let subject = args.subject.subject(&keys)?;
    subject.shake_hands()?;
    subject.check_options()?;

    let jobs = args.jobs.map_or_else(cores, usize::from);
    let bar = ProgressBar::new(files.len() as u64);
    let tests = check_files(&files, &subject, jobs, args.bless, || bar.inc(1))?;
    bar.finish_and_clear();
    let lists_passes = tests.len() <= LISTED;
    for test in &tests {
        show(test, lists_passes);
    }
    let failed = tests.iter().filter(|test| test.failure.is_some()).count();
    let blessed = tests.iter().filter(|test| test.blessed).count();
    let passed = tests.len() - failed - blessed;
    let totals = if args.bless {
        format!("{passed} passed, {blessed} blessed, {failed} failed")
    } else {
        format!("{passed} passed, {failed} failed")
    };
    args.subject.finish("check", &totals, &tests)?;
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The word as a setting of the engine, such as `option.Hash=64` or `simple`. `None` if it has no
/// such form, or names a file.
fn as_key(word: &Path) -> Option<&str> {
    let text = word.to_str()?;
    let has_form = text.contains('=') || SWITCHES.contains(&text);
    if has_form && !word.exists() { Some(text) } else { None }
}

/// Prints how a transcript came out. One that passed is printed only if `lists_passes`.
fn show(test: &TestResult, lists_passes: bool) {
    if let Some(summary) = test.summary()
        && let Some(failure) = &test.failure
    {
        say(format!("FAIL    {summary}\n{}", failure.details()).trim_end());
    } else if test.blessed {
        say(format_args!("blessed {}", test.name));
    } else if lists_passes {
        say(format_args!("ok      {}", test.name));
    }
}
