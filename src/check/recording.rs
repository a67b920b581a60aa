//! Sends a transcript's commands, and notes what the engine says to each, for `--bless`.

use std::io;
use std::time::Duration;

use super::conversation::{Setup, Wait};
use super::doubts::is_counted_search;
use super::failure::Failure;
use super::ledger::{Ledger, MAX_KEPT, is_chatter, verb, weight};
use super::pattern::Pattern;
use super::transcript::{Action, Transcript};
use crate::process::{Child, PipeError};

/// A line from the engine.
pub(super) struct Heard {
    pub(super) text: String,
    /// The transcript's line that was sent last.
    pub(super) after: usize,
    /// A transcript must expect it.
    pub(super) is_answer: bool,
    /// It follows a `go` that the clock or a `stop` may end.
    pub(super) is_timed: bool,
}

#[derive(Default)]
pub(super) struct Recording {
    pub(super) heard: Vec<Heard>,
    /// The expectations of `info` that a running search met. What else it said by then is chance.
    pub(super) met: Vec<usize>,
}

pub(super) fn record(
    transcript: &Transcript,
    setup: &Setup,
) -> io::Result<Result<Recording, Failure>> {
    let mut recorder = Recorder {
        child: Child::spawn(&setup.engine)?,
        ledger: Ledger::default(),
        recording: Recording::default(),
        timeout: setup.timeout,
        last_sent: 0,
        kept: 0,
        looked_at: 0,
        runs_on: false,
        is_timed: false,
        ended: false,
    };
    for at in 0..transcript.steps.len() {
        if let Err(found) = recorder.act(&transcript.steps[at..]) {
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
    timeout: Duration,
    /// The transcript's line that was sent last.
    last_sent: usize,
    kept: usize,
    /// How many of the lines heard are too early to meet the next expectation.
    looked_at: usize,
    /// A search is meant to run until it is stopped, so its answer is not waited for.
    runs_on: bool,
    /// The clock or a `stop` may end the last search.
    is_timed: bool,
    /// The engine's output has ended, as the transcript meant it to.
    ended: bool,
}

type Steps = [(usize, Action)];

impl Recorder {
    /// Takes the first of `steps`. The error is what came in place of an answer.
    fn act(&mut self, steps: &Steps) -> Result<(), String> {
        let Some(((line, action), later)) = steps.split_first() else { return Ok(()) };
        match action {
            _ if self.ended => {}
            Action::Send(command) => {
                self.last_sent = *line;
                return self.send(command, later);
            }
            Action::Close => {
                self.last_sent = *line;
                self.child.close_input();
                return self.hear_out();
            }
            Action::Expect(pattern) if self.runs_on && is_chatter(pattern.first_word()) => {
                return self.look_for(pattern, *line);
            }
            Action::Skip(pattern) => self.ledger.skipped.push(pattern.clone()),
            Action::Forbid(pattern) => self.ledger.forbidden.push(pattern.clone()),
            _ => {}
        }
        Ok(())
    }

    fn send(&mut self, command: &str, later: &Steps) -> Result<(), String> {
        // If this fails, so does listening, which says why.
        let _ = self.child.send(command, Wait::of(self.timeout).until);
        self.ledger.sent(command);
        if !self.runs_on {
            self.looked_at = self.recording.heard.len();
        }
        let verb = verb(command);
        match verb.as_str() {
            "quit" => return self.hear_out(),
            "stop" => self.runs_on = false,
            "go" | "perft" => self.runs_on |= is_endless(command) || fate(later) == Fate::Stopped,
            _ => {}
        }
        if verb == "go" {
            self.is_timed = self.runs_on || !is_counted_search(command);
        }
        if !self.runs_on && self.ledger.owed().is_some() {
            match self.listen(|ledger, _| ledger.owed().is_none())? {
                Ok(()) => {}
                Err(PipeError::Timeout)
                    if self.ledger.is_busy() && fate(later) != Fate::Awaited =>
                {
                    self.runs_on = true;
                }
                Err(silence) => return Err(self.explain(silence)),
            }
        }
        self.catch_up(verb == "isready", later)
    }

    /// Waits for the answer to an `isready`, which shows that the engine has said all that it will.
    fn catch_up(&mut self, is_sent: bool, later: &Steps) -> Result<(), String> {
        if !is_sent {
            let _ = self.child.send("isready", Wait::of(self.timeout).until);
        }
        match self.listen(|_, line| verb(line) == "readyok")? {
            Ok(()) => _ = self.recording.heard.pop_if(|_| !is_sent),
            Err(PipeError::Closed) if !is_sent && expects_the_end(later) => return self.hear_out(),
            Err(silence) => return Err(self.explain(silence)),
        }
        Ok(())
    }

    /// Gives a running search the time to say what `pattern` expects. If it never does, it is stale.
    fn look_for(&mut self, pattern: &Pattern, line: usize) -> Result<(), String> {
        let mut fresh = self.recording.heard.iter().skip(self.looked_at);
        self.looked_at = match fresh.position(|heard| pattern.matches(&heard.text)) {
            Some(place) => self.looked_at + place + 1,
            None => match self.listen(|_, text| pattern.matches(text))? {
                Ok(()) => self.recording.heard.len(),
                Err(PipeError::Timeout) => return Ok(()),
                Err(silence) => return Err(self.explain(silence)),
            },
        };
        self.recording.met.push(line);
        Ok(())
    }

    /// Listens to the end of the output, by which every command must have had its answer.
    fn hear_out(&mut self) -> Result<(), String> {
        self.ended = true;
        match self.listen(|_, _| false)? {
            Err(silence) if silence == PipeError::Timeout || self.ledger.owed().is_some() => {
                Err(self.explain(silence))
            }
            _ => Ok(()),
        }
    }

    /// Notes lines until one is `enough`, or there is silence. The outer error is a flood.
    fn listen(
        &mut self,
        enough: impl Fn(&Ledger, &str) -> bool,
    ) -> Result<Result<(), PipeError>, String> {
        let until = Wait::of(self.timeout).until;
        loop {
            let text = match self.child.receive(until) {
                Ok(text) => text,
                Err(silence) => return Ok(Err(silence)),
            };
            self.kept += weight(&text);
            if self.kept > MAX_KEPT {
                return Err(format!("over {} MiB of output", MAX_KEPT >> 20));
            }
            self.ledger.heard(&text);
            let (done, is_answer) = (enough(&self.ledger, &text), self.ledger.is_answer(&text));
            let (after, is_timed) = (self.last_sent, self.is_timed);
            self.recording.heard.push(Heard { text, after, is_answer, is_timed });
            if done {
                return Ok(Ok(()));
            }
        }
    }

    fn explain(&mut self, silence: PipeError) -> String {
        let owed = self.ledger.owed().map(|word| format!(", with a {word} still owed"));
        Wait::of(self.timeout).explain(silence, &mut self.child) + &owed.unwrap_or_default()
    }
}

fn is_endless(command: &str) -> bool {
    let command = command.to_ascii_lowercase();
    command == "go" || command.split_whitespace().any(|word| word == "infinite")
}

/// Whether the transcript has no more to say to the engine, and means it to end.
fn expects_the_end(later: &Steps) -> bool {
    let decides = |(_, action): &(usize, Action)| match action {
        Action::Exit(_) => Some(true),
        Action::Send(_) => Some(false),
        _ => None,
    };
    later.iter().find_map(decides).unwrap_or(false)
}

/// What the rest of a transcript does with a search that is running.
#[derive(PartialEq)]
enum Fate {
    /// It needs the search to end by itself.
    Awaited,
    /// It ends the search itself.
    Stopped,
    /// It would end the search, but does not say whether it means to.
    Open,
}

fn fate(later: &Steps) -> Fate {
    let (mut quits, mut starts_another) = (false, false);
    for (_, action) in later {
        match action {
            Action::Expect(pattern) if matches!(pattern.first_word(), "bestmove" | "response") => {
                return if quits { Fate::Stopped } else { Fate::Awaited };
            }
            Action::Send(command) if !quits => match verb(command).as_str() {
                "stop" => return if starts_another { Fate::Open } else { Fate::Stopped },
                "go" | "perft" => starts_another = true,
                "quit" => quits = true,
                _ => {}
            },
            _ => {}
        }
    }
    if quits { Fate::Open } else { Fate::Awaited }
}
