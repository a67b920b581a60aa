//! Why a transcript failed, in words for the person who must fix it.

use std::fmt;

use crate::client::Fault;
use crate::io::sanitise;

/// The most characters of one line that are shown.
const WIDTH: usize = 400;

#[derive(Clone, Debug, Default, PartialEq)]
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
