//! `gobeta compliance`: says whether an engine is fit to enter a tournament.

use std::collections::{BTreeSet, HashSet};
use std::process::ExitCode;

use anyhow::bail;
use clap::ValueEnum;
use clap::builder::PossibleValuesParser;

use super::subject::{SubjectFlags, say};
use crate::referee::report::{TestFailure, TestResult};
use crate::tools::check::Subject;
use crate::tools::check::compliance::{Check, Group, TargetRunner, groups};

/// How many lines of traffic are shown with a failure.
const TRAFFIC: usize = 8;

const AFTER_HELP: &str = "\
The exit code is 0 if the engine is fit to enter, 1 if it is not, and 2 if the call is wrong.

Examples:
  gobeta compliance --engine ./my-engine option.Net=small.net
  gobeta compliance --for match --engine 'python3 five.py' simple";

/// Test whether an engine speaks the protocol and knows the rules, and say how to fix it
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct ComplianceArgs {
    #[command(flatten)]
    subject: SubjectFlags,

    /// Test only what this runner sends. With ugi, require all of plain UGI
    #[arg(long = "for", value_name = "RUNNER", ignore_case = true)]
    target: Option<TargetRunner>,

    /// The engine's settings, as in a match, such as option.Hash=64 or simple
    #[arg(value_name = "KEY=VALUE")]
    keys: Vec<String>,

    /// Run only these checks, and require each of them
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = names())]
    only: Vec<String>,

    /// Require the optional checks too, such as gobeta's additions
    #[arg(long)]
    strict: bool,

    /// The seed of the random games
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// The names that `--only` accepts: those of the checks for any runner.
fn names() -> PossibleValuesParser {
    let mut names = BTreeSet::new();
    for &target in TargetRunner::value_variants() {
        names.extend(names_for(Some(target)));
    }
    PossibleValuesParser::new(names)
}

/// The names of the checks that are run for this `--for`.
fn names_for(target: Option<TargetRunner>) -> Vec<&'static str> {
    groups(target).iter().flat_map(|group| &group.checks).map(|check| check.name).collect()
}

pub(super) fn run(args: &ComplianceArgs) -> anyhow::Result<ExitCode> {
    let names = names_for(args.target);
    if let Some(name) = args.only.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("expected one of {}, found '{name}'; is --for right?", names.join(", "));
    }
    let subject = args.subject.subject(&args.keys)?;
    if subject.needs_the_referee() && args.target != Some(TargetRunner::Match) {
        bail!("simple and show-pick need --for match");
    }
    subject.check_options()?;
    let mut examination = Examination::new(args, &subject);
    examination.run()?;
    args.subject.finish("compliance", &examination.totals(), &examination.tests)?;
    Ok(if examination.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The checks of one engine, as they are run and printed.
struct Examination<'a> {
    args: &'a ComplianceArgs,
    subject: &'a Subject,
    /// The checks that passed, and the required checks that failed.
    tests: Vec<TestResult>,
    failed: usize,
    /// The optional checks that failed, and that no flag required.
    lacking: usize,
    /// No check has failed that an engine needs in order to enter.
    is_fit: bool,
    /// The last words of each crash that has been shown.
    crashes: HashSet<String>,
    /// Whether the first check that failed passes with the key `simple`.
    simple_helps: Option<bool>,
}

