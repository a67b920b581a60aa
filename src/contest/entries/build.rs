//! One version of an entry: copied to `builds/NAME/HASH`, and built once.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::files::Files;
use super::recipe::Recipe;
use super::refusal::{Refusal, Step};
use super::unpack::{MAX_TAR, unpack_tar};
use crate::client::Failure;
use crate::io::write_atomically;
use crate::process::{CommandLine, Job, Limits};
use crate::records::from_json;

pub(crate) const BUILDS: &str = "builds";
const VERSION: u32 = 1;
/// It works on a copy and sends that back, so a sandbox needs no folder of ours that it can write.
const SCRIPT: &str = r#"cp -R . "$TMPDIR/build"; cd "$TMPDIR/build"; chmod -R u+w .
/bin/sh -ec "$1" >&2; tar -cf - ."#;

/// `HASH.json`. It is written last, so a folder without one is what a kill left, and is made again.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Build {
    version: u32,
    #[serde(skip)]
    pub(super) dir: String,
    pub(super) recipe: Recipe,
    pub(super) output: String,
    pub(super) refusal: Option<Refusal>,
    /// How each trial came out, by a fingerprint of its settings.
    pub(super) trials: BTreeMap<String, Option<Refusal>>,
}

impl Build {
    pub(super) fn stored(dir: &str) -> anyhow::Result<Option<Build>> {
        let path = format!("{dir}.json");
        if !Path::new(&path).exists() || !Path::new(dir).is_dir() {
            return Ok(None);
        }
        let read = || from_json(&fs::read_to_string(&path)?, VERSION, |_| ());
        let build: Build = read().with_context(|| format!("cannot read {path}"))?;
        Ok(Some(Build { dir: dir.into(), ..build }))
    }

    pub(super) fn make(
        dir: &str,
        files: &Files,
        recipe: Recipe,
        limits: &Limits,
        time: Duration,
    ) -> anyhow::Result<Build> {
        let write = |files: &Files| {
            files.write(Path::new(dir)).with_context(|| format!("cannot write {dir}"))
        };
        let _ = fs::remove_file(format!("{dir}.json"));
        write(files)?;
        let (mut output, mut refusal) = (String::new(), None);
        if let Some(script) = &recipe.build {
            let job = run(dir, script, limits, time)?;
            match built_files(&job, time) {
                Ok(files) => write(&files)?,
                Err(why) => refusal = Some(why),
            }
            // Java says so of the memory limit that we give it.
            let lines = job.messages.lines().filter(|line| !line.starts_with("Picked up JAVA_"));
            output = Vec::from_iter(lines).join("\n");
        }
        let trials = BTreeMap::new();
        let build = Build { version: VERSION, dir: dir.into(), recipe, output, refusal, trials };
        build.store().map(|()| build)
    }

    pub(super) fn store(&self) -> anyhow::Result<()> {
        let path = format!("{}.json", self.dir);
        Ok(write_atomically(path.as_ref(), |out| Ok(serde_json::to_writer_pretty(out, self)?))?)
    }
}

fn run(dir: &str, script: &str, limits: &Limits, time: Duration) -> anyhow::Result<Job> {
    let scratch = limits.sandbox.is_none().then(tempfile::tempdir).transpose()?;
    let mut command = CommandLine::new("/bin/sh", ["-ec", SCRIPT, "sh", script]);
    let temporary = scratch.as_ref().map_or("/tmp".into(), |it| it.path().display().to_string());
    command.env.insert("TMPDIR".into(), temporary);
    command.dir = Some(dir.into());
    Job::run(&command, limits, time, MAX_TAR).with_context(|| format!("cannot build {dir}"))
}

fn built_files(job: &Job, time: Duration) -> Result<Files, Refusal> {
    const LIGHTER: &str = "Make the build do less, or send what it computes as a file.";
    Err(match (job.excess, job.status) {
        (Some(excess), _) => Refusal::new(Step::Build, format!("its build {excess}"), LIGHTER),
        (_, None) => {
            Refusal::new(Step::Build, format!("its build took over {} s", time.as_secs()), LIGHTER)
        }
        (_, Some(status)) if status.success() => {
            let refuse = |it: Refusal| {
                Refusal::new(Step::Build, format!("once built, {}", it.reason), it.detail)
            };
            return unpack_tar(&job.output).map_err(refuse);
        }
        (_, Some(status)) => {
            let advice = "Mend the first error in its output, below. A build has no network";
            let detail = format!("The build {}.\n{advice}.", Failure::from(status));
            Refusal::new(Step::Build, "it does not build", detail)
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sample_of_the_format_is_read() {
        let sample = include_str!("../../../fixtures/contest/build-v1.json");
        let build: Build = from_json(sample, VERSION, |_| ()).unwrap();
        assert_eq!((build.recipe.command, build.trials.len()), (vec!["./bot".to_owned()], 1));
    }
}
