//! `gobeta compliance`: says whether an engine is fit to enter a tournament.

use std::collections::{BTreeSet, HashSet};
use std::process::ExitCode;

use anyhow::{bail, ensure};
use clap::builder::PossibleValuesParser;

use super::check::{Subject, say};
use crate::check::Verdict;
use crate::check::compliance::{Check, Runner, groups};

/// How many lines of traffic are shown with a failure.
const TRAFFIC: usize = 8;

/// Test whether an engine speaks the protocol and knows the rules, and say how to fix it
#[derive(clap::Args)]
#[command(after_help = "Exits with 0 if the engine is fit to enter, 1 if not, and 2 for a wrong \
    call.\n\nExamples:\n  gobeta compliance --engine ./my-engine\n  \
    gobeta compliance --for match --engine 'python3 five.py' simple")]
pub(super) struct Args {
    #[command(flatten)]
    subject: Subject,

    /// Test just what this runner sends
    #[arg(long = "for", value_name = "RUNNER", ignore_case = true)]
    runner: Option<Runner>,

    /// With --for match: the keys that the engine will be entered with
    #[arg(value_name = "KEY", value_parser = ["simple", "show-pick"])]
    keys: Vec<String>,

    /// Run only these checks
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = names())]
    only: Vec<String>,

    /// Require the optional checks too, such as gobeta's additions
    #[arg(long)]
    strict: bool,

    /// Chooses the random games
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn names() -> PossibleValuesParser {
    let runners = [None, Some(Runner::Match), Some(Runner::Cutegames)];
    PossibleValuesParser::new(runners.into_iter().flat_map(names_for).collect::<BTreeSet<_>>())
}

fn names_for(runner: Option<Runner>) -> Vec<&'static str> {
    groups(runner).iter().flat_map(|group| &group.checks).map(|check| check.name).collect()
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (names, for_match) = (names_for(args.runner), args.runner == Some(Runner::Match));
    if let Some(name) = args.only.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("expected one of {}, found '{name}'; is --for right?", names.join(", "));
    }
    ensure!(for_match || args.keys.is_empty(), "simple and show-pick need --for match");
    let setup = args.subject.setup()?;
    let chosen =
        |check: &Check| args.only.is_empty() || args.only.iter().any(|it| it == check.name);
    let (mut verdicts, mut failed, mut lacking) = (Vec::new(), 0, 0);
    let (mut shown, mut needs_simple) = (HashSet::new(), None);
    'groups: for group in groups(args.runner) {
        let required = group.required || args.strict || !args.only.is_empty();
        for (place, check) in group.checks.into_iter().filter(chosen).enumerate() {
            let verdict = check.run(&setup, &args.keys, args.seed)?;
            if place == 0 {
                say(group.title);
            }
            // One crash can fail every check, and would then get many wrong remedies.
            let crash = verdict
                .failure
                .as_ref()
                .filter(|_| for_match)
                .and_then(|it| it.stderr.last().filter(|_| it.cause.contains("ended with")));
            match crash.filter(|&words| !shown.insert(words.clone())) {
                Some(_) => say(format_args!("  FAIL  {:13} it crashes as above", check.name)),
                None => show(&check, &verdict, required, for_match),
            }
            if verdict.failure.is_some()
                && for_match
                && args.keys.is_empty()
                && needs_simple.is_none()
            {
                needs_simple =
                    Some(check.run(&setup, &["simple".into()], args.seed)?.failure.is_none());
            }
            let passed = verdict.failure.is_none();
            failed += usize::from(!passed && required);
            lacking += usize::from(!passed && !required);
            if passed || required {
                verdicts.push(verdict);
            }
            if !passed && matches!(check.name, "handshake" | "isready") {
                say("The other checks need this one, and were not run.");
                break 'groups;
            }
        }
    }
    if needs_simple == Some(true) {
        say("If the bot knows no rules and relies on searchmoves, put 'simple' after its command.");
    }
    let fitness = match (failed, args.only.is_empty()) {
        (0, true) => ": fit to enter",
        (0, false) => "",
        _ => ": not fit to enter",
    };
    let passed = verdicts.len() - failed;
    let totals = format!("{passed} passed, {failed} failed, {lacking} optional lacking{fitness}");
    args.subject.finish("compliance", &totals, &verdicts)?;
    Ok(ExitCode::from(u8::from(failed > 0)))
}

fn show(check: &Check, verdict: &Verdict, required: bool, for_match: bool) {
    let mark = match (&verdict.failure, required) {
        (None, _) => "ok",
        (Some(_), true) => "FAIL",
        (Some(_), false) => "lacks",
    };
    say(format_args!("  {mark:5} {:13} {}", check.name, check.about));
    let Some(mut failure) = verdict.failure.clone() else { return };
    say(format_args!("        {}", failure.cause));
    if required {
        failure.traffic.drain(..failure.traffic.len().saturating_sub(TRAFFIC));
        failure.details().lines().for_each(|line| say(format_args!("      {line}")));
    }
    let is_silent =
        for_match && (failure.cause.starts_with("no ") || failure.cause.contains(": no "));
    let flush = if is_silent && !check.advice.contains("flush") {
        "flush the output after every line, and "
    } else {
        ""
    };
    say(format_args!("        to mend: {flush}{}", check.advice));
}
