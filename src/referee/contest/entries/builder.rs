//! Runs a recipe's build on a copy of the files, and takes back what it made.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::files::Files;
use super::recipe::{BuildStep, Recipe};
use super::refusal::{AdmissionStep, Refusal, Setback};
use super::sent::{MAX_BUILT_TAR, read_built_folder, read_built_tar};
use crate::referee::client::Failure;
use crate::referee::process::{CommandLine, Job, ProcessLimits};

/// It works on a copy and sends that back, so a sandbox needs no folder of ours that it can write.
/// Its arguments are the folder to build in, the build's script, and the folders to discard.
const IN_SANDBOX: &str = r#"cp -R . /tmp/build; cd /tmp/build; chmod -R u+w .
(cd "./$1"; /bin/sh -ec "$2") >&2; shift 2; rm -rf -- "$@"; tar -cf - ."#;
/// A build has no network, and Cargo's programs are looked for in `target`.
const VARIABLES: [(&str, &str); 2] =
    [("CARGO_NET_OFFLINE", "true"), ("CARGO_TARGET_DIR", "target")];
/// The bytes of one step's standard output that are kept.
const MAX_OUTPUT: u64 = 32 << 10;

pub(super) struct Builder<'a> {
    pub(super) recipe: &'a Recipe,
    /// The programs that its sandbox shows. None is of the entrant's choosing.
    pub(super) tools: Vec<String>,
    pub(super) limits: &'a ProcessLimits,
    pub(super) time: Duration,
    /// What the build has written so far.
    pub(super) output: String,
}

impl Builder<'_> {
    /// Returns the files as the build leaves them. `folder` holds the `files`, and is left as it is.
    pub(super) fn build(&mut self, files: &Files, folder: &Path) -> Result<Files, Setback> {
        let built = match self.limits.sandbox {
            Some(_) => self.build_in_sandbox(folder),
            None => self.build_in_the_open(files),
        };
        match built {
            // What was sent could be unpacked, so the fault is the build's.
            Err(Setback::Refused(Refusal { step: AdmissionStep::Unpack, reason, detail })) => {
                let reason = format!("once built, {reason}");
                Err(Refusal::new(AdmissionStep::Build, reason, detail).into())
            }
            built => built,
        }
    }

    /// Runs all the steps as one script in the sandbox, which prints the built files as a tar.
    fn build_in_sandbox(&mut self, folder: &Path) -> Result<Files, Setback> {
        let Recipe { build, build_folder, discard, .. } = self.recipe;
        let script = Vec::from_iter(build.iter().map(BuildStep::to_string)).join("\n");
        let command = CommandLine::new("/bin/sh", ["-ec", IN_SANDBOX, "sh", build_folder, &script]);
        let job = self.run(command.with(discard), folder, self.time, MAX_BUILT_TAR)?;
        self.check(&job)?;
        read_built_tar(job.output)
    }

    /// Runs the steps one by one with no sandbox, in a temporary copy of the files.
    fn build_in_the_open(&mut self, files: &Files) -> Result<Files, Setback> {
        let scratch = tempfile::tempdir().context("cannot make a folder to build in")?;
        let copy = scratch.path().join("build");
        files.write(&copy).context("cannot make a folder to build in")?;
        let folder = copy.join(&self.recipe.build_folder);
        let started = Instant::now();
        for step in &self.recipe.build {
            let command = match step {
                BuildStep::Shell(script) => CommandLine::new("sh", ["-ec", script]),
                BuildStep::Run(words) => match words.split_first() {
                    Some((program, arguments)) => CommandLine::new(program, arguments),
                    None => continue,
                },
            };
            let time = self.time.saturating_sub(started.elapsed());
            let job = self.run(command, &folder, time, MAX_OUTPUT)?;
            self.output += &String::from_utf8_lossy(&job.output);
            self.check(&job)?;
        }
        for discarded in &self.recipe.discard {
            // It may never have been made.
            let _ = std::fs::remove_dir_all(copy.join(discarded));
        }
        read_built_folder(&copy)
    }

    /// Runs one command of the build, and adds its standard error to `output`.
    fn run(
        &mut self,
        mut command: CommandLine,
        folder: &Path,
        time: Duration,
        most_bytes: u64,
    ) -> anyhow::Result<Job> {
        command.dir = Some(folder.to_owned());
        command.tools.clone_from(&self.tools);
        command.env.extend(VARIABLES.map(|(name, value)| (name.to_owned(), value.to_owned())));
        let job = Job::run(&command, self.limits, time, most_bytes).context("cannot build it")?;
        // Java says so of the memory limit that we give it.
        for line in job.messages.lines().filter(|line| !line.starts_with("Picked up JAVA_")) {
            self.output += line;
            self.output.push('\n');
        }
        Ok(job)
    }

    /// Refuses the entry if this job of its build failed or went over a limit.
    fn check(&self, job: &Job) -> Result<(), Refusal> {
        let too_heavy = |reason: String| {
            let advice = "Make the build do less, or send what it computes as a file.";
            Err(Refusal::new(AdmissionStep::Build, reason, advice))
        };
        match (job.excess, job.status) {
            (Some(excess), _) => too_heavy(format!("its build {excess}")),
            (None, None) => too_heavy(format!("its build took over {} s", self.time.as_secs())),
            (None, Some(status)) if status.success() => Ok(()),
            (None, Some(status)) => {
                let detail = format!(
                    "The build {}.\nMend the first error in its output, below. A build has no \
                     network, so send any library with it, as 'cargo vendor' does.",
                    Failure::from(status)
                );
                Err(Refusal::new(AdmissionStep::Build, "it does not build", detail))
            }
        }
    }
}