impl<'a> Examination<'a> {
    fn new(args: &'a ComplianceArgs, subject: &'a Subject) -> Examination<'a> {
        Examination {
            args,
            subject,
            tests: Vec::new(),
            failed: 0,
            lacking: 0,
            is_fit: true,
            crashes: HashSet::new(),
            simple_helps: None,
        }
    }

    /// Runs and prints the chosen checks, group by group, and then gives any hints. It stops early
    /// if a check fails that all the others need.
    fn run(&mut self) -> anyhow::Result<()> {
        let only = &self.args.only;
        'groups: for mut group in groups(self.args.target) {
            if !only.is_empty() {
                group.checks.retain(|check| only.iter().any(|name| name == check.name));
            }
            for (place, check) in group.checks.iter().enumerate() {
                let test = check.run(self.subject, self.args.seed)?;
                if place == 0 {
                    say(group.title);
                }
                let is_dead_end = test.failure.is_some() && check.is_needed_by_all();
                self.record(&group, check, test)?;
                if is_dead_end {
                    say("The other checks need this one, and were not run.");
                    break 'groups;
                }
            }
        }
        if self.simple_helps == Some(true) {
            say(
                "If the bot knows no rules and relies on searchmoves, put 'simple' after its command.",
            );
        }
        if self.lacking > 0 {
            say("An engine may lack optional checks. --only NAME shows how to mend one.");
        }
        Ok(())
    }

    /// Prints and counts how a check came out.
    fn record(&mut self, group: &Group, check: &Check, test: TestResult) -> anyhow::Result<()> {
        let Some(failure) = &test.failure else {
            say_row("ok", check, check.about);
            self.tests.push(test);
            return Ok(());
        };
        let is_required = group.required || self.args.strict || !self.args.only.is_empty();
        if !is_required {
            say_row("lacks", check, check.about);
            self.lacking += 1;
            return Ok(());
        }
        self.failed += 1;
        if group.required {
            self.is_fit = false;
        }
        // One crash can fail every check, and would then get many wrong remedies.
        let last_words = last_words_of_crash(failure);
        if last_words.is_some_and(|words| self.crashes.contains(words)) {
            say_row("FAIL", check, "it crashes as above");
        } else {
            say_failure(check, failure);
        }
        if let Some(words) = last_words {
            self.crashes.insert(words.clone());
        }
        self.tests.push(test);
        self.try_simple(check)
    }

    /// At the first failure for a match, learns whether the key `simple` would have passed it.
    fn try_simple(&mut self, check: &Check) -> anyhow::Result<()> {
        let is_for_match = self.args.target == Some(TargetRunner::Match);
        if is_for_match && !self.subject.needs_the_referee() && self.simple_helps.is_none() {
            let test = check.run(&self.subject.as_simple(), self.args.seed)?;
            self.simple_helps = Some(test.failure.is_none());
        }
        Ok(())
    }

    /// The last line of the output: the counts of checks, and whether the engine is fit to enter.
    fn totals(&self) -> String {
        let Examination { failed, lacking, .. } = *self;
        let passed = self.tests.len() - failed;
        let verdict = match self.args.target {
            // A few checks cannot show that an engine is fit.
            _ if self.is_fit && !self.args.only.is_empty() => "",
            Some(TargetRunner::Ugi) if self.is_fit => ": it speaks all of plain UGI",
            Some(TargetRunner::Ugi) => ": it does not speak all of plain UGI",
            _ if !self.is_fit => ": not fit to enter",
            _ if failed > 0 => ": fit to enter, but it fails --strict",
            _ => ": fit to enter",
        };
        format!("{passed} passed, {failed} failed, {lacking} optional lacking{verdict}")
    }
}

/// The last line that a crashed engine wrote to standard error. `None` if the failure was no crash,
/// or if the engine wrote nothing there.
fn last_words_of_crash(failure: &TestFailure) -> Option<&String> {
    if failure.is_crash() { failure.stderr.last() } else { None }
}

fn say_row(mark: &str, check: &Check, text: &str) {
    say(format_args!("  {mark:5} {:13} {text}", check.name));
}

/// Prints a failed check with its cause, the last lines exchanged, and how to mend it.
fn say_failure(check: &Check, failure: &TestFailure) {
    say_row("FAIL", check, check.about);
    say(format_args!("        {}", failure.cause));
    let mut recent = failure.clone();
    let older_lines = failure.traffic.len().saturating_sub(TRAFFIC);
    recent.traffic.drain(..older_lines);
    for line in recent.details().lines() {
        say(format_args!("      {line}"));
    }
    // The advice of the checks that all others need tells of flushing already.
    let flush = if failure.is_timeout() && !check.is_needed_by_all() {
        "flush the output after every line, and "
    } else {
        ""
    };
    say(format_args!("        to mend: {flush}{}", check.advice));
}
