//! Plays one transcript against a fresh engine.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::bail;

use super::pattern::Pattern;
use super::session::{CheckSession, LINE_COST, MAX_KEPT, verb};
use super::subject::Subject;
use super::transcript::{Action, Transcript};
use crate::engine::protocol::is_error;
use crate::referee::process::PipeError;
use crate::referee::report::{TestFailure, printable};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// An error must be expected, and at the end the engine must quit with nothing more to say.
    Strict,
    /// As under a runner, errors are passed over, and the engine is killed at the end.
    Lenient,
}

/// Plays the transcript against a fresh engine. The error is a `TestFailure` if the engine departs
/// from it.
pub(super) fn replay(transcript: &Transcript, subject: &Subject, mode: Mode) -> anyhow::Result<()> {
    let last_line = transcript.steps.last().map(|&(line, _)| line);
    if !transcript.expects_something() {
        let cause = "the transcript expects nothing; add a '<' line, or run with --bless";
        bail!(TestFailure::new(last_line, cause));
    }
    let mut replay = Replay {
        session: CheckSession::start(subject)?,
        mode,
        isreadys: VecDeque::new(),
        readyoks: 0,
        overtaken: VecDeque::new(),
        last_sent: Instant::now(),
        within: None,
        tidy: false,
    };
    for (line, action) in &transcript.steps {
        replay.act(action).map_err(|cause| replay.session.fail(*line, cause))?;
    }
    let has_exited = transcript.steps.iter().any(|(_, action)| matches!(action, Action::Exit(_)));
    if mode == Mode::Strict
        && !has_exited
        && let Some(line) = last_line
    {
        replay.quit().map_err(|cause| replay.session.fail(line, cause))?;
    }
    Ok(())
}

/// Where the `readyok` for an `isready` may come.
#[derive(Clone, Copy, PartialEq)]
enum ReadyOrder {
    /// In its place among the other answers.
    Ordered,
    /// It was asked for during a search, so it may come before or after the search's lines.
    Unordered,
}

struct Replay<'a> {
    session: CheckSession<'a>,
    mode: Mode,
    /// Each `isready` whose answer the transcript has yet to pass.
    isreadys: VecDeque<ReadyOrder>,
    /// How many of them are answered. Answers look alike, so the first to come is the first one's.
    readyoks: usize,
    /// Lines that came before an unordered `readyok`, and are still to be looked at.
    overtaken: VecDeque<String>,
    last_sent: Instant,
    within: Option<Duration>,
    tidy: bool,
}

impl<'a> Replay<'a> {
    /// Carries out one action. The error says how the engine departed from it.
    fn act(&mut self, action: &'a Action) -> Result<(), String> {
        match action {
            Action::Send(command) => {
                if verb(command) == "isready" {
                    let is_searching = self.session.is_searching();
                    let order =
                        if is_searching { ReadyOrder::Unordered } else { ReadyOrder::Ordered };
                    self.isreadys.push_back(order);
                }
                self.session.send(command)?;
                self.last_sent = Instant::now();
            }
            Action::Close => {
                self.session.client.close_input();
                self.last_sent = Instant::now();
            }
            Action::Expect(pattern) => self.expect(pattern)?,
            Action::Silence(length) => self.expect_silence(*length)?,
            Action::Exit(code) => self.expect_exit(*code)?,
            Action::Within(length) => self.within = Some(*length + self.session.subject.margin),
            Action::Skip(pattern) => self.session.skipped.push(pattern),
            Action::Forbid(pattern) => self.session.forbidden.push(pattern),
            Action::Tidy => self.tidy = true,
        }
        Ok(())
    }

    /// Ends the engine, to learn whether it had more to say.
    fn quit(&mut self) -> Result<(), String> {
        self.within = None;
        self.session.send("quit")?;
        self.session.client.close_input();
        self.expect_exit(0)
    }

    /// The next expectation's deadline, and the time allowed, for messages. It uses up any `!
    /// within`, which holds for one expectation only.
    fn take_deadline(&mut self) -> (Instant, Duration) {
        let timeout = self.session.subject.timeout;
        match self.within.take() {
            Some(length) => (self.last_sent + length, length),
            None => (Instant::now() + timeout, timeout),
        }
    }

    /// Reads the engine's next answer, and fails unless it fits the pattern and comes in time.
    fn expect(&mut self, pattern: &Pattern) -> Result<(), String> {
        let (until, limit) = self.take_deadline();
        let is_unordered = self.isreadys.front() == Some(&ReadyOrder::Unordered);
        let line = if is_unordered && pattern.first_word() == "readyok" {
            self.unordered_readyok(until)
        } else {
            self.next_answer(Some(pattern), until)
        };
        let found = match line {
            Ok(line) if !pattern.expects(&line) => quoted(&line),
            Ok(line) if self.tidy && has_stray_spaces(&line) => {
                format!("{}, which has stray spaces or tabs", quoted(&line))
            }
            Ok(_) => return Ok(()),
            Err(error) => self.session.explain(error, limit),
        };
        Err(format!("expected '{}', found {found}", printable(pattern)))
    }

