//! An engine under a transcript: what it was sent, which answers it owes, and which lines are answers.

use std::time::{Duration, Instant};

use super::pattern::Pattern;
use super::subject::Subject;
use crate::engine::protocol::is_error;
use crate::referee::client::{Client, Failure};
use crate::referee::process::PipeError;
use crate::referee::report::{TestFailure, printable};

/// The most output that is kept in memory for later, in bytes, and what a line costs besides its text.
pub(super) const MAX_KEPT: usize = 16 << 20;
pub(super) const LINE_COST: usize = 64;

pub(super) struct CheckSession<'a> {
    pub(super) client: Client,
    pub(super) subject: &'a Subject,
    pub(super) skipped: Vec<&'a Pattern>,
    pub(super) forbidden: Vec<&'a Pattern>,
    last_command: &'a str,
    bestmoves_owed: usize,
    responses_owed: usize,
    /// One of the responses owed is a `perft`'s.
    is_counting: bool,
}

impl<'a> CheckSession<'a> {
    pub(super) fn start(subject: &'a Subject) -> anyhow::Result<CheckSession<'a>> {
        Ok(CheckSession {
            client: subject.start_with_options()?,
            subject,
            skipped: Vec::new(),
            forbidden: Vec::new(),
            last_command: "",
            bestmoves_owed: 0,
            responses_owed: 0,
            is_counting: false,
        })
    }

    /// Sends a command, and counts the answer that the engine now owes for it, if any.
    pub(super) fn send(&mut self, command: &'a str) -> Result<(), String> {
        let verb = verb(command);
        let is_perft = matches!(&*verb, "perft" | "split");
        if verb == "go" {
            self.bestmoves_owed += 1;
        }
        if is_perft || matches!(&*verb, "query" | "movelist") {
            self.responses_owed += 1;
        }
        self.is_counting |= is_perft;
        self.last_command = command;
        match self.client.send_line(command, Instant::now() + self.subject.timeout) {
            Err(PipeError::Timeout) => Err("the engine has stopped reading its input".to_owned()),
            // Whether a write beats an exit is chance. The next read tells of the exit.
            Ok(()) | Err(PipeError::Closed) => Ok(()),
        }
    }

    /// Takes note of a line from the engine, which may be one that it owed.
    pub(super) fn hear(&mut self, line: &str) {
        match verb(line).as_str() {
            "bestmove" => self.bestmoves_owed = self.bestmoves_owed.saturating_sub(1),
            "response" => self.responses_owed = self.responses_owed.saturating_sub(1),
            _ => {}
        }
        if self.responses_owed == 0 {
            self.is_counting = false;
        }
    }

    /// Whether a transcript must expect this line.
    pub(super) fn is_answer(&self, line: &str) -> bool {
        let is_harmless_chatter = is_chatter(&verb(line)) && !is_error(line);
        let is_skipped =
            is_harmless_chatter || self.skipped.iter().any(|pattern| pattern.expects(line));
        !is_skipped || self.forbidden.iter().any(|pattern| pattern.matches(line))
    }

    /// Whether a `go` or a `perft` may still be running.
    pub(super) fn is_searching(&self) -> bool {
        self.bestmoves_owed > 0 || self.is_counting
    }

    /// The first word of an answer that is still to come.
    pub(super) fn owed(&self) -> Option<&'static str> {
        if self.bestmoves_owed > 0 {
            Some("bestmove")
        } else if self.responses_owed > 0 {
            Some("response")
        } else {
            None
        }
    }

    /// Says what came in place of a line that was awaited for `limit`.
    pub(super) fn explain(&mut self, error: PipeError, limit: Duration) -> String {
        match error {
            PipeError::Timeout => format!("no such answer in {} ms", limit.as_millis()),
            PipeError::Closed => match self.client.wait(Instant::now() + Duration::from_secs(1)) {
                Some(status) => format!("that the engine had ended ({status})"),
                None => "that the engine had closed its output".to_owned(),
            },
        }
    }

    /// Kills the engine, and returns a failure at this `line` of the transcript, with the last
    /// lines that were exchanged.
    pub(super) fn fail(&mut self, line: usize, text: String) -> TestFailure {
        let mut failure = TestFailure::from(self.client.fail(Failure::Other { text }));
        // A search's lines can push the command that caused them out of sight.
        let shows_a_command = failure.traffic.iter().any(|shown| shown.starts_with('>'));
        if !self.last_command.is_empty() && !shows_a_command {
            let command = format!("> {}", printable(self.last_command));
            failure.traffic.splice(..0, [command, "...".to_owned()]);
        }
        TestFailure { line: Some(line), ..failure }
    }
}

/// A line's first word, in lower case.
pub(super) fn verb(line: &str) -> String {
    line.split_whitespace().next().unwrap_or_default().to_ascii_lowercase()
}

/// Whether lines with this first word are skipped unless a transcript says otherwise.
pub(super) fn is_chatter(verb: &str) -> bool {
    matches!(verb, "info" | "id" | "option" | "")
}
