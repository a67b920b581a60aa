//! Decides whether a command may go on with the match that a folder holds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{bail, ensure};
use serde_json::Value;

use super::entrant::Entrant;
use super::format::{GAMES, MANIFEST, PGN, RULINGS, has_content};
use super::manifest::Manifest;
use super::plan::Plan;
use super::roster::Roster;
use crate::io::Shard;
use crate::process::CommandLine;

/// The most engines that a refusal names.
const MAX_NAMES: usize = 8;

/// How a command may differ from the one that began the match.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Leeway {
    /// It may have more games, and other engines.
    pub(crate) extend: bool,
    /// Engines whose files have changed are still the same engines.
    pub(crate) same_engines: bool,
}

/// Leaves `~` and variables unexpanded in a command that the folder's games were played with in that
/// form. Returns what the user should hear of it.
pub(crate) fn keep_commands(folder: &Path, plan: &mut Plan) -> Vec<String> {
    let old = Manifest::read(folder).ok().flatten().filter(|_| has_content(&folder.join(GAMES)));
    let was_played = |command: &CommandLine| {
        old.iter().flat_map(|old| &old.settings.engines).any(|it| it.command == *command)
    };
    let keep = |engine: &mut Entrant| {
        let unexpanded = engine.local.unexpanded.take()?;
        (was_played(&unexpanded) && !was_played(&engine.command)).then(|| {
            engine.command = unexpanded;
            format!("{} gets its ~ and $ unexpanded, as in its earlier games", engine.name)
        })
    };
    plan.engines.iter_mut().filter_map(keep).collect()
}

/// The folder's manifest from now on, and what the user should hear of it.
pub(super) fn reconcile(
    folder: &Path,
    new: Manifest,
    leeway: Leeway,
) -> anyhow::Result<(Manifest, Vec<String>)> {
    let (name, old) = (folder.display(), Manifest::read(folder)?);
    if has_content(&folder.join(GAMES)) {
        let Some(old) = old else { bail!("{name} has games but no {MANIFEST}; use another --out") };
        return carry_on(folder, old, new, leeway);
    }
    if let Some(file) = other_file(folder) {
        bail!("{name} has {file} but no games in {GAMES}; put them back, or use another --out");
    }
    match old {
        // Its games were moved away.
        Some(old) if !folder.join(GAMES).exists() => carry_on(folder, old, new, leeway),
        // The other shards may have games, and this one must stay a part of their match.
        Some(old) if leeway.extend && old.shard != Shard::WHOLE => {
            carry_on(folder, old, new.clone(), leeway).or(Ok((new, Vec::new())))
        }
        Some(old) if old.roster.is_some() && old.shard != Shard::WHOLE => {
            carry_on(folder, old, new, leeway)
        }
        // Until a game is played there is nothing to mix up, so a mistyped command can be put right.
        _ => Ok((new, Vec::new())),
    }
}

/// A file that shows that games were played here, such as `games.jsonl.gz`.
fn other_file(folder: &Path) -> Option<String> {
    let is_ours = |file: &String| {
        let is_copy = |ours: &&str| file.strip_prefix(ours).is_some_and(|it| it.starts_with('.'));
        [PGN, RULINGS].contains(&file.as_str())
            || [GAMES, PGN, MANIFEST, RULINGS].iter().any(is_copy)
    };
    let files = fs::read_dir(folder).ok()?.flatten().filter(|file| has_content(&file.path()));
    files.filter_map(|file| file.file_name().into_string().ok()).filter(is_ours).min()
}

