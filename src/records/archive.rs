//! Reads the folders of one match, or of its shards, as one set of games.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};

use super::format::{GAMES, MANIFEST};
use super::manifest::Manifest;
use super::reader::read_games;
use super::record::Record;
use super::rulings::Rulings;
use crate::io::excerpt;
use crate::settings::{self, Plan};

pub(crate) struct Archive {
    sources: Vec<Source>,
    /// The settings, unless only files of games were given, away from their folders.
    pub(crate) plan: Option<Plan>,
    was_read: Cell<bool>,
}

struct Source {
    /// As the user gave it.
    given: PathBuf,
    games: PathBuf,
    manifest: Option<Manifest>,
    rulings: Rulings,
}

impl Archive {
    /// Each path is a match's folder or a file of games. The match may still be running.
    pub(crate) fn open(paths: &[PathBuf]) -> anyhow::Result<Archive> {
        let sources = paths.iter().map(|path| Source::open(path)).collect::<anyhow::Result<_>>()?;
        let mut archive = Archive { sources, plan: None, was_read: Cell::new(false) };
        let known = Vec::from_iter(archive.manifests());
        let mut plan = known.first().map(|(_, manifest)| manifest.settings.clone());
        for (path, manifest) in &known {
            check_same_match(known[0], (path, manifest))?;
            if let Some(plan) = &mut plan {
                plan.games = plan.games.max(manifest.settings.games);
                plan.event.title = plan.event.title.take().or(manifest.title.clone());
            }
        }
        archive.plan = plan;
        Ok(archive)
    }

    fn manifests(&self) -> impl Iterator<Item = (&Path, &Manifest)> {
        self.sources.iter().filter_map(|it| Some((it.given.as_path(), it.manifest.as_ref()?)))
    }

    /// Refuses folders that were played with different builds of an engine.
    pub(crate) fn check_same_engines(&self) -> anyhow::Result<()> {
        let mut known = self.manifests();
        let Some((first, ours)) = known.next() else { return Ok(()) };
        for (path, theirs) in known {
            for (place, engine) in ours.settings.engines.iter().enumerate() {
                let [ours, theirs] = [ours, theirs].map(|it| it.roster.version(place));
                if let Some(file) = ours.changes(theirs).next() {
                    bail!(
                        "{} was played with another {} than {}: {file} is different; run the \
                         older shard again with --extend, or add --same-engines if the two play \
                         the same",
                        path.display(),
                        excerpt(&engine.name),
                        first.display()
                    );
                }
            }
        }
        Ok(())
    }

    /// Whether the games' numbers no longer follow from the settings.
    pub(crate) fn roster_has_changed(&self) -> bool {
        self.manifests().any(|(_, manifest)| manifest.roster.changes > 0)
    }

    /// Gives `visit` each game that counts, as ruled, with its file. A game may come twice.
    pub(crate) fn each_game(
        &self,
        mut visit: impl FnMut(Record, &Path) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut identity = self.manifests().next().map(|(path, it)| (it.id.clone(), path));
        let (again, mut first_game) = (self.was_read.replace(true), None::<Record>);
        let mut seen = HashMap::new();
        for Source { games: path, manifest, .. } in &self.sources {
            let name = path.display();
            ensure!(!again || path.is_file(), "{name} cannot be read twice; save it as a file");
            read_games(path, |mut record, _| {
                let (id, first) = identity.get_or_insert_with(|| (record.match_id.clone(), path));
                // Folders were compared by their settings. A file alone has only the id to go by.
                let is_known = |(_, it): (_, &Manifest)| it.id == record.match_id;
                if *id != record.match_id && !self.manifests().any(is_known) {
                    return Err(mismatch(path, first, &difference(first_game.as_ref(), &record)));
                }
                first_game.get_or_insert_with(|| record.clone());
                ensure!(
                    manifest.is_some()
                        || record.slot.is_none_or(|slot| slot.changes == 0)
                            && !self.roster_has_changed(),
                    "{name} is from a match whose roster changed, and only its {MANIFEST} says \
                     which games count; give the folder"
                );
                if manifest.as_ref().is_some_and(|manifest| !manifest.counts(&mut record)) {
                    return Ok(());
                }
                let Record { game, p1, p2, fen, moves, result, .. } = &record;
                let play = seen.hasher().hash_one((p1, p2, fen, moves, result));
                let (known, other) = *seen.entry(*game).or_insert((play, path));
                ensure!(
                    known == play,
                    "game {game} went one way in {} and another in {name}, so they are of \
                     different runs; give only one of them",
                    other.display()
                );
                // A copy of a game has the ruling that its folder holds.
                for Source { rulings, .. } in &self.sources {
                    if record.ruling.is_none() {
                        rulings.apply(&mut record);
                    }
                }
                visit(record, path)
            })?;
        }
        Ok(())
    }
}

impl Source {
    fn open(path: &Path) -> anyhow::Result<Source> {
        let (given, mut games) = (path.to_owned(), path.to_owned());
        let folder = if path.is_dir() {
            games.push(GAMES);
            let name = path.display();
            ensure!(games.exists(), "{name} has no {GAMES}; give the --out folder of a match");
            Some(path)
        } else {
            // A match's own file stands for its folder. A copy by another name may hold anything.
            path.parent().filter(|_| path.ends_with(GAMES))
        };
        let manifest = folder.map(Manifest::read).transpose()?.flatten();
        let rulings = folder.map(Rulings::read).transpose()?.unwrap_or_default();
        Ok(Source { given, games, manifest, rulings })
    }
}

fn check_same_match(
    (first, ours): (&Path, &Manifest),
    (path, theirs): (&Path, &Manifest),
) -> anyhow::Result<()> {
    let has_changed = ours.roster.changes + theirs.roster.changes > 0;
    let began = settings::difference(&ours.roster.first_engines(), &theirs.roster.first_engines());
    let rest = settings::difference(&ours.settings.fixed(), &theirs.settings.fixed());
    if let Some(difference) = began.or(rest) {
        return Err(mismatch(path, first, &difference));
    }
    let (path, first) = (path.display(), first.display());
    if let Some(difference) = settings::difference(&ours.settings.engines, &theirs.settings.engines)
    {
        bail!(
            "{path} has another roster than {first}: {difference}; run each with the same engines and --extend"
        );
    }
    ensure!(
        !has_changed || ours.shard.count == theirs.shard.count,
        "{path} and {first} are split differently, and number their games differently since the \
         roster changed; report on each alone"
    );
    Ok(())
}

/// How two matches differ, as far as a game of each shows it.
fn difference(ours: Option<&Record>, theirs: &Record) -> String {
    let engines = |game: &Record| BTreeSet::from([excerpt(&game.p1), excerpt(&game.p2)]);
    let both = |game: &Record| Vec::from_iter(engines(game)).join(" and ");
    let rules = |game: &Record| serde_json::to_string(&game.rules).unwrap_or_default();
    match ours {
        Some(ours) if ours.rules != theirs.rules => {
            format!("the rules are {} there, and {} here", rules(ours), rules(theirs))
        }
        Some(ours) if engines(ours) != engines(theirs) => {
            format!("{} play there, and {} here", both(ours), both(theirs))
        }
        _ => format!(
            "game {} has other settings or builds, which only the folders can show",
            theirs.game
        ),
    }
}

fn mismatch(path: &Path, first: &Path, difference: &str) -> anyhow::Error {
    let (path, first) = (path.display(), first.display());
    anyhow!("{path} is from a different match than {first}: {difference}; report on each alone")
}
