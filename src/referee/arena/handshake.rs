//! Tries every engine before the first game, so that a mistake in the set-up plays none.

use anyhow::anyhow;
use rayon::prelude::*;

use super::fixture::Contestant;
use crate::game::Rules;
use crate::io::Stop;
use crate::referee::client::{Client, Failure, Fault, Options, check_shared_options};
use crate::referee::settings::{Entry, MatchSettings, OptionTypes};

/// Starts each engine, `at_once` at a time, and sets its options. One that does not get ready is
/// an error. Returns the options that each lists, or an empty list after a `stop`.
pub(crate) fn shake_hands(
    engines: &[Entry],
    rules: Rules,
    at_once: usize,
    stop: &Stop,
) -> anyhow::Result<Vec<Options>> {
    let is_needed = |_| true;
    let listed = greet_all(engines, rules, at_once, is_needed, stop)?;
    Ok(listed.into_iter().flatten().collect())
}

/// As `shake_hands`, but an engine may fail to get ready unless its place `is_needed`. It then has
/// `None`, and will forfeit its games.
fn greet_all(
    engines: &[Entry],
    rules: Rules,
    at_once: usize,
    is_needed: impl Fn(usize) -> bool,
    stop: &Stop,
) -> anyhow::Result<Vec<Option<Options>>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(at_once).build()?;
    let answers: Vec<Result<Options, Fault>> =
        pool.install(|| engines.par_iter().map(|entry| greet(entry, rules, stop)).collect());
    if stop.is_set() {
        return Ok(Vec::new());
    }
    let mut ready = Vec::new();
    for (place, answer) in answers.iter().enumerate() {
        let entry = &engines[place];
        match answer {
            Ok(options) => ready.push((entry, options)),
            Err(fault) if is_needed(place) || matches!(fault.cause, Failure::Setup { .. }) => {
                return Err(not_ready(entry, fault));
            }
            Err(_) => {}
        }
    }
    check_shared_options(&ready)?;
    Ok(answers.into_iter().map(Result::ok).collect())
}

/// Gets one engine ready for a game, and lets it quit. Returns the options that it lists.
fn greet(entry: &Entry, rules: Rules, stop: &Stop) -> Result<Options, Fault> {
    let mut client = Client::start(entry, stop)?;
    client.new_game(rules)?;
    let options = client.options();
    client.quit();
    Ok(options)
}

/// Shakes hands with engines that are to play games, and refuses any that has too few cores for
/// its threads. Returns the types of the options that each was sent.
pub(crate) fn greet_for_games(
    contestants: &[&Contestant],
    settings: &MatchSettings,
    stop: &Stop,
) -> anyhow::Result<OptionTypes> {
    let entries = Vec::from_iter(contestants.iter().map(|contestant| contestant.entry.clone()));
    let is_needed = |place: usize| contestants[place].is_needed;
    let listed = greet_all(&entries, settings.plan.rules, settings.slots.len(), is_needed, stop)?;
    let mut types = OptionTypes::new();
    for (entry, options) in entries.iter().zip(listed) {
        if let Some(options) = options {
            settings.check_load(entry, options.threads(entry))?;
            types.insert(entry.name.clone(), options.types(entry));
        }
    }
    Ok(types)
}

/// The error that ends a match because of an engine that did not get ready.
pub(super) fn not_ready(entry: &Entry, fault: &Fault) -> anyhow::Error {
    let name = &entry.name;
    match fault.cause {
        Failure::Setup { .. } | Failure::Start { .. } => anyhow!("{name}: {fault}"),
        _ => anyhow!(
            "{name} did not get ready, so there is no result: {fault}\nMend it, or raise \
             --handshake if it is slow; the same command then resumes."
        ),
    }
}
