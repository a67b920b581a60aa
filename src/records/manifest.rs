//! `match.json`: the settings that a folder's games were played under.

use std::io;
use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::format::{MANIFEST, from_json};
use super::plan::Plan;
use crate::io::{Shard, as_text, read_text, write_atomically};

/// The largest file that is read, in MiB.
const MAX_FILE: u64 = 4;

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u32,
    #[serde(rename = "match")]
    pub(super) id: String,
    #[serde(with = "as_text")]
    pub(super) shard: Shard,
    pub(super) settings: Plan,
}

impl Manifest {
    pub(super) fn new(plan: &Plan, shard: Shard) -> Manifest {
        Manifest {
            version: plan.rules.file_version(),
            id: plan.id(),
            shard,
            settings: plan.clone(),
        }
    }

    /// The manifest of a folder, if it has one.
    pub(super) fn read(folder: &Path) -> anyhow::Result<Option<Manifest>> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let text = read_text(&path, MAX_FILE)?.join("\n");
        let manifest = from_json(&text, |manifest: &Manifest| manifest.version);
        manifest.map(Some).with_context(|| format!("cannot read {}", path.display()))
    }

    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        write_atomically(&folder.join(MANIFEST), |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })
    }
}
