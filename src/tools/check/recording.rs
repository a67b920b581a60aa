//! Sends a transcript's commands, and notes what the engine says to each, for `--bless`.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::bail;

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

/// Sends the transcript's commands to a fresh engine, and returns all that it said. The error is a
/// `TestFailure` if an answer never came.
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
    for (place, (line, action)) in transcript.steps.iter().enumerate() {
        let later = &transcript.steps[place + 1..];
        if let Err(found) = recorder.act(*line, action, later) {
            let cause = format!("expected an answer to bless, found {found}");
            bail!(recorder.session.fail(*line, cause));
        }
    }
    Ok(recorder.recording)
}

struct Recorder<'a> {
    session: CheckSession<'a>,
    recording: Recording,
    /// The transcript's line that was sent last.
    last_sent: usize,
    /// The bytes that the lines heard take up.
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

/// Actions of a transcript, each with its line.
type Steps = [(usize, Action)];

/// How the listening for some line ended.
enum Listened {
    Enough,
    /// That line never came.
    InVain(PipeError),
}

impl<'a> Recorder<'a> {
    /// Carries out the action on one `line` of the transcript, which the `later` steps follow. The
    /// error says what came in place of an answer.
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

    /// Sends a command, and notes all that the engine says to it.
    fn send(&mut self, command: &'a str, later: &Steps) -> Result<(), String> {
        self.session.send(command)?;
        if !self.runs_on {
            self.looked_at = self.recording.heard.len();
        }
        let verb = verb(command);
        match verb.as_str() {
            "quit" => return self.read_to_end(),
            "stop" => self.runs_on = false,
            "go" | "perft" => {
                self.runs_on |= is_endless(command) || fate_of_search(later) == Fate::Stopped
            }
            _ => {}
        }
        if verb == "go" {
            // Only a search that ends by a count alone gets as far in every run.
            self.is_timed = self.runs_on || !has_only_counts(command);
        }
        if !self.runs_on && self.session.owed().is_some() {
            self.await_owed_answers(later)?;
        }
        if verb == "isready" { self.await_readyok() } else { self.catch_up(later) }
    }

    /// Listens until each `go` and query has had its answer. A search that outlasts the wait may
    /// run on, unless the `later` steps need it to end by itself.
    fn await_owed_answers(&mut self, later: &Steps) -> Result<(), String> {
        match self.listen(|session, _| session.owed().is_none())? {
            Listened::Enough => Ok(()),
            Listened::InVain(PipeError::Timeout)
                if self.session.is_searching() && fate_of_search(later) != Fate::Awaited =>
            {
                self.runs_on = true;
                Ok(())
            }
            Listened::InVain(error) => Err(self.explain(error)),
        }
    }

    fn await_readyok(&mut self) -> Result<(), String> {
        match self.listen(|_, line| is_readyok(line))? {
            Listened::Enough => Ok(()),
            Listened::InVain(error) => Err(self.explain(error)),
        }
    }

    /// Sends an `isready` of its own. The answer shows that the engine has said all that it will,
    /// and is left out of the recording.
    fn catch_up(&mut self, later: &Steps) -> Result<(), String> {
        self.session.send("isready")?;
        match self.listen(|_, line| is_readyok(line))? {
            Listened::Enough => {
                self.recording.heard.pop();
                Ok(())
            }
            Listened::InVain(PipeError::Closed) if expects_the_end(later) => self.read_to_end(),
            Listened::InVain(error) => Err(self.explain(error)),
        }
    }

    /// Waits for a running search to say what `pattern` expects, and notes the transcript's `line`
    /// as met. A timeout is no error: the expectation is then out of date, and will be rewritten.
    fn look_for(&mut self, pattern: &Pattern, line: usize) -> Result<(), String> {
        let mut fresh = self.recording.heard.iter().skip(self.looked_at);
        if let Some(place) = fresh.position(|heard| pattern.matches(&heard.text)) {
            self.looked_at += place + 1;
        } else {
            match self.listen(|_, text| pattern.matches(text))? {
                Listened::Enough => self.looked_at = self.recording.heard.len(),
                Listened::InVain(PipeError::Timeout) => return Ok(()),
                Listened::InVain(error) => return Err(self.explain(error)),
            }
        }
        self.recording.met.push(line);
        Ok(())
    }

