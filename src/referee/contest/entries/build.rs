//! One version of an entry as it is stored: its folder `builds/NAME/HASH`, and `HASH.json` beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::migrate::upgrade_record;
use super::recipe::Recipe;
use super::refusal::Refusal;
use crate::io::write_atomically;
use crate::referee::records::from_json;

const VERSION: u32 = 2;

/// It is written last, so a folder without one is what a kill left, and is made again.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Build {
    version: u32,
    /// Its folder's name.
    #[serde(skip)]
    pub(super) hash: String,
    /// The hash of what was sent. A build of format 1 has another name, and lacks this at first.
    pub(super) sent: Option<String>,
    pub(super) recipe: Recipe,
    /// A fingerprint of the limits and the tools that it was built with.
    pub(super) conditions: String,
    pub(super) output: String,
    pub(super) refusal: Option<Refusal>,
    /// The trials that it passed, by a fingerprint of their settings, and the packages it then lacked.
    pub(super) passed: BTreeMap<String, BTreeSet<String>>,
    /// The trials that it failed, by a fingerprint of all that could be their cause.
    pub(super) failed: BTreeMap<String, Refusal>,
    /// It passed the trial of format 1, which held for any limit.
    pub(super) passed_for_all: bool,
}

/// The folder of one entrant's builds.
pub(crate) struct Builds(pub(crate) PathBuf);

impl Build {
    pub(super) fn new(hash: &str, recipe: Recipe, conditions: String) -> Build {
        Build {
            version: VERSION,
            hash: hash.to_owned(),
            sent: Some(hash.to_owned()),
            recipe,
            conditions,
            output: String::new(),
            refusal: None,
            passed: BTreeMap::new(),
            failed: BTreeMap::new(),
            passed_for_all: false,
        }
    }

    /// Whether it ever passed a trial. Games may rest on such a build, so it is never made again.
    pub(super) fn was_admitted(&self) -> bool {
        self.passed_for_all || !self.passed.is_empty()
    }
}

impl Builds {
    pub(super) fn folder(&self, hash: &str) -> PathBuf {
        self.0.join(hash)
    }

    /// The path of the JSON file that describes a build.
    fn record(&self, hash: &str) -> PathBuf {
        self.0.join(format!("{hash}.json"))
    }

    /// The stored build with this hash. `None` unless both its record and its folder are there.
    pub(super) fn read(&self, hash: &str) -> anyhow::Result<Option<Build>> {
        let path = self.record(hash);
        if !path.exists() || !self.folder(hash).is_dir() {
            return Ok(None);
        }
        let build =
            read_record(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Some(Build { hash: hash.to_owned(), ..build }))
    }

    /// The builds that were admitted by an older gobeta, which stored them in format 1.
    pub(super) fn of_format_1(&self) -> anyhow::Result<Vec<Build>> {
        let Ok(listing) = fs::read_dir(&self.0) else { return Ok(Vec::new()) };
        let mut builds = Vec::new();
        for file in listing {
            let name = file?.file_name();
            if let Some(hash) = name.to_str().and_then(|name| name.strip_suffix(".json"))
                && let Some(build) = self.read(hash)?
                && build.passed_for_all
            {
                builds.push(build);
            }
        }
        Ok(builds)
    }

    pub(super) fn store(&self, build: &Build) -> anyhow::Result<()> {
        let path = self.record(&build.hash);
        Ok(write_atomically(&path, |out| Ok(serde_json::to_writer_pretty(out, build)?))?)
    }

    /// Removes a build's record, so that its folder no longer counts.
    pub(super) fn forget(&self, hash: &str) -> anyhow::Result<()> {
        let path = self.record(hash);
        if path.exists() {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(())
    }
}

fn read_record(path: &Path) -> anyhow::Result<Build> {
    from_json(&fs::read_to_string(path)?, VERSION, upgrade_record)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sample_of_each_format_is_read() {
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/contest");
        for (sample, is_old) in [("build-v1.json", true), ("build-v2.json", false)] {
            let build = read_record(&samples.join(sample)).unwrap();
            assert_eq!(build.recipe.command, ["./bot"]);
            assert_eq!(build.recipe.build[0].to_string(), "cc -O2 -pthread -o bot bot.c -lm");
            assert!(build.was_admitted());
            assert_eq!(build.passed_for_all, is_old);
        }
    }
}
