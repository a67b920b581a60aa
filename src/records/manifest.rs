//! `match.json`: the settings that a folder's games were played under.

use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::fingerprints::Fingerprint;
use super::format::{MANIFEST, ROSTER_VERSION, from_json};
use super::plan::{Event, Plan};
use super::record::Record;
use super::roster::Roster;
use crate::io::{Shard, as_text, read_text, write_atomically};

/// The largest file that is read, in MiB.
const MAX_FILE: u64 = 64;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u32,
    #[serde(rename = "match")]
    pub(super) id: String,
    #[serde(with = "as_text")]
    pub(super) shard: Shard,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) title: Option<String>,
    /// With the engines that are playing now.
    pub(super) settings: Plan,
    /// One for each of those.
    #[serde(default)]
    pub(super) fingerprints: Vec<Fingerprint>,
    /// Present once the engines have changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) roster: Option<Roster>,
}

impl Manifest {
    pub(super) fn new(plan: &Plan, shard: Shard, fingerprints: Vec<Fingerprint>) -> Manifest {
        let (version, title) = (plan.rules.file_version(), plan.event.title.clone());
        Manifest {
            version,
            id: plan.id(),
            shard,
            title,
            settings: plan.clone(),
            fingerprints,
            roster: None,
        }
    }

    /// The manifest of a folder, if it has one.
    pub(super) fn read(folder: &Path) -> anyhow::Result<Option<Manifest>> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let text = read_text(&path, MAX_FILE)?.join("\n");
        let manifest =
            from_json(&text, |manifest: &Manifest| (manifest.version, manifest.needed_version()))
                .and_then(|it| {
                    let fits =
                        it.roster.as_ref().is_none_or(|roster| roster.fits(&it.settings.engines));
                    ensure!(
                        fits,
                        "expected the engines of its roster in its settings, found others"
                    );
                    Ok(it)
                });
        manifest.map(Some).with_context(|| format!("cannot read {}", path.display()))
    }

    /// The settings, with all else that is known of the match.
    pub(super) fn plan(&self) -> Plan {
        let (withdrawn, replaced) =
            self.roster.as_ref().map(Roster::withdrawn_and_replaced).unwrap_or_default();
        let event =
            Event { id: Some(self.id.clone()), title: self.title.clone(), withdrawn, replaced };
        Plan { event, ..self.settings.clone() }
    }

    /// Whether a game is between engines that are playing now, and that meet.
    pub(super) fn counts(&self, record: &Record) -> bool {
        let meet = |places: [usize; 2]| !self.settings.gauntlet || places.contains(&0);
        self.roster.as_ref().is_none_or(|roster| roster.places(record).is_some_and(meet))
    }

    fn needed_version(&self) -> u32 {
        if self.roster.is_some() { ROSTER_VERSION } else { self.settings.rules.file_version() }
    }

    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        let manifest = Manifest { version: self.needed_version(), ..self.clone() };
        write_atomically(&folder.join(MANIFEST), |out| {
            serde_json::to_writer_pretty(&mut *out, &manifest)?;
            writeln!(out)
        })
    }
}
