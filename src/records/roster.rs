//! Every version of every engine that a match has had, and which of them are playing now.

use serde::{Deserialize, Serialize};

use super::entrant::Entrant;
use super::fingerprints::Fingerprint;
use super::plan::pairings;
use super::record::Record;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Roster {
    /// It only grows, so that records can name an entry by its place.
    entries: Vec<Entry>,
    /// How many entries the match began with.
    first: usize,
    /// The entry of each of the plan's engines.
    playing: Vec<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    engine: Entrant,
    fingerprint: Fingerprint,
}

impl Roster {
    pub(super) fn new(engines: &[Entrant], fingerprints: &[Fingerprint]) -> Roster {
        let entry = |(place, engine): (usize, &Entrant)| Entry {
            engine: engine.clone(),
            fingerprint: fingerprints.get(place).cloned().unwrap_or_default(),
        };
        let entries = engines.iter().enumerate().map(entry).collect();
        Roster { entries, first: engines.len(), playing: (0..engines.len()).collect() }
    }

    /// Whether it fits a plan with these engines. A file may have been edited.
    pub(super) fn fits(&self, engines: &[Entrant]) -> bool {
        let names = self.playing.iter().map(|&it| Some(&self.entries.get(it)?.engine.name));
        (2..=self.entries.len()).contains(&self.first)
            && names.eq(engines.iter().map(|engine| Some(&engine.name)))
    }

    /// Gives an engine without a name of its own the one that it had, whatever its place is now.
    pub(super) fn keep_names(&self, engines: &mut [Entrant]) {
        let mut taken = Vec::new();
        taken.extend(engines.iter().filter(|it| it.local.is_named).map(|it| it.name.clone()));
        let mut new = Vec::new();
        for engine in engines.iter_mut().filter(|it| !it.local.is_named) {
            let mut old = self.playing.iter().map(|&it| &self.entries[it]).chain(&self.entries);
            match old
                .find(|it| !taken.contains(&it.engine.name) && it.engine.has_settings_of(engine))
            {
                Some(entry) => {
                    engine.name.clone_from(&entry.engine.name);
                    taken.push(engine.name.clone());
                }
                None => new.push(engine),
            }
        }
        for engine in new {
            let stem = engine.name.clone();
            for number in 2.. {
                if !taken.contains(&engine.name) {
                    break;
                }
                engine.name = format!("{stem}-{number}");
            }
            taken.push(engine.name.clone());
        }
    }

    /// Makes these the engines that play, and says what changes. `trust` ignores changed files.
    pub(super) fn change(
        &mut self,
        engines: &[Entrant],
        now: &[Fingerprint],
        trust: bool,
    ) -> Vec<String> {
        let (before, mut news) = (std::mem::take(&mut self.playing), Vec::new());
        for (engine, fingerprint) in engines.iter().zip(now) {
            let name = &engine.name;
            let is_named = |&place: &usize| self.entries[place].engine.name == *name;
            let is_same = |&place: &usize| {
                let entry = &self.entries[place];
                entry.engine.has_settings_of(engine)
                    && (trust || entry.fingerprint.change(fingerprint).is_none())
            };
            let newest_first = before.iter().copied().chain((0..self.entries.len()).rev());
            let mut versions = newest_first.filter(is_named).peekable();
            let latest = versions.peek().map(|&place| &self.entries[place].fingerprint);
            let same = versions.find(is_same);
            news.extend(match same {
                Some(place) if before.contains(&place) => None,
                Some(_) => Some(format!("{name} returns, and its earlier games count again")),
                None if latest.is_some() => {
                    let file = latest.and_then(|was| was.change(fingerprint));
                    let why = file.map_or(String::new(), |file| format!(": {file} is different"));
                    Some(format!("{name} is a new version, and plays its games again{why}"))
                }
                None => Some(format!("{name} enters")),
            });
            let entry = Entry { engine: engine.clone(), fingerprint: fingerprint.clone() };
            match same {
                Some(place) if trust || self.entries[place].fingerprint.is_empty() => {
                    self.entries[place] = entry
                }
                Some(_) => {}
                None => self.entries.push(entry),
            }
            self.playing.push(same.unwrap_or(self.entries.len() - 1));
        }
        let left = before.iter().map(|&place| &self.entries[place].engine.name);
        let left = left.filter(|&name| engines.iter().all(|engine| engine.name != *name));
        news.extend(left.map(|name| format!("{name} is withdrawn, and its games no longer count")));
        news
    }

    /// Whether the match still has only the engines that it began with, in their order.
    pub(super) fn is_first(&self) -> bool {
        self.entries.len() == self.first && self.playing.iter().copied().eq(0..self.first)
    }

    pub(super) fn fingerprints(&self) -> Vec<Fingerprint> {
        self.playing.iter().map(|&place| self.entries[place].fingerprint.clone()).collect()
    }

    /// Stops watching a file of one of the plan's engines.
    pub(super) fn forget(&mut self, engine: usize, file: &str) {
        self.entries[self.playing[engine]].fingerprint.forget(file);
    }

    /// The names that are no longer playing, and those that play in another version.
    pub(super) fn withdrawn_and_replaced(&self) -> (Vec<String>, Vec<String>) {
        let name = |place: usize| self.entries[place].engine.name.clone();
        let out = (0..self.entries.len()).filter(|place| !self.playing.contains(place));
        let out = std::collections::BTreeSet::from_iter(out.map(name));
        out.into_iter().partition(|it| self.playing.iter().all(|&place| name(place) != *it))
    }

    /// The entry of one of the plan's engines.
    pub(crate) fn entry(&self, engine: usize) -> usize {
        self.playing[engine]
    }

    /// The place that the name of one of the plan's engines had when the match began.
    pub(crate) fn first_place(&self, engine: usize) -> Option<usize> {
        self.first_entry(&self.entries[self.playing[engine]].engine.name)
    }

    fn first_entry(&self, name: &str) -> Option<usize> {
        self.entries[..self.first].iter().position(|entry| entry.engine.name == name)
    }

    pub(crate) fn first_pairings(&self, gauntlet: bool) -> Vec<[usize; 2]> {
        pairings(self.first, gauntlet)
    }

    /// The places of p1 and p2 among the plan's engines, if these very versions are playing.
    pub(crate) fn places(&self, record: &Record) -> Option<[usize; 2]> {
        let first = || Some([self.first_entry(&record.p1)?, self.first_entry(&record.p2)?]);
        let entries = record.slot.map(|slot| slot.entries).or_else(first)?;
        let [p1, p2] = entries.map(|entry| self.playing.iter().position(|&it| it == entry));
        Some([p1?, p2?])
    }
}
