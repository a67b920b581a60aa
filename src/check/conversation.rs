//! Plays one transcript against a fresh engine.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use super::failure::{Failure, printable};
use super::ledger::{Ledger, MAX_KEPT, verb, weight};
use super::pattern::Pattern;
use super::readies::Readies;
use super::transcript::{Action, Transcript};
use crate::process::{Child, CommandLine, PipeError};

/// The engine to test, and how long to wait for it.
pub(crate) struct Setup {
    pub(crate) engine: CommandLine,
    /// For an answer that has no limit of its own.
    pub(crate) timeout: Duration,
    /// Added to each limit of an answer's own.
    pub(crate) margin: Duration,
}

/// What becomes of the engine after a transcript's last line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    /// It must quit, with nothing more to say.
    Quit,
    Kill,
}

/// A failure, if there was one. The error is an engine that could not be started.
pub(super) fn play(
    transcript: &Transcript,
    setup: &Setup,
    ending: Ending,
) -> io::Result<Option<Failure>> {
    let last = transcript.steps.last().map(|&(line, _)| line);
    if !transcript.expects_something() {
        let cause = "the transcript expects nothing; add a '<' line, or run with --bless";
        return Ok(Some(Failure::new(last, cause)));
    }
    let mut talk = Conversation::new(Child::spawn(&setup.engine)?, setup);
    for (line, action) in &transcript.steps {
        if let Err(cause) = talk.act(action) {
            return Ok(Some(talk.failure(Some(*line), cause)));
        }
    }
    if ending == Ending::Kill || talk.exited {
        return Ok(None);
    }
    Ok(talk.finish().err().map(|cause| talk.failure(last, cause)))
}

/// A deadline, and the length to name it by.
#[derive(Clone, Copy)]
pub(super) struct Wait {
    pub(super) until: Instant,
    length: Duration,
}

impl Wait {
    pub(super) fn of(length: Duration) -> Wait {
        Wait { until: Instant::now() + length, length }
    }

    /// Says what came in place of a line.
    pub(super) fn explain(self, silence: PipeError, child: &mut Child) -> String {
        match silence {
            PipeError::Timeout => format!("no such answer in {} ms", self.length.as_millis()),
            PipeError::Closed => match child.wait(Instant::now() + Duration::from_secs(1)) {
                Some(status) => format!("that the engine had ended ({status})"),
                None => "that the engine had closed its output".to_owned(),
            },
        }
    }
}

struct Conversation<'a> {
    child: Child,
    setup: &'a Setup,
    ledger: Ledger,
    readies: Readies,
    /// Lines that came before a loose `readyok`, and are still to be looked at.
    overtaken: VecDeque<String>,
    last_sent: (&'a str, Instant),
    within: Option<Duration>,
    tidy: bool,
    exited: bool,
}

