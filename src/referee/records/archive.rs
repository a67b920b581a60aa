//! Reads the folders of one match, or of its shards, as one set of games.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};

use super::format::{GAMES, MANIFEST};
use super::manifest::{Aliases, Manifest};
use super::reader::read_games;
use super::record::Record;
use super::rulings::Rulings;
use crate::io::{Shard, excerpt};
use crate::referee::settings;

pub(crate) struct Archive {
    sources: Vec<ArchiveSource>,
    /// That of the whole match, unless only files of games were given, away from their folders.
    pub(crate) manifest: Option<Manifest>,
    pub(crate) rulings: Rulings,
    aliases: Aliases,
    was_read: Cell<bool>,
}

struct ArchiveSource {
    /// As the user gave it.
    given: PathBuf,
    games: PathBuf,
    manifest: Option<Manifest>,
}

/// What is remembered while the games are read, to refuse those that do not belong together.
#[derive(Default)]
struct Seen<'a> {
    /// The first game, and its file.
    first: Option<(Record, &'a Path)>,
    /// By a game's number: a hash of how it went, and its file.
    games: HashMap<u64, (u64, &'a Path)>,
}

impl Archive {
    /// Each path is a match's folder or a file of games. The match may still be running.
    pub(crate) fn open(paths: &[PathBuf]) -> anyhow::Result<Archive> {
        let mut archive = Archive {
            sources: Vec::new(),
            manifest: None,
            rulings: Rulings::default(),
            aliases: Aliases::new(),
            was_read: Cell::new(false),
        };
        for path in paths {
            archive.add_source(path)?;
        }
        archive.manifest = archive.whole_manifest()?;
        Ok(archive)
    }

    fn add_source(&mut self, path: &Path) -> anyhow::Result<()> {
        let mut source =
            ArchiveSource { given: path.to_owned(), games: path.to_owned(), manifest: None };
        let folder = if path.is_dir() {
            source.games.push(GAMES);
            ensure!(
                source.games.exists(),
                "{} has no {GAMES}; give the --out folder of a match",
                path.display()
            );
            Some(path)
        } else if path.ends_with(GAMES) {
            // A match's own file stands for its folder. A copy by another name may hold anything.
            path.parent()
        } else {
            None
        };
        if let Some(folder) = folder {
            source.manifest = Manifest::read(folder)?;
            self.rulings.read_more(folder)?;
        }
        self.sources.push(source);
        Ok(())
    }

    /// The first folder's manifest, with what the others add to it.
    fn whole_manifest(&self) -> anyhow::Result<Option<Manifest>> {
        let mut known = self.manifests();
        let Some(first) = known.next() else { return Ok(None) };
        let mut whole = first.1.clone();
        whole.shard = Shard::WHOLE;
        for (path, manifest) in known {
            check_same_match(first, (path, manifest))?;
            whole.plan.games = whole.plan.games.max(manifest.plan.games);
            whole.title = whole.title.or(manifest.title.clone());
        }
        Ok(Some(whole))
    }

    /// From now on, all that it gives has these names in place of the entrants' own.
    pub(crate) fn with_aliases(mut self, aliases: Aliases) -> Archive {
        if let Some(manifest) = &mut self.manifest {
            manifest.rename(&aliases);
        }
        self.rulings.rename(&aliases);
        self.aliases = aliases;
        self
    }

    fn manifests(&self) -> impl Iterator<Item = (&Path, &Manifest)> {
        self.sources.iter().filter_map(|it| Some((it.given.as_path(), it.manifest.as_ref()?)))
    }

    /// Refuses folders that were played with different builds of an engine.
    pub(crate) fn check_same_engines(&self) -> anyhow::Result<()> {
        let mut known = self.manifests();
        let Some((first, ours)) = known.next() else { return Ok(()) };
        for (path, theirs) in known {
            for (place, engine) in ours.plan.engines.iter().enumerate() {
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

    /// Gives `visit` each game as it was played, with its file. A game may come twice.
    pub(crate) fn each_game(
        &self,
        mut visit: impl FnMut(Record, &Path) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let is_read_again = self.was_read.replace(true);
        let mut seen = Seen::default();
        for source in &self.sources {
            let path = source.games.as_path();
            ensure!(
                !is_read_again || path.is_file(),
                "{} cannot be read twice; save it as a file",
                path.display()
            );
            read_games(path, |mut record, _| {
                self.check_belongs(&record, source, &mut seen)?;
                if !self.put_on_whole_roster(&mut record, source) {
                    return Ok(());
                }
                seen.check_same_run(&record, path)?;
                for name in [&mut record.p1, &mut record.p2] {
                    if let Some(alias) = self.aliases.get(name) {
                        name.clone_from(alias);
                    }
                }
                visit(record, path)
            })?;
        }
        Ok(())
    }

    /// Folders were compared by their settings. A file alone has only its games' id to go by.
    fn check_belongs<'a>(
        &self,
        record: &Record,
        source: &'a ArchiveSource,
        seen: &mut Seen<'a>,
    ) -> anyhow::Result<()> {
        let first_game = seen.first.as_ref().map(|(game, _)| game);
        let expected = match self.manifests().next() {
            Some((folder, manifest)) => Some((&manifest.id, folder)),
            None => seen.first.as_ref().map(|(game, file)| (&game.match_id, *file)),
        };
        if let Some((id, first)) = expected
            && *id != record.match_id
            && self.manifests().all(|(_, manifest)| manifest.id != record.match_id)
        {
            return Err(mismatch(&source.games, first, &difference(first_game, record)));
        }
        seen.first.get_or_insert_with(|| (record.clone(), &source.games));

        let roster_has_changed = record.slot.is_some_and(|slot| slot.changes > 0)
            || self.manifests().any(|(_, manifest)| manifest.roster.changes > 0);
        ensure!(
            source.manifest.is_some() || !roster_has_changed,
            "{} is from a match whose roster changed, and only its {MANIFEST} says which games \
             count; give the folder",
            source.games.display()
        );
        Ok(())
    }

    /// Each shard numbers the versions in its own roster, as it may have missed some. This gives a
    /// game the numbers of the first folder, and returns false if it is of a version that has gone.
    fn put_on_whole_roster(&self, record: &mut Record, source: &ArchiveSource) -> bool {
        let (Some(own), Some(whole)) = (&source.manifest, &self.manifest) else { return true };
        if own.roster.playing() == whole.roster.playing() {
            return true;
        }
        let Some(mut slot) = own.slot_of(record) else { return false };
        for entry in &mut slot.entries {
            match own.roster.playing().iter().position(|playing| playing == entry) {
                Some(place) => *entry = whole.roster.playing()[place],
                None => return false,
            }
        }
        record.slot = Some(slot);
        true
    }
}

impl<'a> Seen<'a> {
    fn check_same_run(&mut self, record: &Record, path: &'a Path) -> anyhow::Result<()> {
        let Record { game, p1, p2, fen, moves, result, .. } = record;
        let play = self.games.hasher().hash_one((p1, p2, fen, moves, result));
        let (known, other) = *self.games.entry(*game).or_insert((play, path));
        ensure!(
            known == play,
            "game {game} went one way in {} and another in {}, so they are of different runs; \
             give only one of them",
            other.display(),
            path.display()
        );
        Ok(())
    }
}

fn check_same_match(
    (first, ours): (&Path, &Manifest),
    (path, theirs): (&Path, &Manifest),
) -> anyhow::Result<()> {
    let first_engines = |manifest: &Manifest| {
        Vec::from_iter(manifest.roster.first_entries().iter().map(|entry| entry.engine.clone()))
    };
    let began = settings::difference(&first_engines(ours), &first_engines(theirs));
    let rest = settings::difference(&ours.plan.fixed(), &theirs.plan.fixed());
    if let Some(difference) = began.or(rest) {
        return Err(mismatch(path, first, &difference));
    }
    let [path, first] = [path, first].map(Path::display);
    if let Some(difference) = settings::difference(&ours.plan.engines, &theirs.plan.engines) {
        bail!(
            "{path} has another roster than {first}: {difference}; run each with the same engines \
             and --extend"
        );
    }
    let has_changed = ours.roster.changes > 0 || theirs.roster.changes > 0;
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
    let [path, first] = [path, first].map(Path::display);
    anyhow!("{path} is from a different match than {first}: {difference}; report on each alone")
}
