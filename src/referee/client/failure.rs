//! All that can go wrong with an engine. It stays typed in the records, and is text only when shown.

use std::fmt;
use std::process::ExitStatus;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::game::{Hole, IllegalMove};
use crate::referee::process::LogLine;

/// A failure and the evidence for it. The engine has been killed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fault {
    pub(crate) cause: Failure,
    /// The last lines sent to the engine (`> `) and heard from it (`< `).
    pub(crate) traffic: Vec<String>,
    pub(crate) stderr: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Failure {
    /// Its options are wrong, or we lack what it takes to start it. That is no fault of the engine's.
    #[error("{why}")]
    Setup { why: String },
    #[error("{why}")]
    Start { why: String },
    #[error("ended with exit status: {code}")]
    Exit { code: i32 },
    #[error("ended with signal: {number}{}", signal_name(*.number))]
    Signal { number: i32 },
    #[error("closed a pipe")]
    ClosedPipe,
    #[error("{awaited} in {millis} ms{}", .hint.map(|hint| format!("; {hint}")).unwrap_or_default())]
    Timeout { awaited: Awaited, deadline: Deadline, millis: u64, hint: Option<Hint> },
    #[error("expected a hole after bestmove, found '{word}'{}", glue_hint(.word))]
    NoHole { word: String },
    #[error("played {hole}, but {why}")]
    IllegalMove { hole: Hole, why: IllegalMove },
    /// In MiB.
    #[error("used {used} MiB, over its limit of {limit}")]
    Memory { used: u64, limit: u64 },
    /// A record gives it only in words.
    #[error("{text}")]
    Other { text: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Awaited {
    #[error("input not read")]
    Read,
    #[error("no ugiok")]
    UgiOk,
    #[error("no readyok")]
    ReadyOk,
    #[error("no bestmove")]
    BestMove,
    #[error("no answer")]
    Answer,
}

/// The setting that gave a deadline.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Deadline {
    Handshake,
    /// The clock or the movetime, and the margin.
    Clock,
    Timeout,
}

/// Why no answer was heard, if the engine seems to have meant to give one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hint {
    #[error("its last line is unfinished, with no newline")]
    Unfinished,
    #[error("its bestmove is glued to an unfinished line, with no newline between")]
    Glued,
    #[error("it sent a bestmove before it was sent go")]
    Early,
}

impl Failure {
    /// The failure in words that may be published. They hold no path, and nothing that the engine
    /// wrote.
    pub(crate) fn public(&self) -> String {
        match self {
            Failure::Setup { .. } | Failure::Start { .. } => "could not be started".to_owned(),
            Failure::NoHole { .. } => "gave no hole after bestmove".to_owned(),
            _ => self.to_string(),
        }
    }

    /// Whether SIGHUP (1), SIGINT (2) or SIGTERM (15) ended it. A shell around the program exits
    /// with 128 more than the signal's number.
    pub(super) fn was_told_to_stop(&self) -> bool {
        matches!(
            self,
            Failure::Signal { number: 1 | 2 | 15 } | Failure::Exit { code: 129 | 130 | 143 }
        )
    }
}

impl From<ExitStatus> for Failure {
    fn from(status: ExitStatus) -> Failure {
        #[cfg(unix)]
        if let Some(number) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Failure::Signal { number };
        }
        Failure::Exit { code: status.code().unwrap_or_default() }
    }
}

impl Fault {
    /// The evidence as lines of a log, for an engine whose own log ended with it.
    pub(crate) fn as_log(&self) -> Vec<LogLine> {
        let log_line = |mark, text: &str| LogLine { time: Instant::now(), mark, text: text.into() };
        let mut log = Vec::new();
        for line in &self.traffic {
            // Each is a mark, a space and the text.
            if let Some(mark) = line.chars().next()
                && let Some(text) = line.get(2..)
            {
                log.push(log_line(mark, text));
            }
        }
        for line in &self.stderr {
            log.push(log_line('!', line));
        }
        log
    }
}

impl From<Failure> for Fault {
    fn from(cause: Failure) -> Fault {
        Fault { cause, traffic: Vec::new(), stderr: Vec::new() }
    }
}

/// The cause, and under it the evidence.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.cause)?;
        for (title, lines) in [("traffic", &self.traffic), ("standard error", &self.stderr)] {
            if !lines.is_empty() {
                write!(f, "\n  {title}:\n    {}", lines.join("\n    "))?;
            }
        }
        Ok(())
    }
}

/// A signal's name in brackets, such as ` (SIGKILL)`, or nothing if it is not known.
#[cfg_attr(not(unix), expect(unused_variables))]
fn signal_name(number: i32) -> String {
    #[cfg(unix)]
    if let Some(name) = signal_hook::low_level::signal_name(number) {
        return format!(" ({name})");
    }
    String::new()
}

/// Advice for a word such as `3info`, which is a hole with the next line run into it.
fn glue_hint(word: &str) -> &'static str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_glued = rest != word && ["bestmove", "info"].contains(&rest);
    if is_glued { "; two lines are glued, with no newline between" } else { "" }
}
