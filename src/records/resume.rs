//! Decides whether a command may go on with the match that a folder holds.

use std::fs;
use std::path::Path;

use anyhow::{bail, ensure};

use super::entrant::Entrant;
use super::format::{GAMES, MANIFEST, PGN, RULINGS, has_content};
use super::manifest::Manifest;
use super::plan::Plan;
use super::roster::Roster;
use crate::io::Shard;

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
            "{file} is different for every engine, so all the games in {name} would be played \
             again; use another --out, or add --same-engines if they still play the same"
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
        ensure!(!changes_all(&was, &is), "{difference}; {REPEAT}");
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

/// Whether all engines that stay have other settings. That is another match, and most likely a slip.
fn changes_all(was: &Plan, is: &Plan) -> bool {
    let staying = is.engines.iter().filter_map(|new| {
        let old = was.engines.iter().find(|old| old.name == new.name)?;
        (old.command == new.command && old.dir == new.dir).then(|| old.has_settings_of(new))
    });
    let unchanged = Vec::from_iter(staying);
    unchanged.len() >= 2 && !unchanged.contains(&true)
}

/// A file of all the engines of a tournament that has changed, as an interpreter does in an update.
fn shared_change<'a>(old: &'a Manifest, new: &Manifest) -> Option<&'a str> {
    let staying = old.settings.engines.iter().zip(&old.fingerprints).filter_map(|(engine, was)| {
        let place = new.settings.engines.iter().position(|it| it.name == engine.name)?;
        Some((was, new.fingerprints.get(place)?))
    });
    let staying = Vec::from_iter(staying);
    let file = staying.iter().find_map(|(was, is)| was.change(is))?;
    (staying.len() > 2 && staying.iter().all(|(was, is)| !was.has_same(is, file))).then_some(file)
}
