//! What `check` and `compliance` share: the flags that describe the engine, and the last line.

use std::io::{self, Write};
use std::time::Duration;

use super::ci::CiFlags;
use crate::referee::process::CommandLine;
use crate::referee::report::Markdown;
use crate::referee::report::TestResult;
use crate::referee::settings::EngineSpec;
use crate::tools::check::Subject;

#[derive(clap::Args)]
pub(super) struct SubjectFlags {
    /// The engine's command line. Settings such as option.Hash=64 may follow it, as in a match
    /// [default: this program]
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,

    /// How long to wait for an answer that has no time limit of its own
    #[arg(long, value_name = "MS", default_value_t = 10_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,

    /// How late an answer may be that has a time limit of its own
    #[arg(long, value_name = "MS", default_value_t = 250)]
    margin: u32,

    #[command(flatten)]
    ci: CiFlags,
}

impl SubjectFlags {
    /// The engine with the settings that `keys` give it.
    pub(super) fn subject(&self, keys: &[String]) -> anyhow::Result<Subject> {
        let command = match &self.engine {
            Some(command) => command.clone(),
            None => CommandLine::own()?.to_string(),
        };
        let mut words = vec![command];
        words.extend_from_slice(keys);
        let timeout = Duration::from_millis(self.timeout.into());
        let margin = Duration::from_millis(self.margin.into());
        Subject::new(&EngineSpec::from_words(&words)?, timeout, margin)
    }

    /// Prints the `totals`, and writes the files that were asked for.
    pub(super) fn finish(
        &self,
        command: &str,
        totals: &str,
        tests: &[TestResult],
    ) -> anyhow::Result<()> {
        say(totals);
        let word =
            if tests.iter().all(|test| test.failure.is_none()) { "Passed" } else { "Failed" };
        let markdown = Markdown::of_checks(format!("{word}: {command}, {totals}"), tests);
        self.ci.write(command, tests, &markdown)
    }
}

/// Prints a line of results. A closed standard output is ignored, so that the checks go on and the
/// exit code still tells how they came out.
pub(super) fn say(text: impl std::fmt::Display) {
    let _ = writeln!(io::stdout(), "{text}");
}
