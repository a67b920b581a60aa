//! Sends a transcript's commands, and notes what the engine says to each, for `--bless`.

use std::collections::HashSet;
use std::time::Instant;

use super::pattern::Pattern;
use super::session::{CheckSession, LINE_COST, MAX_KEPT, is_chatter, verb};
use super::subject::Subject;
use super::transcript::{Action, Transcript};
use crate::referee::process::PipeError;

/// A line from the engine.
#[derive(Clone)]
pub(super) struct Heard {
    pub(super) text: String,
    /// The transcript's line that was sent last.
    pub(super) after: usize,
    /// A transcript must expect it.
    pub(super) is_answer: bool,
    /// It follows a `go` that the clock or a `stop` may end.
    pub(super) is_timed: bool,
    /// For the `bestmove` of a search that ends by a count, the `info` lines that sum it up.
    pub(super) summary: Vec<String>,
}

#[derive(Clone, Default)]
pub(super) struct Recording {
    pub(super) heard: Vec<Heard>,
    /// The expectations of `info` that a running search met. What else it said by then is chance.
    pub(super) met: Vec<usize>,
}

/// The error is a `TestFailure` if an answer never came.
pub(super) fn record(transcript: &Transcript, subject: &Subject) -> anyhow::Result<Recording> {
    let mut recorder = Recorder {
        session: CheckSession::start(subject)?,
        recording: Recording::default(),
        last_sent: 0,
        kept: 0,
        looked_at: 0,
        runs_on: false,
        is_timed: false,
        ended: false,
    };
    for (at, (line, action)) in transcript.steps.iter().enumerate() {
        recorder.act(*line, action, &transcript.steps[at + 1..]).map_err(|found| {
            recorder.session.fail(*line, format!("expected an answer to bless, found {found}"))
        })?;
    }
    Ok(recorder.recording)
}

struct Recorder<'a> {
    session: CheckSession<'a>,
    recording: Recording,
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

impl<'a> Recorder<'a> {
    /// The error is what came in place of an answer.
    fn act(&mut self, line: usize, action: &'a Action, later: &Steps) -> Result<(), String> {
        match action {
            _ if self.ended => {}
            Action::Send(command) => {
                self.last_sent = line;
                self.send(command, later)?;
            }
            Action::Close => {
                self.last_sent = line;
                self.session.client.close_input();
                self.read_to_end()?;
            }
            Action::Expect(pattern) if self.runs_on && is_chatter(pattern.first_word()) => {
                self.look_for(pattern, line)?;
            }
            Action::Skip(pattern) => self.session.skipped.push(pattern),
            Action::Forbid(pattern) => self.session.forbidden.push(pattern),
            _ => {}
        }
        Ok(())
    }

    fn send(&mut self, command: &'a str, later: &Steps) -> Result<(), String> {
        self.session.send(command)?;
        if !self.runs_on {
            self.looked_at = self.recording.heard.len();
        }
        let verb = verb(command);
        let lower = command.to_ascii_lowercase();
        let has = |names: &[&str]| lower.split_whitespace().any(|word| names.contains(&word));
        match verb.as_str() {
            "quit" => return self.read_to_end(),
            "stop" => self.runs_on = false,
            "go" | "perft" => {
                self.runs_on |= lower == "go" || has(&["infinite"]) || fate(later) == Fate::Stopped;
            }
            _ => {}
        }
        if verb == "go" {
            // Only a search that ends by a count alone gets as far in every run.
            self.is_timed =
                self.runs_on || !has(&["depth", "nodes"]) || has(&["movetime", "p1time", "p2time"]);
        }
        if !self.runs_on && self.session.owed().is_some() {
            match self.listen(|session, _| session.owed().is_none())? {
                None => {}
                Some(PipeError::Timeout)
                    if self.session.is_searching() && fate(later) != Fate::Awaited =>
                {
                    self.runs_on = true;
                }
                Some(error) => return Err(self.explain(error)),
            }
        }
        // The answer to an `isready` shows that the engine has said all that it will.
        let is_extra = verb != "isready";
        if is_extra {
            self.session.send("isready")?;
        }
        match self.listen(|_, line| line.trim().eq_ignore_ascii_case("readyok"))? {
            None if is_extra => _ = self.recording.heard.pop(),
            None => {}
            Some(PipeError::Closed) if is_extra && expects_the_end(later) => self.read_to_end()?,
            Some(error) => return Err(self.explain(error)),
        }
        Ok(())
    }

