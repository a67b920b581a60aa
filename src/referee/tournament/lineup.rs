//! Turns a stored roster into the field that the formats go by.

use crate::referee::formats::{Field, Status};
use crate::referee::records::{Manifest, Rulings};

/// The field, and how its engines match the roster's entries. Engines are numbered in the order of
/// the plan, so that the first of two is the one that was given first.
#[derive(Default)]
pub(super) struct Lineup {
    pub(super) field: Field,
    engine_of_entry: Vec<usize>,
    entry_of_engine: Vec<usize>,
}

impl Lineup {
    /// Enters everyone that the manifest names, with its status, and numbers all their versions.
    pub(super) fn new(manifest: &Manifest, rulings: &Rulings) -> Lineup {
        let Manifest { plan, roster, contest, .. } = manifest;
        let entries = roster.entries();
        let mut field = Field::default();
        for engine in &plan.engines {
            field.enter(&engine.name).status = Status::Playing;
        }
        for name in &contest.waiting {
            field.enter(name).status = Status::Waiting;
        }
        for entry in entries {
            field.enter(&entry.engine.name).is_reference = entry.is_reference;
        }
        for ruling in rulings.disqualified() {
            if field.named(&ruling.name).is_some() {
                field.enter(&ruling.name).status = Status::Disqualified;
            }
        }

        let mut entry_of_engine = Vec::from_iter(0..entries.len());
        entry_of_engine.sort_by_cached_key(|&entry| field.place_of(&entries[entry].engine.name));
        let mut engine_of_entry = vec![0; entries.len()];
        for &entry in &entry_of_engine {
            engine_of_entry[entry] = field.add_version(&entries[entry].engine.name);
        }
        for &entry in roster.playing() {
            field.enter(&entries[entry].engine.name).present = Some(engine_of_entry[entry]);
        }
        field.first_names =
            roster.first_entries().iter().map(|entry| entry.engine.name.clone()).collect();
        field.has_changed = roster.changes > 0;
        Lineup { field, engine_of_entry, entry_of_engine }
    }

    /// The engine that a game's record means by this `name` and roster `entry`. If that entry is
    /// another name's, it is the name's present version. `None` if there is none.
    pub(super) fn engine(&self, name: &str, entry: usize) -> Option<usize> {
        if let Some(&engine) = self.engine_of_entry.get(entry)
            && self.field.owner(engine).name == name
        {
            return Some(engine);
        }
        self.field.named(name)?.present
    }

    /// The engine of this name, in a match that has no roster. A new name is first added to the
    /// field.
    pub(super) fn engine_by_name(&mut self, name: &str) -> usize {
        if let Some(engine) = self.field.named(name).and_then(|entrant| entrant.present) {
            return engine;
        }
        let engine = self.field.add_version(name);
        let entrant = self.field.enter(name);
        entrant.status = Status::Playing;
        entrant.present = Some(engine);
        engine
    }

    /// The index of this engine's entry in the roster.
    pub(super) fn entry(&self, engine: usize) -> usize {
        self.entry_of_engine[engine]
    }
}