impl<'a> Conversation<'a> {
    fn new(child: Child, setup: &'a Setup) -> Conversation<'a> {
        Conversation {
            child,
            setup,
            ledger: Ledger::default(),
            readies: Readies::default(),
            overtaken: VecDeque::new(),
            last_sent: ("", Instant::now()),
            within: None,
            tidy: false,
            exited: false,
        }
    }

    fn act(&mut self, action: &'a Action) -> Result<(), String> {
        match action {
            Action::Send(command) => self.send(command)?,
            Action::Expect(pattern) => self.expect(pattern)?,
            Action::Silence(length) => self.expect_silence(*length)?,
            Action::Exit(code) => self.expect_exit(*code)?,
            Action::Within(length) => self.within = Some(*length + self.setup.margin),
            Action::Skip(pattern) => self.ledger.skipped.push(pattern.clone()),
            Action::Forbid(pattern) => self.ledger.forbidden.push(pattern.clone()),
            Action::Tidy => self.tidy = true,
            Action::Close => {
                self.child.close_input();
                self.last_sent.1 = Instant::now();
            }
        }
        Ok(())
    }

    /// Ends the engine, to learn whether it had more to say.
    fn finish(&mut self) -> Result<(), String> {
        self.within = None;
        self.send("quit")?;
        self.child.close_input();
        self.expect_exit(0)
    }

    fn send(&mut self, command: &'a str) -> Result<(), String> {
        if verb(command) == "isready" {
            self.readies.sent(self.ledger.is_busy());
        }
        self.ledger.sent(command);
        let sent = self.child.send(command, Wait::of(self.setup.timeout).until);
        self.last_sent = (command, Instant::now());
        match sent {
            Err(PipeError::Timeout) => Err("the engine has stopped reading its input".to_owned()),
            // Whether a write beats an exit is chance. The next expectation tells of the exit.
            Ok(()) | Err(PipeError::Closed) => Ok(()),
        }
    }

    fn wait(&mut self) -> Wait {
        let own =
            self.within.take().map(|length| Wait { until: self.last_sent.1 + length, length });
        own.unwrap_or_else(|| Wait::of(self.setup.timeout))
    }

    fn expect(&mut self, pattern: &Pattern) -> Result<(), String> {
        let wait = self.wait();
        let found = if self.readies.is_next_loose() && pattern.first_word() == "readyok" {
            self.loose_ready(wait)
        } else {
            let line = self.next_answer(Some(pattern), wait);
            line.map_err(|silence| wait.explain(silence, &mut self.child))
        };
        let found = match found {
            Ok(line) if !pattern.matches(&line) => format!("'{}'", printable(line)),
            Ok(line) if self.tidy && !line.split(' ').eq(line.split_whitespace()) => {
                format!("'{}', which has stray spaces or tabs", printable(line))
            }
            Ok(_) => return Ok(()),
            Err(instead) => instead,
        };
        Err(format!("expected '{}', found {found}", printable(pattern)))
    }

    /// Waits for a `readyok` that has no fixed place among the other lines.
    fn loose_ready(&mut self, wait: Wait) -> Result<String, String> {
        let mut kept = self.overtaken.iter().map(|line| weight(line)).sum::<usize>();
        while !self.readies.take_loose() {
            let line = self.receive(wait).map_err(|why| wait.explain(why, &mut self.child))?;
            kept += line.as_deref().map_or(0, weight);
            if kept > MAX_KEPT {
                return Err("a flood of other lines".to_owned());
            }
            self.overtaken.extend(line);
        }
        Ok("readyok".to_owned())
    }

    /// The engine's next line, or `None` if that was a loose `readyok`.
    fn receive(&mut self, wait: Wait) -> Result<Option<String>, PipeError> {
        let line = self.child.receive(wait.until)?;
        let loose = line.trim() == "readyok" && self.readies.heard();
        Ok((!loose).then_some(line))
    }

    /// The next line that is `wanted`, or that may not be skipped.
    fn next_answer(&mut self, wanted: Option<&Pattern>, wait: Wait) -> Result<String, PipeError> {
        loop {
            let early = self.overtaken.pop_front();
            let Some(line) = (if early.is_some() { early } else { self.receive(wait)? }) else {
                continue;
            };
            self.ledger.heard(&line);
            if line.trim() == "readyok" {
                self.readies.take_fixed();
            }
            if wanted.is_some_and(|it| it.matches(&line)) || self.ledger.is_answer(&line) {
                return Ok(line);
            }
        }
    }

    fn expect_silence(&mut self, length: Duration) -> Result<(), String> {
        let wait = Wait::of(length);
        let found = match self.next_answer(None, wait) {
            Err(PipeError::Timeout) => return Ok(()),
            Err(PipeError::Closed) => wait.explain(PipeError::Closed, &mut self.child),
            Ok(line) => format!("'{}'", printable(line)),
        };
        Err(format!("expected {} ms of silence, found {found}", length.as_millis()))
    }

    fn expect_exit(&mut self, code: i32) -> Result<(), String> {
        let wait = self.wait();
        let status = match self.next_answer(None, wait) {
            Ok(line) => {
                return Err(format!("expected no more answers, found '{}'", printable(line)));
            }
            Err(_) if self.readies.take_loose() && self.ledger.is_answer("readyok") => {
                return Err("expected no more answers, found 'readyok'".to_owned());
            }
            Err(_) => self.child.wait(wait.until),
        };
        self.exited = true;
        let found = match status {
            Some(status) if status.code() == Some(code) => return Ok(()),
            Some(status) => status.to_string(),
            None => format!("it still running after {} ms", wait.length.as_millis()),
        };
        Err(format!("expected the engine to exit with {code}, found {found}"))
    }

    fn failure(&self, line: Option<usize>, cause: String) -> Failure {
        let mut traffic = self.child.traffic();
        // A search's lines can push the command that caused them out of sight.
        if !self.last_sent.0.is_empty() && !traffic.iter().any(|line| line.starts_with('>')) {
            traffic.splice(..0, [format!("> {}", printable(self.last_sent.0)), "...".to_owned()]);
        }
        Failure { line, cause, traffic, stderr: self.child.stderr() }
    }
}