    /// Notes all the rest of the output. By its end every command must have had its answer.
    fn read_to_end(&mut self) -> Result<(), String> {
        self.ended = true;
        let never_enough = |_: &CheckSession, _: &str| false;
        match self.listen(never_enough)? {
            Listened::InVain(PipeError::Timeout) => Err(self.explain(PipeError::Timeout)),
            Listened::InVain(error) if self.session.owed().is_some() => Err(self.explain(error)),
            _ => Ok(()),
        }
    }

    /// Records the engine's lines until one is `enough`, the timeout passes or the output ends. It
    /// fails only if there is too much output to keep.
    fn listen(&mut self, enough: impl Fn(&CheckSession, &str) -> bool) -> Result<Listened, String> {
        let until = Instant::now() + self.session.subject.timeout;
        while self.kept <= MAX_KEPT {
            let text = match self.session.client.receive_line(until) {
                Ok(text) => text,
                Err(error) => return Ok(Listened::InVain(error)),
            };
            self.kept += text.len() + LINE_COST;
            self.session.hear(&text);
            let is_answer = self.session.is_answer(&text);
            let done = enough(&self.session, &text);
            let ends_by_count = verb(&text) == "bestmove" && !self.is_timed;
            let summary = if ends_by_count { summary(&self.recording.heard) } else { Vec::new() };
            let after = self.last_sent;
            let heard = Heard { text, after, is_answer, is_timed: self.is_timed, summary };
            self.recording.heard.push(heard);
            if done {
                return Ok(Listened::Enough);
            }
        }
        Err(format!("over {} MiB of output", MAX_KEPT >> 20))
    }

    /// Says what came in place of a line, and which answer the engine still owes.
    fn explain(&mut self, error: PipeError) -> String {
        let found = self.session.explain(error, self.session.subject.timeout);
        match self.session.owed() {
            Some(word) => format!("{found}, with a {word} still owed"),
            None => found,
        }
    }
}

/// Whether a `go` or a `perft` asks for a search that only a `stop` ends.
fn is_endless(command: &str) -> bool {
    command.eq_ignore_ascii_case("go") || has_any_word(command, &["infinite"])
}

/// Whether a `go` is limited by a depth or by nodes, and by no time.
fn has_only_counts(go: &str) -> bool {
    has_any_word(go, &["depth", "nodes"]) && !has_any_word(go, &["movetime", "p1time", "p2time"])
}

fn has_any_word(command: &str, wanted: &[&str]) -> bool {
    command.to_ascii_lowercase().split_whitespace().any(|word| wanted.contains(&word))
}

fn is_readyok(line: &str) -> bool {
    line.trim().eq_ignore_ascii_case("readyok")
}

/// The `info` lines that sum up the search that has just ended: the last with a score for each
/// `multipv` rank, and the last with nodes if that comes after them.
fn summary(heard: &[Heard]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut scored_ranks = HashSet::new();
    let mut has_nodes = false;
    // From the last line back to the end of the search before.
    for line in heard.iter().rev() {
        let verb = verb(&line.text);
        if verb == "bestmove" {
            break;
        }
        if verb != "info" || line.is_answer {
            continue;
        }
        // What follows `string` is free text.
        let words =
            Vec::from_iter(line.text.split_whitespace().take_while(|&word| word != "string"));
        // Going backwards, the first score that is met for a rank is its last.
        let is_last_score = words.contains(&"score") && scored_ranks.insert(rank(&words));
        let is_last_count = words.contains(&"nodes") && !has_nodes && scored_ranks.is_empty();
        has_nodes |= words.contains(&"nodes");
        if is_last_score || is_last_count {
            lines.push(line.text.clone());
        }
    }
    lines.reverse();
    lines
}

/// The word after `multipv` in an `info` line. A line without one is of the first rank.
fn rank<'a>(words: &[&'a str]) -> &'a str {
    match words.windows(2).find(|pair| pair[0] == "multipv") {
        Some(pair) => pair[1],
        None => "1",
    }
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

/// Reads ahead in the transcript, to learn whether it waits for the running search or stops it.
fn fate_of_search(later: &Steps) -> Fate {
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
