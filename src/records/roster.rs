//! Every version of every engine that a match has had, and which of them are playing now.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::migrate::rehash;
use super::record::{Record, Slot};
use super::version::{Scanner, Version};
use crate::settings::Entry;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Roster {
    /// It only grows, so that records can name an entry by its place.
    entries: Vec<Versioned>,
    /// How many entries the match began with.
    first: usize,
    /// The entry of each of the plan's engines.
    playing: Vec<usize>,
    pub(crate) changes: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Versioned {
    engine: Entry,
    #[serde(rename = "fingerprint")]
    version: Version,
}

/// What happens to one name.
#[derive(thiserror::Error, Debug)]
pub(super) enum Change {
    #[error("{0} enters")]
    Enters(String),
    #[error("{0} returns, and its earlier games count again")]
    Returns(String),
    #[error("{name} is a new version, and plays its games again{}", different(.file))]
    NewVersion { name: String, file: Option<String> },
    #[error("{0} is withdrawn, and its games no longer count")]
    Withdraws(String),
}

impl Change {
    /// In words, for a match in which every game goes on counting.
    pub(super) fn keeping_games(&self) -> String {
        match self {
            Change::Enters(_) => self.to_string(),
            Change::Returns(name) => format!("{name} returns"),
            Change::NewVersion { name, file } => {
                format!("{name} is a new version, with a rating of its own{}", different(file))
            }
            Change::Withdraws(name) => format!("{name} is withdrawn, and its games still count"),
        }
    }
}

fn different(file: &Option<String>) -> String {
    file.as_ref().map_or(String::new(), |file| format!(": {file} is different"))
}

impl Roster {
    pub(super) fn new(engines: &[Entry], versions: Vec<Version>) -> Roster {
        let entries = engines.iter().cloned().zip(versions);
        let entries = entries.map(|(engine, version)| Versioned { engine, version }).collect();
        Roster { entries, first: engines.len(), playing: (0..engines.len()).collect(), changes: 0 }
    }

    /// Whether it fits a plan with these engines. A file may have been edited.
    pub(super) fn fits(&self, engines: &[Entry]) -> bool {
        let names = self.playing.iter().map(|&it| Some(&self.entries.get(it)?.engine.name));
        (2..=self.entries.len()).contains(&self.first)
            && names.eq(engines.iter().map(|engine| Some(&engine.name)))
    }

    /// Gives an engine without a name of its own the one that it had, whatever its place is now.
    pub(super) fn keep_names(&self, engines: &mut [Entry]) {
        let named = engines.iter().filter(|engine| engine.is_named);
        let mut taken = BTreeSet::from_iter(named.map(|engine| engine.name.clone()));
        let mut new = Vec::new();
        for engine in engines.iter_mut().filter(|engine| !engine.is_named) {
            let all = self.playing.iter().map(|&it| &self.entries[it]).chain(&self.entries);
            let mut free = all.map(|it| &it.engine).filter(|old| !taken.contains(&old.name));
            let settings = engine.stored();
            match free.find(|old| old.stored() == settings) {
                Some(old) => {
                    engine.name.clone_from(&old.name);
                    taken.insert(old.name.clone());
                }
                None => new.push(engine),
            }
        }
        for engine in new {
            let numbered = (2..).map(|number| format!("{}-{number}", engine.name));
            let mut names = [engine.name.clone()].into_iter().chain(numbered);
            engine.name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
        }
    }

    /// Makes `engines`, in the versions that they have in `now`, the ones that play.
    ///
    /// With no `scanner`, changed files make no new version.
    pub(super) fn change(
        &mut self,
        engines: &[Entry],
        now: &Roster,
        scanner: Option<&Scanner>,
    ) -> Vec<Change> {
        let (before, mut changes) = (std::mem::take(&mut self.playing), Vec::new());
        for (place, engine) in engines.iter().enumerate() {
            let (name, version) = (engine.name.clone(), now.version(place));
            let newest_first = before.iter().copied().chain((0..self.entries.len()).rev());
            let known = Vec::from_iter(newest_first.filter(|&it| self.name(it) == name));
            for &old in &known {
                rehash(&mut self.entries[old].version, engine, version);
            }
            let file = |old: usize| scanner?.change(engine, &self.entries[old].version, version);
            let is_same = |&old: &usize| {
                self.entries[old].engine.stored() == engine.stored() && file(old).is_none()
            };
            let same = known.iter().copied().find(is_same);
            changes.extend(match (same, known.first()) {
                (Some(old), _) if before.contains(&old) => None,
                (Some(_), _) => Some(Change::Returns(name)),
                (None, Some(&latest)) => Some(Change::NewVersion { name, file: file(latest) }),
                (None, None) => Some(Change::Enters(name)),
            });
            let entry = Versioned { engine: engine.clone(), version: version.clone() };
            self.playing.push(same.unwrap_or(self.entries.len()));
            match same {
                Some(old) => self.entries[old] = entry,
                None => self.entries.push(entry),
            }
        }
        let names = before.iter().map(|&old| self.name(old));
        let gone = names.filter(|&name| engines.iter().all(|engine| engine.name != name));
        changes.extend(gone.map(|name| Change::Withdraws(name.to_owned())));
        self.changes = self.changes.saturating_add((self.playing != before).into());
        changes
    }

    fn name(&self, entry: usize) -> &str {
        &self.entries[entry].engine.name
    }

    /// The version of one of the plan's engines.
    pub(crate) fn version(&self, engine: usize) -> &Version {
        &self.entries[self.playing[engine]].version
    }

    /// The names that are no longer playing, and those that play in another version.
    pub(super) fn withdrawn_and_replaced(&self) -> (Vec<String>, Vec<String>) {
        let out = (0..self.entries.len()).filter(|entry| !self.playing.contains(entry));
        let out = BTreeSet::from_iter(out.map(|entry| self.name(entry).to_owned()));
        out.into_iter().partition(|name| self.playing.iter().all(|&it| self.name(it) != name))
    }

    /// The names that are playing, and were not at first.
    pub(super) fn late(&self) -> Vec<String> {
        let first = BTreeSet::from_iter((0..self.first).map(|entry| self.name(entry)));
        let names = self.playing.iter().map(|&entry| self.name(entry));
        names.filter(|name| !first.contains(name)).map(str::to_owned).collect()
    }

    /// Each entry's name, and its place among the plan's engines if it is playing.
    pub(super) fn entries(&self) -> Vec<(String, Option<usize>)> {
        let place = |entry| self.playing.iter().position(|&it| it == entry);
        (0..self.entries.len()).map(|it| (self.name(it).to_owned(), place(it))).collect()
    }

    /// The engines that the match began with.
    pub(crate) fn first_engines(&self) -> Vec<&Entry> {
        self.entries[..self.first].iter().map(|entry| &entry.engine).collect()
    }

    /// The slot of a game of this round between two of the plan's engines.
    pub(crate) fn slot(&self, round: u64, engines: [usize; 2]) -> Slot {
        Slot { round, entries: engines.map(|it| self.playing[it]), changes: self.changes }
    }

    /// The slot that a game's number and names give under the first roster.
    pub(super) fn first_slot(&self, record: &Record, gauntlet: bool) -> Option<Slot> {
        let entry = |name: &str| (0..self.first).find(|&entry| self.name(entry) == name);
        let pairings = if gauntlet { self.first - 1 } else { self.first * (self.first - 1) / 2 };
        let round = (record.game - 1) / 2 / pairings as u64 + 1;
        Some(Slot { round, entries: [entry(&record.p1)?, entry(&record.p2)?], changes: 0 })
    }

    /// The places of p1 and p2 among the plan's engines, if these very versions are playing.
    pub(super) fn places(&self, slot: Slot) -> Option<[usize; 2]> {
        let [p1, p2] = slot.entries.map(|entry| self.playing.iter().position(|&it| it == entry));
        Some([p1?, p2?])
    }
}
