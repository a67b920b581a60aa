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

/// A source that has a manifest.
#[derive(Clone, Copy)]
struct KnownSource<'a> {
    /// As the user gave it.
    path: &'a Path,
    manifest: &'a Manifest,
}

/// What is remembered while the games are read, to refuse those that do not belong together.
#[derive(Default)]
struct Seen<'a> {
    first: Option<FirstGame<'a>>,
    /// By their numbers.
    games: HashMap<u64, SeenGame<'a>>,
}

struct FirstGame<'a> {
    record: Record,
    file: &'a Path,
}

struct SeenGame<'a> {
    /// A hash of how it went.
    hash: u64,
    file: &'a Path,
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

    /// Adds a folder or a file of games. For a match's folder, it reads the manifest and the
    /// rulings too.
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
        let mut known = self.known_sources();
        let Some(first) = known.next() else { return Ok(None) };
        let mut whole = first.manifest.clone();
        whole.shard = Shard::WHOLE;
        for other in known {
            check_same_match(first, other)?;
            whole.plan.games = whole.plan.games.max(other.manifest.plan.games);
            whole.title = whole.title.or(other.manifest.title.clone());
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

    /// The sources that have a manifest, in the order given.
    fn known_sources(&self) -> impl Iterator<Item = KnownSource<'_>> {
        self.sources.iter().filter_map(|source| {
            let manifest = source.manifest.as_ref()?;
            Some(KnownSource { path: &source.given, manifest })
        })
    }

    /// Refuses folders that were played with different builds of an engine.
    pub(crate) fn check_same_engines(&self) -> anyhow::Result<()> {
        let mut known = self.known_sources();
        let Some(first) = known.next() else { return Ok(()) };
        for other in known {
            for (place, engine) in first.manifest.plan.engines.iter().enumerate() {
                let ours = first.manifest.roster.version(place);
                let theirs = other.manifest.roster.version(place);
                if let Some(file) = ours.first_change(theirs) {
                    bail!(
                        "{} was played with another {} than {}: {file} is different; run the \
                         older shard again with --extend, or add --same-engines if the two play \
                         the same",
                        other.path.display(),
                        excerpt(&engine.name),
                        first.path.display()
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
                self.check_match_id(&record, path, seen.first.as_ref())?;
                self.check_roster_is_known(&record, source)?;
                if seen.first.is_none() {
                    seen.first = Some(FirstGame { record: record.clone(), file: path });
                }
                if !self.put_on_whole_roster(&mut record, source) {
                    return Ok(());
                }
                seen.add(&record, path)?;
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

    /// Refuses a game of another match. It must have the id of one of the folders or, if only files
    /// were given, that of the first game.
    fn check_match_id(
        &self,
        record: &Record,
        file: &Path,
        first_game: Option<&FirstGame<'_>>,
    ) -> anyhow::Result<()> {
        let id = &record.match_id;
        let (has_right_id, compared_with) = match (self.known_sources().next(), first_game) {
            (Some(folder), _) => {
                (self.known_sources().any(|known| known.manifest.id == *id), folder.path)
            }
            (None, Some(first)) => (first.record.match_id == *id, first.file),
            (None, None) => return Ok(()),
        };
        if has_right_id {
            return Ok(());
        }
        let first_record = first_game.map(|first| &first.record);
        Err(mismatch(file, compared_with, &difference(first_record, record)))
    }

    /// Refuses a game that is away from its folder, if the match's roster has changed.
    fn check_roster_is_known(&self, record: &Record, source: &ArchiveSource) -> anyhow::Result<()> {
        let roster_has_changed = record.slot.is_some_and(|slot| slot.changes > 0)
            || self.known_sources().any(|known| known.manifest.roster.changes > 0);
        ensure!(
            source.manifest.is_some() || !roster_has_changed,
            "{} is from a match whose roster changed, and only its {MANIFEST} says which games \
             count; give the folder",
            source.games.display()
        );
        Ok(())
    }

    /// Changes the record's slot from the entry numbers of its own shard to those of the first
    /// folder. They can differ, since a shard may have missed some versions of an engine.
    ///
    /// Returns `false` if one of the game's versions no longer plays, so that the game is left out.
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
    /// Remembers a game. Refuses it if it has been seen before, and went another way then.
    fn add(&mut self, record: &Record, path: &'a Path) -> anyhow::Result<()> {
        let Record { game, p1, p2, fen, moves, result, .. } = record;
        let hash = self.games.hasher().hash_one((p1, p2, fen, moves, result));
        let earlier = self.games.entry(*game).or_insert(SeenGame { hash, file: path });
        ensure!(
            earlier.hash == hash,
            "game {game} went one way in {} and another in {}, so they are of different runs; \
             give only one of them",
            earlier.file.display(),
            path.display()
        );
        Ok(())
    }
}

/// Refuses two folders that are not shards or copies of one match.
fn check_same_match(first: KnownSource<'_>, other: KnownSource<'_>) -> anyhow::Result<()> {
    let ours = first.manifest;
    let theirs = other.manifest;
    let first_engines = |manifest: &Manifest| {
        Vec::from_iter(manifest.roster.first_entries().iter().map(|entry| entry.engine.clone()))
    };
    let in_first_engines = settings::difference(&first_engines(ours), &first_engines(theirs));
    let in_plan = settings::difference(&ours.plan.fixed(), &theirs.plan.fixed());
    if let Some(difference) = in_first_engines.or(in_plan) {
        return Err(mismatch(other.path, first.path, &difference));
    }
    let path = other.path.display();
    let first_path = first.path.display();
    if let Some(difference) = settings::difference(&ours.plan.engines, &theirs.plan.engines) {
        bail!(
            "{path} has another roster than {first_path}: {difference}; run each with the same engines \
             and --extend"
        );
    }
    let has_changed = ours.roster.changes > 0 || theirs.roster.changes > 0;
    ensure!(
        !has_changed || ours.shard.count == theirs.shard.count,
        "{path} and {first_path} are split differently, and number their games differently since the \
         roster changed; report on each alone"
    );
    Ok(())
}

/// How two matches differ, as far as a game of each shows it.
fn difference(ours: Option<&Record>, theirs: &Record) -> String {
    match ours {
        Some(ours) if ours.rules != theirs.rules => {
            let rules = |game: &Record| serde_json::to_string(&game.rules).unwrap_or_default();
            format!("the rules are {} there, and {} here", rules(ours), rules(theirs))
        }
        Some(ours) if names(ours) != names(theirs) => {
            let there = names(ours).join(" and ");
            let here = names(theirs).join(" and ");
            format!("{there} play there, and {here} here")
        }
        _ => format!(
            "game {} has other settings or builds, which only the folders can show",
            theirs.game
        ),
    }
}

/// The names of a game's engines, sorted and fit to print.
fn names(game: &Record) -> Vec<String> {
    Vec::from_iter(BTreeSet::from([excerpt(&game.p1), excerpt(&game.p2)]))
}

/// The error for games at `path` that are of another match than those at `first`.
fn mismatch(path: &Path, first: &Path, difference: &str) -> anyhow::Error {
    let [path, first] = [path, first].map(Path::display);
    anyhow!("{path} is from a different match than {first}: {difference}; report on each alone")
}
