//! `builds/.downloads.json`: who was in each download when it could last be read.
//!
//! Without it, a download that is half copied would look like a whole class that has withdrawn.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use crate::io::{create_folder, write_atomically};
use crate::referee::contest::entries::class_roster::Identity;
use crate::referee::records::from_json;

const FILE: &str = ".downloads.json";
const VERSION: u32 = 1;

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Register {
    version: u32,
    /// By the download's name, and then by the entrant's.
    pub(super) downloads: BTreeMap<String, BTreeMap<String, Identity>>,
}

impl Register {
    pub(super) fn new() -> Register {
        Register { version: VERSION, downloads: BTreeMap::new() }
    }

    /// The register in the folder `builds`, or an empty one if there is none yet.
    pub(super) fn read(builds: &Path) -> anyhow::Result<Register> {
        let path = builds.join(FILE);
        if !path.exists() {
            return Ok(Register::new());
        }
        let read = || from_json(&fs::read_to_string(&path)?, VERSION, |_| ());
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub(super) fn store(&self, builds: &Path) -> anyhow::Result<()> {
        create_folder(builds).with_context(|| format!("cannot make {}", builds.display()))?;
        let path = builds.join(FILE);
        Ok(write_atomically(&path, |out| Ok(serde_json::to_writer_pretty(out, self)?))?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sample_of_the_format_is_read() {
        let sample = include_str!("../../../../../fixtures/contest/downloads-v1.json");
        let register: Register = from_json(sample, VERSION, |_| ()).unwrap();
        assert_eq!(register.downloads["submissions.zip"]["alderada"].ids, ["340900"]);
    }
}