    /// Waits for an unordered `readyok`, and keeps the lines that come first for later. If those
    /// are too many to keep, it returns the latest instead.
    fn unordered_readyok(&mut self, until: Instant) -> Result<String, PipeError> {
        let mut kept: usize = self.overtaken.iter().map(|line| line.len() + LINE_COST).sum();
        while !self.cross_off_readyok(ReadyOrder::Unordered) {
            let Some(line) = self.receive(until)? else { continue };
            kept += line.len() + LINE_COST;
            if kept > MAX_KEPT {
                return Ok(line);
            }
            self.overtaken.push_back(line);
        }
        Ok("readyok".to_owned())
    }

    /// Crosses off the oldest `isready` of this kind that has had its `readyok`. Returns whether
    /// there was one.
    fn cross_off_readyok(&mut self, kind: ReadyOrder) -> bool {
        let mut answered = self.isreadys.iter().take(self.readyoks);
        let Some(place) = answered.position(|&order| order == kind) else { return false };
        self.readyoks -= 1;
        self.isreadys.remove(place);
        true
    }

    /// Reads the engine's next line, and counts it if it is a `readyok`. `None` if the line is not
    /// to be compared: an unordered `readyok`, or an error in lenient mode.
    fn receive(&mut self, until: Instant) -> Result<Option<String>, PipeError> {
        let line = self.session.client.receive_line(until)?;
        if line.trim() == "readyok"
            && let Some(&order) = self.isreadys.get(self.readyoks)
        {
            self.readyoks += 1;
            if order == ReadyOrder::Unordered {
                return Ok(None);
            }
        }
        if self.mode == Mode::Lenient && is_error(&line) {
            return Ok(None);
        }
        Ok(Some(line))
    }

    /// The next line that is `wanted`, or that a transcript must expect. Other lines are skipped.
    fn next_answer(
        &mut self,
        wanted: Option<&Pattern>,
        until: Instant,
    ) -> Result<String, PipeError> {
        loop {
            let next = match self.overtaken.pop_front() {
                Some(early) => Some(early),
                None => self.receive(until)?,
            };
            let Some(line) = next else { continue };
            if line.trim() == "readyok" {
                self.cross_off_readyok(ReadyOrder::Ordered);
            }
            self.session.hear(&line);
            if self.session.is_answer(&line) || wanted.is_some_and(|pattern| pattern.expects(&line))
            {
                return Ok(line);
            }
        }
    }

    /// Fails if the engine gives an answer, or ends, within this `length` of time.
    fn expect_silence(&mut self, length: Duration) -> Result<(), String> {
        let found = match self.next_answer(None, Instant::now() + length) {
            Err(PipeError::Timeout) => return Ok(()),
            Err(error) => self.session.explain(error, length),
            Ok(line) => quoted(&line),
        };
        Err(format!("expected {} ms of silence, found {found}", length.as_millis()))
    }

    /// Fails unless the engine exits in time with this `code`, and gives no more answers first.
    fn expect_exit(&mut self, code: i32) -> Result<(), String> {
        let (until, limit) = self.take_deadline();
        let mut extra = self.next_answer(None, until).ok();
        // An unordered `readyok` is never among those lines, but it must be expected too.
        if extra.is_none()
            && self.cross_off_readyok(ReadyOrder::Unordered)
            && self.session.is_answer("readyok")
        {
            extra = Some("readyok".to_owned());
        }
        if let Some(line) = extra {
            return Err(format!("expected no more answers, found {}", quoted(&line)));
        }
        let found = match self.session.client.wait(until) {
            Some(status) if status.code() == Some(code) => return Ok(()),
            Some(status) => status.to_string(),
            None => format!("it still running after {} ms", limit.as_millis()),
        };
        Err(format!("expected the engine to exit with {code}, found {found}"))
    }
}

/// Whether it has anything but single spaces between its words, or any at its ends.
fn has_stray_spaces(line: &str) -> bool {
    let between_spaces = line.split(' ');
    !between_spaces.eq(line.split_whitespace())
}

/// An unexpected line in quotes, for a message, with advice if it is an error.
fn quoted(line: &str) -> String {
    let advice =
        if is_error(line) { "; mend the command, or expect the error by name" } else { "" };
    format!("'{}'{advice}", printable(line))
}
