//! Rewrites a transcript's expectations from a recording, changing as little as it can.

use std::collections::VecDeque;

use super::pattern::Pattern;
use super::recording::{Heard, Recording};
use super::session::{is_chatter, verb};
use super::source::Edit;
use super::transcript::{Action, Transcript};
use crate::engine::protocol::is_error;
use crate::referee::report::{TestFailure, printable};

/// How much of a search's last `info` lines a new `bestmove` brings with it.
#[derive(Clone, Copy, Default)]
pub(super) enum Detail {
    #[default]
    Whole,
    Score,
    Nothing,
}

impl Detail {
    /// The order to try them in. An engine's nodes may vary, or even its score.
    pub(super) const FULLEST_FIRST: [Detail; 3] = [Detail::Whole, Detail::Score, Detail::Nothing];

    /// The pattern that expects this much of a line.
    fn pattern(self, line: &str) -> Option<String> {
        match self {
            Detail::Whole => Some(Pattern::quote(line)),
            Detail::Score => {
                let words = Vec::from_iter(line.split_whitespace());
                let start = words.iter().position(|&word| word == "score")?;
                let has_unit = matches!(words.get(start + 1), Some(&"cp" | &"mate"));
                let length = if has_unit { 3 } else { 2 };
                let score = words.get(start..start + length)?;
                Some(format!("info ... {} ...", Pattern::quote(&score.join(" "))))
            }
            Detail::Nothing => None,
        }
    }
}

/// The changes to a file, while they are worked out.
#[derive(Default)]
pub(super) struct Draft {
    /// One for each line.
    pub(super) edits: Vec<Edit>,
    detail: Detail,
    /// The last line that an expectation stands at or after. None may be put before it.
    reached: usize,
    /// The last command of whose `info` lines the transcript already expects one.
    described: Option<usize>,
    /// Why these changes must not be stored.
    refusal: Option<TestFailure>,
    /// An expectation of an `info` line was written.
    pub(super) has_info: bool,
}

impl Draft {
    pub(super) fn new(lines: usize, detail: Detail) -> Draft {
        Draft { edits: vec![Edit::default(); lines], detail, ..Draft::default() }
    }

    /// Compares each run of expectations with what was heard since the run before.
    pub(super) fn bless(
        &mut self,
        transcript: &Transcript,
        recording: Recording,
    ) -> Result<(), TestFailure> {
        let mut heard = VecDeque::from(recording.heard);
        let mut run = Vec::new();
        for (line, action) in &transcript.steps {
            match action {
                Action::Expect(_) if recording.met.binary_search(line).is_ok() => {}
                Action::Expect(pattern) => run.push((*line, pattern)),
                Action::Send(_) | Action::Close if !run.is_empty() => {
                    let before = heard.partition_point(|heard| heard.after < *line);
                    self.align(std::mem::take(&mut run), heard.drain(..before).collect());
                }
                _ => {}
            }
        }
        self.align(run, heard);
        match self.refusal.take() {
            Some(refusal) => Err(refusal),
            None => Ok(()),
        }
    }

    fn align(&mut self, mut run: Vec<(usize, &Pattern)>, mut heard: VecDeque<Heard>) {
        // A `readyok` may stand anywhere among a search's lines, so it stays where it is.
        run.retain(|(_, pattern)| !takes_readyok(pattern, &mut heard));
        let wanted = run.iter().filter(|(_, pattern)| wants_answer(pattern)).count();
        let answers = heard.iter().filter(|line| is_counted(line)).count();
        // How many more answers there are than expectations for them.
        let mut surplus = answers as isize - wanted as isize;
        for (place, &(line, pattern)) in run.iter().enumerate() {
            let next = run.get(place + 1).map(|&(_, next)| next);
            let found = self.partner(pattern, next, &mut heard, &mut surplus);
            self.replace(line, pattern, found);
        }
        for answer in heard.iter().filter(|heard| heard.is_answer) {
            self.add(answer);
        }
    }

    /// Takes the line that `pattern` now stands for, if any, and adds the new answers before it.
    fn partner(
        &mut self,
        pattern: &Pattern,
        next: Option<&Pattern>,
        heard: &mut VecDeque<Heard>,
        surplus: &mut isize,
    ) -> Option<Heard> {
        // New answers may stand before the skipped line that the pattern still matches.
        while let Some(answer) = heard.iter().position(is_counted)
            && let Some(own) = heard.iter().position(|it| pattern.matches(&it.text))
            && (!wants_answer(pattern) && *surplus > 0 && answer < own)
        {
            *surplus -= 1;
            for answer in heard.drain(..=answer).filter(|line| line.is_answer) {
                self.add(&answer);
            }
        }
        loop {
            let place = candidate(pattern, heard)?;
            let line = heard.drain(..=place).next_back()?;
            if pattern.matches(&line.text) || !wants_answer(pattern) {
                return Some(line);
            }
            if is_counted(&line) && *surplus < 0 && next.is_some_and(|it| it.matches(&line.text)) {
                *surplus += 1;
                heard.push_front(line);
                return None;
            }
            if !line.is_answer || (is_counted(&line) && *surplus <= 0) {
                return Some(line);
            }
            if is_counted(&line) {
                *surplus -= 1;
            }
            self.add(&line);
        }
    }

