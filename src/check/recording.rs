//! Sends a transcript's commands, and notes what the engine says to each, for `--bless`.

use std::io;

use super::conversation::{Setup, Wait};
use super::failure::Failure;
use super::ledger::{Ledger, MAX_KEPT, verb, weight};
use super::transcript::{Action, Transcript};
use crate::arena::{Child, Silence};

/// A line from the engine.
pub(super) struct Heard {
    pub(super) text: String,
    /// The transcript's line that was sent last.
    pub(super) after: usize,
    /// A transcript must expect it.
    pub(super) is_answer: bool,
}

#[derive(Default)]
pub(super) struct Recording {
    pub(super) heard: Vec<Heard>,
    /// The lines of expectations that come while a search runs on, and so have no settled answer.
    pub(super) unsettled: Vec<usize>,
}

pub(super) fn record(
    transcript: &Transcript,
    setup: &Setup,
) -> io::Result<Result<Recording, Failure>> {
    let mut recorder = Recorder {
        child: Child::spawn(&setup.engine)?,
        ledger: Ledger::default(),
        recording: Recording::default(),
        kept: 0,
        runs_on: false,
    };
    for at in 0..transcript.steps.len() {
        if let Err(found) = recorder.act(&transcript.steps[at..], Wait::of(setup.timeout)) {
            return Ok(Err(Failure {
                line: Some(transcript.steps[at].0),
                cause: format!("expected an answer to bless, found {found}"),
                traffic: recorder.child.traffic(),
                stderr: recorder.child.stderr(),
            }));
        }
    }
    Ok(Ok(recorder.recording))
}

struct Recorder {
    child: Child,
    ledger: Ledger,
    recording: Recording,
    kept: usize,
    /// A search is meant to run until it is stopped, so its answer is not waited for.
    runs_on: bool,
}

impl Recorder {
    /// Takes the first of `steps`.
    fn act(&mut self, steps: &[(usize, Action)], wait: Wait) -> Result<(), String> {
        let Some(((line, action), later)) = steps.split_first() else { return Ok(()) };
        match action {
            Action::Send(command) => return self.send(command, *line, later, wait),
            Action::Close => {
                self.child.close_input();
                return self.hear_out(*line, wait);
            }
            Action::Expect(_) if self.runs_on => self.recording.unsettled.push(*line),
            Action::Skip(pattern) => self.ledger.skipped.push(pattern.clone()),
            Action::Forbid(pattern) => self.ledger.forbidden.push(pattern.clone()),
            _ => {}
        }
        Ok(())
    }

    fn send(
        &mut self,
        command: &str,
        line: usize,
        later: &[(usize, Action)],
        wait: Wait,
    ) -> Result<(), String> {
        // If this fails, so does listening, which says why.
        let _ = self.child.send(command, wait.until);
        self.ledger.sent(command);
        let verb = verb(command);
        match verb.as_str() {
            "quit" => return self.hear_out(line, wait),
            "stop" => self.runs_on = false,
            "go" | "perft" => self.runs_on |= is_endless(command) || is_stopped_later(later),
            _ => {}
        }
        while !self.runs_on && self.ledger.is_busy() {
            self.hear(line, wait)?.ok_or_else(|| wait.explain(Silence::Closed, &mut self.child))?;
        }
        // The answer to an `isready` shows that the engine has said all that it will.
        if verb != "isready" {
            let _ = self.child.send("isready", wait.until);
        }
        while let Some(heard) = self.hear(line, wait)? {
            if heard == "readyok" {
                self.recording.heard.pop_if(|_| verb != "isready");
                break;
            }
        }
        Ok(())
    }

    fn hear_out(&mut self, after: usize, wait: Wait) -> Result<(), String> {
        self.runs_on = false;
        while self.hear(after, wait)?.is_some() {}
        Ok(())
    }

    /// Notes the next line, and returns its first word. `None` is the end of the output.
    fn hear(&mut self, after: usize, wait: Wait) -> Result<Option<String>, String> {
        let text = match self.child.receive(wait.until) {
            Ok(text) => text,
            Err(Silence::Closed) => return Ok(None),
            Err(silence) => return Err(wait.explain(silence, &mut self.child)),
        };
        self.kept += weight(&text);
        if self.kept > MAX_KEPT {
            return Err(format!("over {} MiB of output", MAX_KEPT >> 20));
        }
        self.ledger.heard(&text);
        let (first, is_answer) = (verb(&text), self.ledger.is_answer(&text));
        self.recording.heard.push(Heard { text, after, is_answer });
        Ok(Some(first))
    }
}

fn is_endless(command: &str) -> bool {
    let command = command.to_ascii_lowercase();
    command == "go" || command.split_whitespace().any(|word| word == "infinite")
}

/// Whether the transcript ends a search itself, before it expects the result or starts another.
fn is_stopped_later(later: &[(usize, Action)]) -> bool {
    let decides = |(_, action): &(usize, Action)| match action {
        Action::Expect(pattern) => {
            matches!(pattern.first_word(), "bestmove" | "response").then_some(false)
        }
        Action::Send(command) => match verb(command).as_str() {
            "stop" => Some(true),
            "go" | "perft" => Some(false),
            _ => None,
        },
        _ => None,
    };
    later.iter().find_map(decides).unwrap_or(false)
}
