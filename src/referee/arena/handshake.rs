//! Tries every engine before the first game, so that a mistake in the set-up plays none.

use anyhow::anyhow;
use rayon::prelude::*;

use super::fixture::Contestant;
use crate::game::Rules;
use crate::io::Stop;
use crate::referee::client::{Client, Failure, Fault, Options, check_shared_options};
use crate::referee::settings::{Entry, MatchSettings, OptionTypes};

/// Starts each engine, `at_once` at a time, and sets its options. Returns those that each
/// lists, if it got ready.
///
/// One that does not get ready is an error if it `is_needed`. Any other will forfeit its games.
pub(crate) fn shake_hands(
    engines: &[Entry],
    rules: Rules,
    at_once: usize,
    is_needed: impl Fn(usize) -> bool,
    stop: &Stop,
) -> anyhow::Result<Vec<Option<Options>>> {
    let greet = |entry: &Entry| {
        let mut client = Client::start(entry, stop)?;
        client.new_game(rules)?;
        let options = client.options();
        client.quit();
        Ok(options)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(at_once).build()?;
    let greeted: Vec<Result<_, Fault>> = pool.install(|| engines.par_iter().map(greet).collect());
    if stop.is_set() {
        return Ok(Vec::new());
    }
    let mut all = Vec::new();
    for (place, (entry, greeted)) in engines.iter().zip(greeted).enumerate() {
        match greeted {
            Err(fault) if is_needed(place) || matches!(fault.cause, Failure::Setup { .. }) => {
                return Err(not_ready(entry, &fault));
            }
            greeted => all.push(greeted.ok()),
        }
    }
    let ready = engines.iter().zip(&all).filter_map(|(entry, it)| Some((entry, it.as_ref()?)));
    check_shared_options(&Vec::from_iter(ready))?;
    Ok(all)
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
    let listed = shake_hands(&entries, settings.plan.rules, settings.slots.len(), is_needed, stop)?;
    let mut types = OptionTypes::new();
    for (entry, options) in entries.iter().zip(listed) {
        if let Some(options) = options {
            settings.check_load(entry, options.threads(entry))?;
            types.insert(entry.name.clone(), options.types(entry));
        }
    }
    Ok(types)
}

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