    fn add(&mut self, heard: &Heard) {
        self.reached = self.reached.max(heard.after);
        let mut lines = self.summary(heard);
        lines.push(self.expectation(&Pattern::quote(&heard.text), heard, false));
        self.edits[self.reached - 1].added.extend(lines);
    }

    /// The lines that pin the score before a `bestmove`, unless the transcript has its own.
    fn summary(&mut self, heard: &Heard) -> Vec<String> {
        let mut lines = Vec::new();
        if self.described != Some(heard.after) {
            for info in &heard.summary {
                if let Some(pattern) = self.detail.pattern(info) {
                    lines.push(self.expectation(&pattern, heard, false));
                }
            }
        }
        lines
    }

    /// The line that expects `heard` by `pattern`. It may be an error only in place of another.
    fn expectation(&mut self, pattern: &str, heard: &Heard, replaces_error: bool) -> String {
        if is_error(&heard.text) && !replaces_error {
            let cause = format!(
                "not blessed, since the engine answered with an error: '{}'; mend the command, or \
                 if the error is meant, expect it with a '<' line of your own",
                printable(&heard.text)
            );
            self.refusal.get_or_insert(TestFailure::new(Some(heard.after), cause));
        }
        self.has_info |= verb(pattern) == "info";
        format!("< {}", with_wildcards(pattern, heard.is_timed))
    }

    fn replace(&mut self, line: usize, pattern: &Pattern, found: Option<Heard>) {
        self.reached = line;
        let text = found.as_ref().map(|heard| &heard.text);
        if let Some(heard) = &found
            && verb(&heard.text) == "info"
        {
            self.described = Some(heard.after);
        }
        if text.is_some_and(|text| pattern.matches(text)) {
            return;
        }
        // A comment belongs on a line of its own, but one that was put here must not be lost.
        let has_mark = |text: &String| text.split_whitespace().any(|word| word.starts_with('#'));
        let bare = if text.is_some_and(has_mark) { None } else { pattern.before_comment() };
        let mut replacement = Vec::new();
        if let Some(heard) = &found {
            let (updated, _) = bare.as_ref().unwrap_or(pattern).updated(&heard.text);
            replacement = self.summary(heard);
            replacement.push(self.expectation(&updated, heard, pattern.names_error()));
        }
        let edit = &mut self.edits[line - 1];
        edit.replacement = Some(replacement);
        edit.saves_comment = bare.is_some();
    }
}

/// If the pattern expects a `readyok` that was heard, removes that.
fn takes_readyok(pattern: &Pattern, heard: &mut VecDeque<Heard>) -> bool {
    if pattern.first_word() != "readyok" {
        return false;
    }
    let is_expected = |line: &Heard| verb(&line.text) == "readyok" && pattern.matches(&line.text);
    let Some(place) = heard.iter().position(is_expected) else { return false };
    heard.remove(place);
    true
}

fn wants_answer(pattern: &Pattern) -> bool {
    !is_chatter(pattern.first_word())
}

/// An error or a forbidden `info` line must be expected too, but no answer's pattern can stand for it.
fn is_counted(heard: &Heard) -> bool {
    heard.is_answer && !is_chatter(&verb(&heard.text))
}

/// The line that `pattern` most likely stood for: no later than the next answer, and the first that
/// matches, or else the nearest of its kind, or else that answer.
fn candidate(pattern: &Pattern, heard: &VecDeque<Heard>) -> Option<usize> {
    let answer = heard.iter().position(|heard| heard.is_answer);
    let reach = answer.map_or(heard.len(), |place| place + 1);
    let is_akin = |text: &str| verb(text) == pattern.first_word() || pattern.matches(text);
    let akin = (0..reach).filter(|&place| is_akin(&heard[place].text));
    let nearest = akin.min_by_key(|&place| {
        let (_, words_changed) = pattern.updated(&heard[place].text);
        words_changed
    });
    if nearest.is_none() && wants_answer(pattern) { answer } else { nearest }
}

/// `pattern`, with wildcards for the figures that depend on the machine. In a search that the
/// clock or a `stop` ends, that is all of them.
fn with_wildcards(pattern: &str, is_timed: bool) -> String {
    if verb(pattern) != "info" {
        return pattern.to_owned();
    }
    // Free text has no figures that we know of.
    let is_timed = is_timed && pattern.split_whitespace().nth(1) != Some("string");
    let mut words: Vec<&str> = Vec::new();
    for word in pattern.split_whitespace() {
        let is_figure = word.parse::<f64>().is_ok();
        match words.last().copied() {
            Some("pv") if is_timed && is_figure => {
                words.push("...");
                break;
            }
            Some("time" | "nps" | "cpuload") if is_figure => words.push("*"),
            Some(name) if is_timed && is_figure && name != "multipv" => words.push("*"),
            _ => words.push(word),
        }
    }
    words.join(" ")
}
