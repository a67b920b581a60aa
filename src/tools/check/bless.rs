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

    /// The pattern that expects this much of an `info` line. `None` if the line has no such part,
    /// or if nothing is to be expected.
    fn pattern(self, line: &str) -> Option<String> {
        match self {
            Detail::Whole => Some(Pattern::quote(line)),
            Detail::Score => {
                let words = Vec::from_iter(line.split_whitespace());
                let start = words.iter().position(|&word| word == "score")?;
                let has_unit = matches!(words.get(start + 1), Some(&"cp" | &"mate"));
                // `score cp 12`, or only `score 12`.
                let length = if has_unit { 3 } else { 2 };
                let score = words.get(start..start + length)?;
                Some(format!("info ... {} ...", Pattern::quote(&score.join(" "))))
            }
            Detail::Nothing => None,
        }
    }
}

/// A `<` line of a transcript.
struct Expectation<'a> {
    line: usize,
    pattern: &'a Pattern,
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
    /// A draft that changes nothing yet, for a file of so many `lines`.
    pub(super) fn new(lines: usize, detail: Detail) -> Draft {
        Draft { edits: vec![Edit::default(); lines], detail, ..Draft::default() }
    }

    /// Edits the transcript's expectations to fit the recording. It fails if the engine gave an
    /// error that the transcript does not expect.
    ///
    /// A *run* is the `<` lines between two commands. Each run is compared with what was heard
    /// since the run before.
    pub(super) fn bless(
        &mut self,
        transcript: &Transcript,
        recording: Recording,
    ) -> Result<(), TestFailure> {
        let mut heard = VecDeque::from(recording.heard);
        let mut run = Vec::new();
        for (line, action) in &transcript.steps {
            match action {
                // A running search has met it, so it stays as it is.
                Action::Expect(_) if recording.met.binary_search(line).is_ok() => {}
                Action::Expect(pattern) => run.push(Expectation { line: *line, pattern }),
                Action::Send(_) | Action::Close if !run.is_empty() => {
                    let count_before = heard.partition_point(|heard| heard.after < *line);
                    let heard_before = heard.drain(..count_before).collect();
                    self.align(std::mem::take(&mut run), heard_before);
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

    /// Pairs a run of expectations with the lines heard, and edits the file where they differ.
    fn align(&mut self, mut run: Vec<Expectation<'_>>, mut heard: VecDeque<Heard>) {
        // A `readyok` may stand anywhere among a search's lines, so it stays where it is.
        run.retain(|expected| !take_readyok(expected.pattern, &mut heard));
        let wanted = run.iter().filter(|expected| wants_answer(expected.pattern)).count();
        let answers = heard.iter().filter(|line| is_proper_answer(line)).count();
        // How many more answers there are than expectations for them.
        let mut surplus = answers as isize - wanted as isize;
        for (place, expected) in run.iter().enumerate() {
            let Expectation { line, pattern } = *expected;
            if !wants_answer(pattern) {
                self.add_answers_before(pattern, &mut heard, &mut surplus);
            }
            let next_pattern = run.get(place + 1).map(|next| next.pattern);
            let found = self.take_partner(pattern, next_pattern, &mut heard, &mut surplus);
            self.replace(line, pattern, found);
        }
        for answer in heard.iter().filter(|line| line.is_answer) {
            self.add(answer);
        }
    }

    /// Adds expectations for the new answers that came before the line that `pattern` matches,
    /// which is chatter such as `info`. `surplus` is how many answers lack an expectation.
    fn add_answers_before(
        &mut self,
        pattern: &Pattern,
        heard: &mut VecDeque<Heard>,
        surplus: &mut isize,
    ) {
        while *surplus > 0
            && let Some(first_answer) = heard.iter().position(is_proper_answer)
            && let Some(first_match) = heard.iter().position(|line| pattern.matches(&line.text))
            && first_answer < first_match
        {
            *surplus -= 1;
            for answer in heard.drain(..=first_answer).filter(|line| line.is_answer) {
                self.add(&answer);
            }
        }
    }

    /// Takes from `heard` the line that `pattern` now stands for. `None` if the engine no longer
    /// says it. New answers that come first get expectations of their own.
    ///
    /// `surplus` is how many more answers are left than expectations for them. It tells a new
    /// answer (above 0) from a changed one (0) and a missing one (below 0).
    fn take_partner(
        &mut self,
        pattern: &Pattern,
        next_pattern: Option<&Pattern>,
        heard: &mut VecDeque<Heard>,
        surplus: &mut isize,
    ) -> Option<Heard> {
        loop {
            let place = candidate(pattern, heard)?;
            // The lines before it are chatter that nothing expects.
            heard.drain(..place);
            let line = heard.pop_front()?;
            if pattern.matches(&line.text) || !wants_answer(pattern) || !line.is_answer {
                return Some(line);
            }
            if is_proper_answer(&line) {
                let fits_next = next_pattern.is_some_and(|next| next.matches(&line.text));
                if *surplus < 0 && fits_next {
                    // An answer is missing, and it is this pattern's.
                    *surplus += 1;
                    heard.push_front(line);
                    return None;
                }
                if *surplus <= 0 {
                    // No answer is new, so this one has changed.
                    return Some(line);
                }
                *surplus -= 1;
            }
            self.add(&line);
        }
    }

    /// Adds an expectation for an answer that had none.
    fn add(&mut self, heard: &Heard) {
        self.reached = self.reached.max(heard.after);
        self.refuse_if_error(heard);
        let mut lines = self.summary(heard);
        lines.push(self.expectation(&Pattern::quote(&heard.text), heard));
        // Lines count from 1, and edits from 0.
        self.edits[self.reached - 1].added.extend(lines);
    }

    /// The new `<` lines that expect a search's last score, to go before its `bestmove`. There are
    /// none if the transcript already expects an `info` line of that search.
    fn summary(&mut self, heard: &Heard) -> Vec<String> {
        let mut lines = Vec::new();
        if self.described != Some(heard.after) {
            for info in &heard.summary {
                if let Some(pattern) = self.detail.pattern(info) {
                    lines.push(self.expectation(&pattern, heard));
                }
            }
        }
        lines
    }

    /// Marks the draft as refused if the line is an error, which usually means a wrong command.
    /// Only the first refusal is kept.
    fn refuse_if_error(&mut self, heard: &Heard) {
        if is_error(&heard.text) && self.refusal.is_none() {
            let cause = format!(
                "not blessed, since the engine answered with an error: '{}'; mend the command, or \
                 if the error is meant, expect it with a '<' line of your own",
                printable(&heard.text)
            );
            self.refusal = Some(TestFailure::new(Some(heard.after), cause));
        }
    }

    /// The `<` line that expects `heard` by `pattern`. It notes in `has_info` if that is an `info`
    /// line.
    fn expectation(&mut self, pattern: &str, heard: &Heard) -> String {
        self.has_info |= verb(pattern) == "info";
        format!("< {}", with_wildcards(pattern, heard.is_timed))
    }

    /// Makes the expectation on `line` fit what was `found` for it, or removes it if nothing was.
    fn replace(&mut self, line: usize, pattern: &Pattern, found: Option<Heard>) {
        self.reached = line;
        // A comment belongs on a line of its own, but one that was put here must not be lost.
        let mut without_comment = pattern.before_comment();
        let mut replacement = Vec::new();
        if let Some(heard) = &found {
            if verb(&heard.text) == "info" {
                self.described = Some(heard.after);
            }
            if pattern.matches(&heard.text) {
                return;
            }
            // If the engine itself says a `#`, the pattern's is no comment.
            if heard.text.split_whitespace().any(|word| word.starts_with('#')) {
                without_comment = None;
            }
            if !pattern.names_error() {
                self.refuse_if_error(heard);
            }
            let (updated, _) = without_comment.as_ref().unwrap_or(pattern).updated(&heard.text);
            replacement = self.summary(heard);
            replacement.push(self.expectation(&updated, heard));
        }
        let edit = &mut self.edits[line - 1];
        edit.replacement = Some(replacement);
        edit.saves_comment = without_comment.is_some();
    }
}

/// Removes from `heard` the `readyok` that the pattern expects. Returns whether there was one.
fn take_readyok(pattern: &Pattern, heard: &mut VecDeque<Heard>) -> bool {
    if pattern.first_word() != "readyok" {
        return false;
    }
    let is_expected = |line: &Heard| verb(&line.text) == "readyok" && pattern.matches(&line.text);
    let Some(place) = heard.iter().position(is_expected) else { return false };
    heard.remove(place);
    true
}

/// Whether the pattern is for an answer, such as `bestmove`, and not for chatter, such as `info`.
fn wants_answer(pattern: &Pattern) -> bool {
    !is_chatter(pattern.first_word())
}

/// Whether it is an answer proper. An error or a forbidden `info` line must be expected too, but no
/// answer's pattern can stand for it.
fn is_proper_answer(heard: &Heard) -> bool {
    heard.is_answer && !is_chatter(&verb(&heard.text))
}

/// The index of the line that `pattern` most likely stood for, no later than the next answer.
///
/// Of the lines that match it or share its first word, that is the one that differs least. If there
/// is none, a pattern for an answer gets the next answer, and one for chatter gets `None`.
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
        let word_before = words.last().copied();
        match word_before {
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
