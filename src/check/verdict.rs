//! How a test came out, in words for the person who must fix it.

use std::fmt;
use std::time::{Duration, Instant};

use crate::client::Fault;
use crate::io::sanitise;

/// The most characters of one line that are shown.
const WIDTH: usize = 400;

/// How one file, one compliance check or one position came out.
#[derive(Default)]
pub(crate) struct Verdict {
    pub(crate) name: String,
    pub(crate) failure: Option<Failure>,
    pub(crate) blessed: bool,
    pub(crate) elapsed: Duration,
}

impl Verdict {
    /// Runs a test. An error that is no `Failure` is ours or the user's, and ends the whole run.
    pub(super) fn of(
        name: String,
        test: impl FnOnce() -> anyhow::Result<()>,
    ) -> anyhow::Result<Verdict> {
        let started = Instant::now();
        let failure = test().err().map(anyhow::Error::downcast).transpose()?;
        Ok(Verdict { name, failure, blessed: false, elapsed: started.elapsed() })
    }

    /// `file:line: cause`, if it failed.
    pub(crate) fn summary(&self) -> Option<String> {
        let Failure { line, cause, .. } = self.failure.as_ref()?;
        Some(match line {
            Some(line) => format!("{}:{line}: {cause}", self.name),
            // An error in reading a file names it already.
            None if cause.contains(&self.name) => cause.clone(),
            None => format!("{}: {cause}", self.name),
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct Failure {
    /// The transcript's line, from 1. None if the whole file is at fault.
    pub(crate) line: Option<usize>,
    pub(crate) cause: String,
    /// The last lines sent and received.
    pub(crate) traffic: Vec<String>,
    pub(crate) stderr: Vec<String>,
}

impl Failure {
    pub(super) fn new(line: Option<usize>, cause: impl fmt::Display) -> Failure {
        Failure { line, cause: cause.to_string(), ..Failure::default() }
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

impl From<Fault> for Failure {
    fn from(Fault { cause, traffic, stderr }: Fault) -> Failure {
        Failure { line: None, cause: cause.to_string(), traffic, stderr }
    }
}

/// Untrusted text, shortened, and unable to steer a terminal.
pub(super) fn printable(text: impl fmt::Display) -> String {
    let text = sanitise(text);
    match text.char_indices().nth(WIDTH) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
