//! Everyone who is or was in an event. An entrant is a name, and an engine is one version of it.

use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    Playing,
    /// It keeps its place, but its games wait until the manager has mended something.
    Waiting,
    Withdrawn,
    Disqualified,
}

pub(crate) struct Entrant {
    pub(crate) name: String,
    pub(crate) status: Status,
    /// It measures the others, and takes no part in the event.
    pub(crate) is_reference: bool,
    /// Its versions, the oldest first. Engines are numbered as the roster's entries are.
    pub(crate) versions: Vec<usize>,
    /// The version that the plan names.
    pub(crate) present: Option<usize>,
}

/// The plan's entrants come first, in its order.
#[derive(Default)]
pub(crate) struct Field {
    entrants: Vec<Entrant>,
    by_name: HashMap<String, usize>,
    /// Each engine's entrant.
    owners: Vec<usize>,
    /// The names that the event began with, in their order then.
    pub(crate) first_names: Vec<String>,
    pub(crate) has_changed: bool,
}

impl Entrant {
    /// Whether it is still in the event, or still a reference.
    pub(crate) fn is_in(&self) -> bool {
        matches!(self.status, Status::Playing | Status::Waiting)
    }

    /// Whether it can be paired, and can win.
    pub(crate) fn competes(&self) -> bool {
        self.is_in() && !self.is_reference
    }

    /// The engine that can play for it now.
    pub(crate) fn ready_engine(&self) -> Option<usize> {
        if self.status == Status::Playing { self.present } else { None }
    }
}

impl Field {
    /// The entrant of this name. A new one is withdrawn until it is told otherwise.
    pub(crate) fn enter(&mut self, name: &str) -> &mut Entrant {
        if !self.by_name.contains_key(name) {
            self.by_name.insert(name.to_owned(), self.entrants.len());
            self.entrants.push(Entrant {
                name: name.to_owned(),
                status: Status::Withdrawn,
                is_reference: false,
                versions: Vec::new(),
                present: None,
            });
        }
        &mut self.entrants[self.by_name[name]]
    }

    /// Gives an entrant another version, and returns that engine's number.
    pub(crate) fn add_version(&mut self, name: &str) -> usize {
        let engine = self.owners.len();
        self.enter(name).versions.push(engine);
        self.owners.push(self.by_name[name]);
        engine
    }

    pub(crate) fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    pub(crate) fn competitors(&self) -> impl Iterator<Item = &Entrant> {
        self.entrants.iter().filter(|entrant| entrant.competes())
    }

    /// The reference players that are still in: they measure the others, and do not compete.
    pub(crate) fn references(&self) -> impl Iterator<Item = &Entrant> {
        self.entrants.iter().filter(|entrant| entrant.is_reference && entrant.is_in())
    }

    pub(crate) fn has_references(&self) -> bool {
        self.references().next().is_some()
    }

    /// How many versions there are, of all entrants together.
    pub(crate) fn engines(&self) -> usize {
        self.owners.len()
    }

    /// The index in `entrants` of the entrant of this name.
    pub(crate) fn place_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Entrant> {
        self.place_of(name).map(|place| &self.entrants[place])
    }

    /// Whether there is an entrant of this name that can be paired, and can win.
    pub(crate) fn competes(&self, name: &str) -> bool {
        self.named(name).is_some_and(Entrant::competes)
    }

    /// The place in the field of the entrant that this engine is a version of.
    pub(crate) fn place_of_owner(&self, engine: usize) -> usize {
        self.owners[engine]
    }

    /// The entrant that this engine is a version of.
    pub(crate) fn owner(&self, engine: usize) -> &Entrant {
        &self.entrants[self.owners[engine]]
    }

    /// Whether this engine is the present version of one who is still in.
    pub(crate) fn is_current(&self, engine: usize) -> bool {
        let owner = self.owner(engine);
        owner.is_in() && owner.present == Some(engine)
    }

    /// Which of its entrant's versions an engine is, from 1.
    pub(crate) fn version_number(&self, engine: usize) -> usize {
        self.owner(engine).versions.partition_point(|&version| version <= engine)
    }
}