    /// Gives a running search the time to say what `pattern` expects. If it never does, it is stale.
    fn look_for(&mut self, pattern: &Pattern, line: usize) -> Result<(), String> {
        let mut fresh = self.recording.heard.iter().skip(self.looked_at);
        self.looked_at = match fresh.position(|heard| pattern.matches(&heard.text)) {
            Some(place) => self.looked_at + place + 1,
            None => match self.listen(|_, text| pattern.matches(text))? {
                None => self.recording.heard.len(),
                Some(PipeError::Timeout) => return Ok(()),
                Some(error) => return Err(self.explain(error)),
            },
        };
        self.recording.met.push(line);
        Ok(())
    }

    /// By the end of the output every command must have had its answer.
    fn read_to_end(&mut self) -> Result<(), String> {
        self.ended = true;
        match self.listen(|_, _| false)? {
            Some(PipeError::Timeout) => Err(self.explain(PipeError::Timeout)),
            Some(error) if self.session.owed().is_some() => Err(self.explain(error)),
            _ => Ok(()),
        }
    }

    /// Notes lines until one is `enough`, or gives the reason why none came. The error is a flood.
    fn listen(
        &mut self,
        enough: impl Fn(&CheckSession, &str) -> bool,
    ) -> Result<Option<PipeError>, String> {
        let until = Instant::now() + self.session.subject.timeout;
        while self.kept <= MAX_KEPT {
            let text = match self.session.client.receive_line(until) {
                Ok(text) => text,
                Err(error) => return Ok(Some(error)),
            };
            self.kept += text.len() + LINE_COST;
            let is_answer = self.session.is_answer(&text);
            let done = enough(&self.session, &text);
            let ends_by_count = verb(&text) == "bestmove" && !self.is_timed;
            let summary = if ends_by_count { summary(&self.recording.heard) } else { Vec::new() };
            let after = self.last_sent;
            let heard = Heard { text, after, is_answer, is_timed: self.is_timed, summary };
            self.recording.heard.push(heard);
            if done {
                return Ok(None);
            }
        }
        Err(format!("over {} MiB of output", MAX_KEPT >> 20))
    }

    fn explain(&mut self, error: PipeError) -> String {
        let owed = self.session.owed().map(|word| format!(", with a {word} still owed"));
        self.session.explain(error, self.session.subject.timeout) + &owed.unwrap_or_default()
    }
}

/// What the search that has just ended said last: the score of each rank, and its nodes.
fn summary(heard: &[Heard]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut ranks = HashSet::new();
    let mut has_nodes = false;
    for line in heard.iter().rev().take_while(|line| verb(&line.text) != "bestmove") {
        if verb(&line.text) != "info" || line.is_answer {
            continue;
        }
        let words =
            Vec::from_iter(line.text.split_whitespace().take_while(|&word| word != "string"));
        let rank = words.iter().skip_while(|&&word| word != "multipv").nth(1).unwrap_or(&"1");
        let is_last_score = words.contains(&"score") && ranks.insert(*rank);
        let is_last_count = words.contains(&"nodes") && !has_nodes && ranks.is_empty();
        has_nodes |= words.contains(&"nodes");
        if is_last_score || is_last_count {
            lines.push(line.text.clone());
        }
    }
    lines.reverse();
    lines
}

/// Whether the transcript has no more to say to the engine, and means it to end.
fn expects_the_end(later: &Steps) -> bool {
    for (_, action) in later {
        match action {
            Action::Exit(_) => return true,
            Action::Send(_) => return false,
            _ => {}
        }
    }
    false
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
    let mut quits = false;
    let mut starts_another = false;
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
