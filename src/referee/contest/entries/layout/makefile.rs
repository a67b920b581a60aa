//! As much of a makefile as says what it builds.

use std::collections::{BTreeMap, BTreeSet};

use super::roles::is_test;
use crate::referee::contest::entries::paths::stem_of;
use crate::referee::contest::entries::text::before;

/// In bytes. Variables that name each other could otherwise grow without end.
const MAX_EXPANSION: usize = 4096;
/// The most targets of one rule that are noted, since each gets a copy of its prerequisites.
const MAX_TARGETS: usize = 16;

#[derive(Default)]
pub(super) struct Makefile {
    variables: BTreeMap<String, String>,
    /// Each target's prerequisites.
    rules: BTreeMap<String, Vec<String>>,
    /// The words of each target's commands.
    commands: BTreeMap<String, Vec<String>>,
    /// The first target that is neither special nor a pattern.
    first: Option<String>,
}

impl Makefile {
    /// Reads the variables, the rules and their commands. Any other line is passed over.
    pub(super) fn read(text: &str) -> Makefile {
        let mut makefile = Makefile::default();
        let mut last_targets: Vec<String> = Vec::new();
        // A backslash at the end of a line joins it to the next.
        let joined = text.replace("\r\n", "\n").replace("\\\n", " ");
        for line in joined.lines().map(|line| before(line, '#')) {
            if line.starts_with('\t') {
                if let Some(target) = last_targets.first() {
                    makefile.add_command(target, line);
                }
            } else if let Some((left, value)) = line.split_once('=')
                && !left.trim_end_matches(':').contains(':')
            {
                makefile.assign(left, value);
            } else if let Some((left, right)) = line.split_once(':') {
                last_targets = makefile.expand(left);
                makefile.add_rule(&last_targets, before(right, ';'));
            }
        }
        makefile
    }

    /// Notes the words of a `line` that is run to make `target`.
    fn add_command(&mut self, target: &str, line: &str) {
        let words = self.expand(line);
        self.commands.entry(target.to_owned()).or_default().extend(words);
    }

    /// Sets a variable, or appends to it for `+=`. `left` is all before the `=`: the variable's
    /// name, and any `:`, `?` or `+`.
    fn assign(&mut self, left: &str, written: &str) {
        let value = self.expand(written).join(" ");
        let name = left.trim_matches([' ', '\t', ':', '?', '+']).to_owned();
        let known = self.variables.entry(name).or_default();
        *known = if left.ends_with('+') { format!("{known} {value}") } else { value };
    }

    /// Notes that each of the `targets` needs the `prerequisites`, and which target is the first.
    fn add_rule(&mut self, targets: &[String], prerequisites: &str) {
        let needs = self.expand(prerequisites);
        for target in targets.iter().take(MAX_TARGETS) {
            self.rules.entry(target.clone()).or_default().extend_from_slice(&needs);
            if self.first.is_none() && !target.starts_with('.') && !target.contains('%') {
                self.first = Some(target.clone());
            }
        }
    }

    /// The words of a text, with each variable that is known put in.
    fn expand(&self, text: &str) -> Vec<String> {
        let mut expanded = String::new();
        let mut parts = text.split('$');
        expanded.extend(parts.next());
        for part in parts {
            if expanded.len() < MAX_EXPANSION
                && let Some(inside) = part.strip_prefix(['(', '{'])
                && let Some((reference, rest)) = inside.split_once([')', '}'])
                // The substitution in `$(SOURCES:.c=.o)` is passed over.
                && let Some(value) = self.variables.get(before(reference, ':'))
            {
                expanded += value;
                expanded += rest;
            } else {
                expanded.push('$');
                expanded += part;
            }
        }
        expanded.split_whitespace().map(str::to_owned).collect()
    }

    /// What a plain `make` builds.
    fn default_goal(&self) -> Option<String> {
        self.variables.get(".DEFAULT_GOAL").or(self.first.as_ref()).cloned()
    }

    /// The targets to ask for, if a plain `make` would build tests, run something, or only print
    /// its help. It is empty if a plain `make` will do, or if nothing better is known.
    pub(super) fn goals(&self) -> Vec<String> {
        let Some(goal) = self.default_goal() else { return Vec::new() };
        if goal == "help" || goal == "clean" {
            let usual = ["build", "all", "release"];
            return match usual.into_iter().find(|name| self.rules.contains_key(*name)) {
                Some(name) => vec![name.to_owned()],
                None => Vec::new(),
            };
        }
        let mut needs = self.rules.get(&goal).cloned().unwrap_or_default();
        let only_lists = !self.commands.contains_key(&goal);
        let does_too_much =
            is_test_or_run(&goal) || (only_lists && needs.iter().any(|need| is_test_or_run(need)));
        needs.retain(|need| !is_test_or_run(need));
        let are_plain_names =
            needs.iter().all(|need| !need.contains('$') && !need.starts_with('-'));
        if does_too_much && are_plain_names { needs } else { Vec::new() }
    }

    /// Whether our `make` builds this source by its name, and not through a wildcard.
    pub(super) fn names_by_default(&self, source: &str) -> bool {
        let words = self.words_of_build();
        let has_wildcard = words.iter().any(|word| word.contains('*') || word.contains("$(shell"));
        let names_source = |word: &String| {
            // The program's own name says nothing of its source, if it has a rule.
            let is_program = !word.contains('.') && self.rules.contains_key(word);
            stem_of(word) == stem_of(source) && !is_program
        };
        !has_wildcard && words.iter().any(names_source)
    }

    /// The goals that are built, and every word in their rules and in those that they lead to.
    fn words_of_build(&self) -> BTreeSet<String> {
        let mut open = self.goals();
        if open.is_empty() {
            open.extend(self.default_goal());
        }
        let mut words = BTreeSet::new();
        while let Some(word) = open.pop() {
            if words.insert(word.clone()) {
                open.extend(self.rules.get(&word).cloned().unwrap_or_default());
                open.extend(self.commands.get(&word).cloned().unwrap_or_default());
            }
        }
        words
    }
}

fn is_test_or_run(target: &str) -> bool {
    target == "run" || is_test(target)
}
