//! Tries a built entry as `compliance --for match` does, in the sandbox and the limits of its games.

use std::time::Duration;

use super::refusal::Refusal;
use crate::check::Setup;
use crate::check::compliance::{Check, Runner, groups};
use crate::client::Client;
use crate::io::{Stop, fingerprint};
use crate::rules::Rules;
use crate::settings::{Entry, Limit};

/// For one check. Everyone waits for the slowest entry's trial.
const PATIENCE: Duration = Duration::from_secs(120);

/// Tells apart the settings that could change how a trial comes out.
pub(super) fn trial_key(entry: &Entry, rules: Rules) -> String {
    let stored = Entry { limit: Limit::default(), ..entry.clone() }.stored();
    fingerprint([stored.to_string(), entry.handshake.to_string(), rules.flags().to_string()])
}

/// It stops at the first failure, since each later check may have to wait out the same hang.
pub(super) fn try_entry(entry: &Entry, rules: Rules) -> Result<(), Refusal> {
    let [timeout, margin] = [entry.handshake, entry.margin].map(Duration::from_millis);
    let mut setup = Setup::new(entry.launch(), timeout, margin);
    setup.patience = PATIENCE;
    let mut keys = vec![format!("simple={}", entry.simple), format!("sandbox={}", entry.sandbox)];
    keys.extend(entry.dir.iter().map(|dir| format!("dir={dir}")));
    keys.extend(entry.memory.map(|memory| format!("memory={memory}")));
    let required = groups(Some(Runner::Match)).into_iter().filter(|group| group.required);
    let mut checks = Vec::from_iter(required.flat_map(|group| group.checks));
    // It refuses a slow entry at once, which would take minutes over the games with no clock.
    let place = |name| checks.iter().position(|check| check.name == name);
    if let Some((untimed, timed)) = place("games").zip(place("fast-games")) {
        checks.swap(untimed, timed);
    }
    for check in checks {
        // A busy machine can make any one move late.
        run(&check, &setup, &keys).or_else(|(refusal, elapsed)| match elapsed < timeout {
            true => run(&check, &setup, &keys).map_err(|(refusal, _)| refusal),
            false => Err(refusal),
        })?;
    }
    // An option or a rule that it will not take would end the whole match.
    let ready = Client::start(entry, false, &Stop::default()).and_then(|mut it| it.new_game(rules));
    ready.map_err(|fault| Refusal::new("it does not take the contest's settings", fault))
}

fn run(check: &Check, setup: &Setup, keys: &[String]) -> Result<(), (Refusal, Duration)> {
    let not_started =
        |error| (Refusal::new("it cannot be started", format!("{error:#}")), Duration::ZERO);
    let verdict = check.run(setup, keys, 1).map_err(not_started)?;
    let Some(failure) = verdict.failure else { return Ok(()) };
    let Check { name, about, advice, .. } = check;
    let advice = match &failure.cause {
        cause if cause.contains("exit status: 127") => {
            "give a command that is there after the build"
        }
        cause if cause.contains("after bestmove") || cause.contains(", but the hole") => {
            "answer 'bestmove' with the number of a legal hole, such as one after 'searchmoves'"
        }
        cause if cause.contains("s in all") => "move sooner when the limit is a short one",
        cause if cause.contains("ended with") => {
            "stop it from crashing or exiting; its standard error may say where"
        }
        cause if cause.contains("over its limit") => "use less memory",
        cause if cause.contains("ran over") || cause.contains("made over") => "use fewer of them",
        _ => advice,
    };
    let detail = format!(
        "The check: {about}.\nWhat happened: {}\n{}To mend: {advice}.",
        failure.cause,
        failure.details()
    );
    Err((Refusal::new(format!("it fails the check '{name}'"), detail), verdict.elapsed))
}
