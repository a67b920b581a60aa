//! `register.json`: how each entrant's admission came out, so that results can be published at any
//! time without admitting anyone again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::entries::{Admission, ClassRoster, Decision, Student, identical_entries};
use super::roles::is_entrant;
use super::setup::Setup;
use crate::io::{read_text, write_atomically};
use crate::referee::records::{Aliases, Manifest, from_json};
use crate::referee::settings::Anchor;

const VERSION: u32 = 1;
const FILE: &str = "register.json";
/// In MiB.
const MAX_FILE: u64 = 1024;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ContestRegister {
    version: u32,
    /// By name: those who are in `entries` now.
    pub(super) entrants: BTreeMap<String, Entered>,
    /// The rows of `roster.csv`, if there is one.
    pub(super) class: Option<Vec<Student>>,
    /// With those of entrants who have gone, whose games may still be published.
    pub(super) aliases: Aliases,
    /// Those that the manager gave the ratings.
    pub(super) anchors: Vec<Anchor>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entered {
    /// The first part of his feedback.
    pub(super) admission: String,
    /// The folder of the build that is fit to play, if one is.
    pub(super) build: Option<String>,
    /// Why none is, for the manager.
    pub(super) hindrance: Option<String>,
    /// The others who sent identical files.
    pub(super) identical: Vec<String>,
}

impl ContestRegister {
    /// The register of the contest in `out`, or `None` if it has none.
    pub(super) fn read(out: &Path) -> anyhow::Result<Option<ContestRegister>> {
        let path = out.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        let read = || from_json(&read_text(&path, MAX_FILE)?.join("\n"), VERSION, |_| ());
        let register = read().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Some(register))
    }

    /// Stores these admissions in place of the last.
    pub(crate) fn update(
        setup: &Setup,
        admissions: &[Admission],
        class: Option<&ClassRoster>,
    ) -> anyhow::Result<ContestRegister> {
        let out = setup.out();
        let anchors = setup.settings.scoring.anchors();
        let mut register =
            ContestRegister { version: VERSION, anchors, ..ContestRegister::default() };
        for admission in admissions {
            register.entrants.insert(admission.name.clone(), Entered::new(admission));
        }
        for names in identical_entries(admissions) {
            register.note_identical(&names);
        }
        if let Some(class) = class {
            register.class = Some(class.students.clone());
            let earlier = ContestRegister::read(out)?.unwrap_or_default();
            register.aliases = aliases(admissions, earlier.aliases);
        }
        write_atomically(&out.join(FILE), |out| Ok(serde_json::to_writer(out, &register)?))?;
        Ok(register)
    }

    /// Notes for each of these entrants that the others sent the same files.
    fn note_identical(&mut self, names: &[&str]) {
        for &name in names {
            if let Some(entered) = self.entrants.get_mut(name) {
                let others = names.iter().copied().filter(|&other| other != name);
                entered.identical.extend(others.map(str::to_owned));
            }
        }
    }

    /// The names under which a match is published. With a class, no entrant keeps his own.
    pub(super) fn public_names(&self, manifest: &Manifest) -> Aliases {
        let mut names = Aliases::new();
        if self.class.is_none() {
            return names;
        }
        let mut not_entrants = BTreeSet::new();
        for entry in manifest.roster.entries() {
            if !is_entrant(&entry.engine) {
                not_entrants.insert(&entry.engine.name);
            }
        }
        let mut unlisted = 0;
        for name in BTreeSet::from_iter(manifest.names()).difference(&not_entrants) {
            let alias = match self.aliases.get(*name) {
                // An alias must not pass for another engine's name.
                Some(alias) if !not_entrants.contains(alias) => alias.clone(),
                _ => {
                    unlisted += 1;
                    format!("(unlisted {unlisted})")
                }
            };
            names.insert(name.to_string(), alias);
        }
        names
    }
}

impl Entered {
    fn new(admission: &Admission) -> Entered {
        let hindrance = match &admission.decision {
            Decision::Fit(_) => None,
            Decision::LeftOut(refusal) => Some(format!("left out: {}", refusal.reason)),
            Decision::Waiting(reason) => Some(format!("waiting: {reason}")),
        };
        let build = admission.entry().and_then(|entry| entry.dir.clone());
        Entered { admission: admission.to_string(), build, hindrance, identical: Vec::new() }
    }
}

/// Each entrant's alias, by his name. One who has no row of the roster now keeps his `earlier`
/// alias, unless that has gone to another.
fn aliases(admissions: &[Admission], mut earlier: Aliases) -> Aliases {
    let mut present = Aliases::new();
    for admission in admissions {
        if let Some(student) = &admission.student {
            present.insert(admission.name.clone(), student.alias.clone());
        }
    }
    let taken = BTreeSet::from_iter(present.values());
    earlier.retain(|_, alias| !taken.contains(alias));
    earlier.extend(present);
    earlier
}
