//! Every version of every engine that a match has had, and which of them are playing now.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::migrate::rehash;
use super::record::{Record, Slot};
use super::version::{Scanner, Version};
use crate::referee::settings::{Entry, Role};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Roster {
    /// It only grows, so that records can name an entry by its place.
    entries: Vec<RosterEntry>,
    /// How many entries the match began with.
    first: usize,
    /// The entry of each of the plan's engines.
    playing: Vec<usize>,
    pub(crate) changes: u32,
}

/// One version of one engine.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RosterEntry {
    pub(crate) engine: Entry,
    #[serde(rename = "fingerprint")]
    pub(crate) version: Version,
    #[serde(rename = "reference", default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_reference: bool,
}

/// What happens to one name.
pub(super) enum Change {
    Enters(String),
    Returns(String),
    /// `file` is one of its files that has changed, if any has.
    NewVersion {
        name: String,
        file: Option<String>,
    },
    Withdraws(String),
}

impl Change {
    /// The change as a sentence for the user. A match `is_dealt` if all its meetings are known in
    /// advance, and only then does a change decide which games count.
    pub(super) fn words(&self, is_dealt: bool) -> String {
        match self {
            Change::Enters(name) => format!("{name} enters"),
            Change::Returns(name) if is_dealt => {
                format!("{name} returns, and its earlier games count again")
            }
            Change::Returns(name) => format!("{name} returns"),
            Change::NewVersion { name, file } => {
                let effect =
                    if is_dealt { "and plays its games again" } else { "with a rating of its own" };
                match file {
                    Some(file) => format!("{name} is a new version, {effect}: {file} is different"),
                    None => format!("{name} is a new version, {effect}"),
                }
            }
            Change::Withdraws(name) if is_dealt => {
                format!("{name} is withdrawn, and its games no longer count")
            }
            Change::Withdraws(name) => format!("{name} is withdrawn, and its games still count"),
        }
    }
}

impl RosterEntry {
    /// Whether it has the settings of an `old` entry, and with a `scanner`, the files too.
    fn is_same_as(&self, old: &RosterEntry, scanner: Option<&Scanner>) -> bool {
        self.engine.has_settings_of(&old.engine) && self.changed_file(old, scanner).is_none()
    }

    /// A file by which it differs from an `old` entry. Without a `scanner` there is none.
    fn changed_file(&self, old: &RosterEntry, scanner: Option<&Scanner>) -> Option<String> {
        scanner?.change(&self.engine, &old.version, &self.version)
    }
}

impl Roster {
    /// These engines, with their files as they are now.
    pub(super) fn new(engines: &[Entry], scanner: &Scanner) -> anyhow::Result<Roster> {
        let mut entries = Vec::new();
        for engine in engines {
            entries.push(RosterEntry {
                engine: engine.clone(),
                version: scanner.version(engine)?,
                is_reference: engine.role == Role::Reference,
            });
        }
        let playing = (0..engines.len()).collect();
        Ok(Roster { entries, first: engines.len(), playing, changes: 0 })
    }

    pub(crate) fn entries(&self) -> &[RosterEntry] {
        &self.entries
    }

    /// The entries that the match began with.
    pub(crate) fn first_entries(&self) -> &[RosterEntry] {
        &self.entries[..self.first]
    }

    /// The entry of each of the plan's engines.
    pub(crate) fn playing(&self) -> &[usize] {
        &self.playing
    }

    /// The version of one of the plan's engines.
    pub(crate) fn version(&self, engine: usize) -> &Version {
        &self.entries[self.playing[engine]].version
    }

    /// Whether the roster is consistent, and its playing entries are these `engines` in this order.
    /// That may be false of a manifest that was edited by hand.
    pub(super) fn fits(&self, engines: &[Entry]) -> bool {
        let names: HashSet<&String> = engines.iter().map(|engine| &engine.name).collect();
        let is_entry_of = |entry: usize, engine: &Entry| {
            self.entries.get(entry).is_some_and(|entry| entry.engine.name == engine.name)
        };
        (2..=self.entries.len()).contains(&self.first)
            && names.len() == engines.len()
            && self.playing.len() == engines.len()
            && self.playing.iter().zip(engines).all(|(&entry, engine)| is_entry_of(entry, engine))
    }

