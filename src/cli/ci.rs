//! `--junit` and `--markdown`: a result in the forms that CI services show.
//!
//! However a run ends, these files describe it and no earlier one. So they say that it has not
//! finished from its start, until they are given its result or its error.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::output::JUNIT;
use crate::referee::report::{MARKDOWN, Markdown, code, with_section};
use crate::referee::report::{TestFailure, TestResult, write_junit};

/// GitHub's name for the file that every command of a step adds to.
const JOB_SUMMARY: &str = "GITHUB_STEP_SUMMARY";

#[derive(Default, clap::Args)]
pub(super) struct CiFlags {
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Also write the verdict as Markdown, for a job's summary or a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

/// The files that a command line names, even if it is a wrong call.
#[derive(Default)]
pub(super) struct CiCall {
    flags: CiFlags,
    command: &'static str,
}

impl CiCall {
    /// Finds the command, `--junit` and `--markdown` among the `words` after the program's name. It
    /// does without clap, so that even a call which clap refuses can be reported in those files.
    pub(super) fn new(words: &[OsString]) -> CiCall {
        let command = match words.first().and_then(|word| word.to_str()) {
            Some("match" | "report") => "match",
            Some("check") => "check",
            Some("compliance") => "compliance",
            Some("suite") => "suite",
            _ => return CiCall::default(),
        };
        let flags =
            CiFlags { junit: value_of("--junit", words), markdown: value_of("--markdown", words) };
        CiCall { flags, command }
    }

    /// Writes "it has not finished" over an earlier run's result. It is an error if a file is not
    /// ours to replace.
    pub(super) fn begin(&self) -> anyhow::Result<()> {
        let flags = CiFlags {
            junit: self.flags.junit.clone().filter(|path| can_be_written_anew(path)),
            markdown: self.flags.markdown.clone().filter(|path| can_be_written_anew(path)),
        };
        flags.write_failure(self.command, "it has not finished")
    }

    /// Writes the run's error to the files. Only its first line goes there, since the rest may
    /// quote an engine.
    pub(super) fn fail(&self, error: &str) {
        let _ = self.flags.write_failure(self.command, error.lines().next().unwrap_or_default());
    }
}

impl CiFlags {
    pub(super) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        [&self.junit, &self.markdown].into_iter().flatten().cloned()
    }

    /// Writes each file, even if the other cannot be written.
    pub(super) fn write(
        &self,
        command: &str,
        checks: &[TestResult],
        markdown: &Markdown,
    ) -> anyhow::Result<()> {
        let junit_written = match &self.junit {
            Some(path) => JUNIT.write(path, |out| write_junit(out, command, checks)),
            None => Ok(()),
        };
        let markdown_written = match &self.markdown {
            Some(path) => write_markdown(path, command, markdown),
            None => Ok(()),
        };
        junit_written.and(markdown_written)
    }

    /// Writes files which say that `command` has no result, because of `cause`.
    fn write_failure(&self, command: &str, cause: &str) -> anyhow::Result<()> {
        let failure = Some(TestFailure { cause: cause.to_owned(), ..TestFailure::default() });
        let check = TestResult { name: "the run".to_owned(), failure, ..TestResult::default() };
        let verdict = format!("Failed: {command} has no result");
        let markdown = Markdown { verdict, lines: vec![code(cause)], details: String::new() };
        self.write(command, &[check], &markdown)
    }
}

/// Puts the section of `command` in a Markdown file, and keeps the others. GitHub's job summary is
/// only added to.
fn write_markdown(path: &Path, command: &str, summary: &Markdown) -> anyhow::Result<()> {
    if is_job_summary(path) {
        let section = with_section("", command, summary);
        return append(path, &section).with_context(|| format!("cannot write {}", path.display()));
    }
    MARKDOWN.check(path)?;
    let old = if path.is_file() { fs::read_to_string(path)? } else { String::new() };
    let new = with_section(&old, command, summary);
    MARKDOWN.write(path, |out| out.write_all(new.as_bytes()))
}

/// Adds a section to a file, with a blank line after any text that is there.
fn append(path: &Path, section: &str) -> io::Result<()> {
    let mut file = File::options().create(true).append(true).open(path)?;
    let gap = if file.metadata()?.len() > 0 { "\n" } else { "" };
    write!(file, "{gap}{section}")
}

/// Whether a later write can replace what is written to `path` now. It cannot in a pipe, a device
/// or a job's summary.
fn can_be_written_anew(path: &Path) -> bool {
    let is_pipe_or_device = path.exists() && !path.is_file() && !path.is_dir();
    !is_pipe_or_device && !is_job_summary(path)
}

fn is_job_summary(path: &Path) -> bool {
    std::env::var_os(JOB_SUMMARY).is_some_and(|summary| path == summary)
}

/// The value of a flag, as `FLAG VALUE` or `FLAG=VALUE`.
fn value_of(flag: &str, words: &[OsString]) -> Option<PathBuf> {
    if let Some(place) = words.iter().position(|word| word == flag)
        && let Some(next) = words.get(place + 1)
        && !next.as_encoded_bytes().starts_with(b"-")
    {
        return Some(PathBuf::from(next));
    }
    let prefix = format!("{flag}=");
    words.iter().find_map(|word| word.to_str()?.strip_prefix(&prefix)).map(PathBuf::from)
}
