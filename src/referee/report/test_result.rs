//! How a test came out, in words for the person who must fix it.

use std::fmt;
use std::time::{Duration, Instant};

use crate::io::sanitise;
use crate::referee::client::{Failure, Fault};

/// The most characters of one line that are shown.
const WIDTH: usize = 400;

/// How one file, one compliance check or one position came out.
#[derive(Default)]
pub(crate) struct TestResult {
    pub(crate) name: String,
    pub(crate) failure: Option<TestFailure>,
    pub(crate) blessed: bool,
    pub(crate) elapsed: Duration,
}

impl TestResult {
    /// Runs a test. An error that is no `TestFailure` is ours or the user's, and ends the whole run.
    pub(crate) fn of(
        name: String,
        test: impl FnOnce() -> anyhow::Result<()>,
    ) -> anyhow::Result<TestResult> {
        let started = Instant::now();
        let failure = match test() {
            Ok(()) => None,
            Err(error) => Some(error.downcast()?),
        };
        Ok(TestResult { name, failure, blessed: false, elapsed: started.elapsed() })
    }

    /// `file:line: cause`, if it failed.
    pub(crate) fn summary(&self) -> Option<String> {
        let TestFailure { line, cause, names_file, .. } = self.failure.as_ref()?;
        Some(match line {
            Some(line) => format!("{}:{line}: {cause}", self.name),
            None if *names_file => cause.clone(),
            None => format!("{}: {cause}", self.name),
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct TestFailure {
    /// The transcript's line, from 1. None if the whole file is at fault.
    pub(crate) line: Option<usize>,
    pub(crate) cause: String,
    /// The cause names the file already, as an error in reading it does.
    pub(crate) names_file: bool,
    /// What the client found wrong with the engine, if the failure came from there.
    pub(crate) fault: Option<Box<Failure>>,
    /// The last lines sent and received.
    pub(crate) traffic: Vec<String>,
    pub(crate) stderr: Vec<String>,
}

impl TestFailure {
    pub(crate) fn new(line: Option<usize>, cause: impl fmt::Display) -> TestFailure {
        TestFailure { line, cause: cause.to_string(), ..TestFailure::default() }
    }

    /// Whether the engine's process ended while it was needed.
    pub(crate) fn is_crash(&self) -> bool {
        matches!(self.fault.as_deref(), Some(Failure::Exit { .. } | Failure::Signal { .. }))
    }

    /// Whether the engine let a deadline of the client's pass.
    pub(crate) fn is_timeout(&self) -> bool {
        matches!(self.fault.as_deref(), Some(Failure::Timeout { .. }))
    }

    /// The evidence, as indented lines.
    pub(crate) fn details(&self) -> String {
        let mut text = String::new();
        for (title, lines) in [("traffic", &self.traffic), ("standard error", &self.stderr)] {
            if !lines.is_empty() {
                text += &format!("  {title}:\n    {}\n", lines.join("\n    "));
            }
        }
        text
    }
}

impl From<Fault> for TestFailure {
    fn from(fault: Fault) -> TestFailure {
        let Fault { cause, traffic, stderr } = fault;
        let text = cause.to_string();
        let fault = Some(Box::new(cause));
        TestFailure { line: None, cause: text, names_file: false, fault, traffic, stderr }
    }
}

/// Untrusted text, shortened, and unable to steer a terminal.
pub(crate) fn printable(text: impl fmt::Display) -> String {
    let text = sanitise(text);
    match text.char_indices().nth(WIDTH) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