fn carry_on(
    folder: &Path,
    old: Manifest,
    mut new: Manifest,
    leeway: Leeway,
) -> anyhow::Result<(Manifest, Vec<String>)> {
    let name = folder.display();
    let first = || Roster::new(&old.settings.engines, &old.fingerprints);
    let mut roster = old.roster.clone().unwrap_or_else(first);
    if leeway.extend || old.roster.is_some() {
        roster.keep_names(&mut new.settings.engines);
    }
    check_settings(&old, &new, leeway.extend)
        .map_err(|why| anyhow::anyhow!("{name} holds a match with different settings: {why}"))?;
    let engines = &new.settings.engines;
    if !leeway.extend && !leeway.same_engines {
        for ((engine, was), is) in engines.iter().zip(&old.fingerprints).zip(&new.fingerprints) {
            if let Some(file) = was.change(is) {
                bail!(
                    "the engine {} has changed since its games in {name} were played: {file} is \
                     different; use another --out, add --extend to play its games again, or add \
                     --same-engines if it still plays the same",
                    engine.name
                );
            }
        }
    }
    if let Some(file) = shared_change(&old, &new).filter(|_| !leeway.same_engines) {
        bail!(
            "{file} is different for every engine that shares it, so all their games in {name} \
             would be played again; use another --out, or add --same-engines if they still play the same"
        );
    }
    let mut news = roster.change(engines, &new.fingerprints, leeway.same_engines);
    if old.fingerprints.is_empty() {
        news.push(format!("{name} has no fingerprints, so the engines are taken to be unchanged"));
    }
    (new.id, new.title) = (old.id, new.title.or(old.title));
    new.fingerprints = roster.fingerprints();
    new.roster = (old.roster.is_some() || !roster.is_first()).then_some(roster);
    Ok((new, news))
}

fn check_settings(old: &Manifest, new: &Manifest, extend: bool) -> anyhow::Result<()> {
    const REPEAT: &str = "repeat its command to resume, or use another --out";
    let (was, is) = (old.settings.of_any_length(), new.settings.of_any_length());
    if let Some(difference) = was.difference(&Plan { engines: was.engines.clone(), ..is.clone() }) {
        bail!("{difference}; {REPEAT}");
    }
    if let Some(difference) = was.difference(&is) {
        if let Some(setting) = change_for_all(&was, &is) {
            bail!("{difference}, and{setting} is changed for every engine; {REPEAT}");
        }
        let names =
            [(&is, &was, "is new"), (&was, &is, "is left out")].map(|(these, those, what)| {
                let is_alone =
                    move |it: &&Entrant| those.engines.iter().all(|other| other.name != it.name);
                these.engines.iter().filter(is_alone).map(move |it| format!("; {} {what}", it.name))
            });
        let names = String::from_iter(names.into_iter().flatten().take(MAX_NAMES));
        ensure!(extend, "{difference}{names}; add --extend to change the engines, or {REPEAT}");
    }
    let (was, is) = (old.shard, new.shard);
    ensure!(was == is, "shard is {was} there, and {is} here; give each its own --out");
    let (was, is) = (old.settings.games, new.settings.games);
    let advice = if is > was { "add --extend to play on" } else { "use another --out" };
    ensure!(is == was || is > was && extend, "games is {was} there, and {is} here; {advice}");
    Ok(())
}

/// A setting that has changed alike for all engines that stay. That is another match, and most likely
/// a slip.
fn change_for_all(was: &Plan, is: &Plan) -> Option<String> {
    let staying = is.engines.iter().filter_map(|new| {
        let old = was.engines.iter().find(|old| old.name == new.name)?;
        let [before, after] = [old, new].map(|it| serde_json::to_value(it).unwrap_or_default());
        (old.command == new.command && old.dir == new.dir).then(|| changes("", &before, &after))
    });
    let staying = Vec::from_iter(staying);
    let [first, others @ ..] = &staying[..] else { return None };
    let is_common = |change: &&_| !others.is_empty() && others.iter().all(|it| it.contains(change));
    first.iter().find(is_common).map(|(setting, ..)| setting.clone())
}

/// Each setting that differs, with its old value and its new one.
fn changes(path: &str, old: &Value, new: &Value) -> Vec<(String, Value, Value)> {
    let keys = [old, new].into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
    let keys = BTreeSet::from_iter(keys);
    if keys.is_empty() && old != new {
        return vec![(path.to_owned(), old.clone(), new.clone())];
    }
    let within =
        |key: &String| changes(&format!("{path} {}", key.escape_debug()), &old[key], &new[key]);
    keys.into_iter().flat_map(within).collect()
}

/// A file that has changed alike for three or more engines, as an interpreter does in an update.
fn shared_change<'a>(old: &'a Manifest, new: &'a Manifest) -> Option<&'a str> {
    let staying = old.settings.engines.iter().zip(&old.fingerprints).filter_map(|(engine, was)| {
        let place = new.settings.engines.iter().position(|it| it.name == engine.name)?;
        Some(was.changes(new.fingerprints.get(place)?))
    });
    let mut engines = BTreeMap::<_, usize>::new();
    staying.flatten().for_each(|change| *engines.entry(change).or_default() += 1);
    engines.into_iter().find(|&(_, count)| count >= 3).map(|((file, ..), _)| file)
}
