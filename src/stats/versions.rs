//! Where every game goes on counting, each version of an entrant is an engine of the tally.

use std::collections::HashMap;

/// Empty where only the present versions count. Engines are known by their places in the tally.
#[derive(Default)]
pub(crate) struct Versions {
    /// Each engine's entrant, and its place among the plan's engines if it is playing.
    entries: Vec<(String, Option<usize>)>,
    /// Each entrant's versions, the oldest first.
    all: HashMap<String, Vec<usize>>,
}

impl Versions {
    pub(super) fn new(entries: &[(String, Option<usize>)]) -> Versions {
        let mut all = HashMap::<_, Vec<_>>::new();
        for (engine, (name, _)) in entries.iter().enumerate() {
            all.entry(name.clone()).or_default().push(engine);
        }
        Versions { entries: entries.to_vec(), all }
    }

    /// What each is called. Only the one that the standings show has the entrant's own name.
    pub(super) fn labels(&self) -> impl Iterator<Item = String> {
        self.entries.iter().enumerate().map(|(engine, (name, _))| match self.is_shown(engine) {
            true => name.clone(),
            false => format!("{name} (v{})", self.of(engine).partition_point(|&it| it <= engine)),
        })
    }

    /// The engine that a roster's entry is, if it has this name.
    pub(super) fn engine(&self, entry: usize, name: &str) -> Option<usize> {
        self.entries.get(entry).filter(|(known, _)| known == name).map(|_| entry)
    }

    /// All the versions of this one's entrant.
    pub(super) fn of(&self, engine: usize) -> Vec<usize> {
        self.entries.get(engine).map_or(vec![engine], |(name, _)| self.all[name].clone())
    }

    /// Its place among the plan's engines.
    pub(crate) fn playing(&self, engine: usize) -> Option<usize> {
        self.entries.get(engine)?.1
    }

    /// Whether it stands for its entrant: it is playing, or is the last of one that was withdrawn.
    pub(super) fn is_shown(&self, engine: usize) -> bool {
        let all = self.of(engine);
        all.iter().find(|&&it| self.playing(it).is_some()).or(all.last()) == Some(&engine)
    }

    pub(super) fn is_retired(&self, engine: usize) -> bool {
        engine < self.entries.len() && self.playing(engine).is_none()
    }
}