    pub(super) fn rename(&mut self, rename: impl Fn(&mut String)) {
        for entry in &mut self.entries {
            rename(&mut entry.engine.name);
        }
    }

    /// Names the engines that the user did not name. One with the settings of an earlier entry
    /// takes that entry's name, so that it keeps its games. Any other gets a number if its name is
    /// taken.
    pub(super) fn keep_names(&self, engines: &mut [Entry]) {
        let named = engines.iter().filter(|engine| engine.is_named);
        let mut taken = BTreeSet::from_iter(named.map(|engine| engine.name.clone()));
        let mut newcomers = Vec::new();
        for engine in engines.iter_mut().filter(|engine| !engine.is_named) {
            let playing = self.playing.iter().map(|&entry| &self.entries[entry]);
            let playing_first = playing.chain(&self.entries);
            let mut free =
                playing_first.map(|old| &old.engine).filter(|old| !taken.contains(&old.name));
            match free.find(|old| engine.has_settings_of(old)) {
                Some(old) => {
                    engine.name.clone_from(&old.name);
                    taken.insert(old.name.clone());
                }
                None => newcomers.push(engine),
            }
        }
        for engine in newcomers {
            let plain_name = engine.name.clone();
            let mut number = 2;
            while taken.contains(&engine.name) {
                engine.name = format!("{plain_name}-{number}");
                number += 1;
            }
            taken.insert(engine.name.clone());
        }
    }

    /// Makes `engines`, in the versions that they have in `now`, the ones that play. Returns who
    /// enters, returns, is a new version or withdraws.
    ///
    /// An engine that is the same as an earlier entry takes that entry again, and any other gets a
    /// new one. With no `scanner`, changed files make no new version.
    pub(super) fn change(
        &mut self,
        engines: &[Entry],
        now: &Roster,
        scanner: Option<&Scanner>,
    ) -> Vec<Change> {
        let mut unclaimed = self.entries_by_name();
        let before = std::mem::take(&mut self.playing);
        let mut changes = Vec::new();
        for (engine, current) in engines.iter().zip(&now.entries) {
            let name = engine.name.clone();
            let versions = unclaimed.remove(&name).unwrap_or_default();
            for &old in &versions {
                rehash(&mut self.entries[old].version, engine, &current.version);
            }
            let entry = RosterEntry { engine: engine.clone(), ..current.clone() };
            let same = versions.iter().find(|&&old| entry.is_same_as(&self.entries[old], scanner));
            if let Some(&old) = same {
                if !before.contains(&old) {
                    changes.push(Change::Returns(name));
                }
                self.playing.push(old);
                self.entries[old] = entry;
                continue;
            }
            match versions.first() {
                Some(&latest) => {
                    let file = entry.changed_file(&self.entries[latest], scanner);
                    changes.push(Change::NewVersion { name, file });
                }
                None => changes.push(Change::Enters(name)),
            }
            self.playing.push(self.entries.len());
            self.entries.push(entry);
        }
        for &old in &before {
            let name = &self.entries[old].engine.name;
            if unclaimed.contains_key(name) {
                changes.push(Change::Withdraws(name.clone()));
            }
        }
        if self.playing != before {
            self.changes = self.changes.saturating_add(1);
        }
        changes
    }

    /// Each name's entries: the one that is playing, and then all from the newest back.
    fn entries_by_name(&self) -> HashMap<String, Vec<usize>> {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for entry in self.playing.iter().copied().chain((0..self.entries.len()).rev()) {
            by_name.entry(self.entries[entry].engine.name.clone()).or_default().push(entry);
        }
        by_name
    }

    /// Works out the slot of an old record that has none, from its number and its names. Such a
    /// game was played under the first roster, with so many `meetings` in a round.
    ///
    /// `None` if a name is not in that roster, or there are no meetings.
    pub(super) fn first_slot(&self, record: &Record, meetings: u64) -> Option<Slot> {
        let place_of =
            |name: &str| self.first_entries().iter().position(|entry| entry.engine.name == name);
        // Games and rounds count from 1, and each meeting has one pair of games in a round.
        let pairs_before = (record.game - 1) / 2;
        let round = pairs_before.checked_div(meetings)? + 1;
        Some(Slot { round, entries: [place_of(&record.p1)?, place_of(&record.p2)?], changes: 0 })
    }
}
