//! The steps of admission, and what of them is known from an earlier run.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Context;
use rayon::prelude::*;
use serde_json::json;

use super::admission::{Admission, AdmissionEvidence, Decision};
use super::build::{Build, Builds};
use super::builder::Builder;
use super::files::Files;
use super::layout::{fill_in_program, find_recipe};
use super::migrate::old_version;
use super::paths::BUILDS;
use super::recipe::{BuildStep, Recipe};
use super::refusal::Setback;
use super::sent::Submitter;
use super::terms::Terms;
use super::tools::Tools;
use super::trial::{lacks_a_python_module, try_entry};
use crate::io::fingerprint;
use crate::referee::process::Cores;
use crate::referee::settings::Entry;

/// Which versions are built and tried.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum VersionsToTry {
    NewOnly,
    /// A stored refusal is not believed.
    NewAndLeftOut,
}

/// Builds and tries the entrants' versions, several at once.
///
/// `tell` hears of each entrant as he is done. The admissions are in the order of `entrants`.
pub(crate) fn admit_all(
    terms: &Terms,
    entrants: &[Submitter],
    to_try: VersionsToTry,
    tell: &(dyn Fn(&Admission) + Sync),
) -> anyhow::Result<Vec<Admission>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(terms.slots.len()).build()?;
    let tools = Tools::new(&terms.languages, terms.build_limits(None));
    let admit = |entrant| {
        let admission = Applicant::new(terms, &tools, entrant, to_try).admit();
        tell(&admission);
        admission
    };
    // One entrant to a task, so that a slow build holds up no other.
    let tasks = entrants.par_iter().with_max_len(1);
    Ok(pool.install(|| tasks.map(admit).collect()))
}

/// One entrant on his way through the steps.
struct Applicant<'a> {
    terms: &'a Terms,
    tools: &'a Tools,
    entrant: &'a Submitter,
    to_try: VersionsToTry,
    builds: Builds,
    /// A build keeps to these, or it could make another entry late in its trial.
    cores: Option<Cores>,
    notes: Vec<String>,
    evidence: AdmissionEvidence,
}

impl<'a> Applicant<'a> {
    /// Starts an admission on the calling thread of the pool, with the cores of that thread's slot.
    fn new(
        terms: &'a Terms,
        tools: &'a Tools,
        entrant: &'a Submitter,
        to_try: VersionsToTry,
    ) -> Self {
        let slot = rayon::current_thread_index().and_then(|thread| terms.slots.get(thread));
        Applicant {
            terms,
            tools,
            entrant,
            to_try,
            builds: Builds(terms.folder.join(BUILDS).join(&entrant.name)),
            cores: slot.cloned().flatten(),
            notes: Vec::new(),
            evidence: AdmissionEvidence::default(),
        }
    }

    /// Takes all the steps, and reports how they came out.
    fn admit(mut self) -> Admission {
        let decision = match self.take_steps() {
            Ok(entry) => Decision::Fit(Box::new(entry)),
            Err(Setback::Refused(refusal)) => Decision::LeftOut(refusal),
            Err(Setback::Waiting(reason)) => Decision::Waiting(reason),
        };
        Admission {
            name: self.entrant.name.clone(),
            student: self.entrant.student.clone(),
            decision,
            notes: self.notes,
            evidence: self.evidence,
        }
    }

    /// Unpacks, builds and tries what he sent. Returns his engine if it passes.
    fn take_steps(&mut self) -> Result<Entry, Setback> {
        if self.terms.reserved_names.contains(&self.entrant.name) {
            return Err(Setback::Waiting("its name is another engine's; rename it".into()));
        }
        let files = self.entrant.files(&self.terms.languages)?;
        self.evidence.contents = Some(files.contents_hash());
        let mut build = self.build(files)?;
        self.note_build_for_feedback(&build);
        let mut entry = self.terms.entry(&self.entrant.name, &build);
        entry.tools = self.tools.known(&build.recipe.tools_for_games()).cloned().collect();
        let verdict = match build.refusal.clone() {
            Some(refusal) => Err(refusal.into()),
            None => self.trial(&entry, &mut build),
        };
        // Without its author's own build tool, the fault may be ours.
        if let Err(Setback::Refused(_)) = verdict {
            self.tools.check_installed(build.recipe.lacking_tool.as_slice())?;
        }
        verdict?;
        Ok(entry)
    }

    /// The stored build of these files, or else a new one. A stored build is used if it was ever
    /// admitted, or if nothing has changed that could make it come out otherwise.
    fn build(&mut self, mut files: Files) -> Result<Build, Setback> {
        let hash = files.hash();
        let stored = match self.builds.read(&hash)? {
            Some(build) => Some(build),
            None => self.build_of_format_1(&hash)?,
        };
        if let Some(build) = stored.as_ref().filter(|build| build.was_admitted()) {
            self.tools.check_installed(&build.recipe.tools_for_games())?;
            return Ok(build.clone());
        }

        let has_tool = |tool: &str| self.tools.check_installed(&[tool.to_owned()]).is_ok();
        let recipe = find_recipe(&mut files, &self.terms.languages, &has_tool)?;
        self.evidence.main.clone_from(&recipe.main);
        self.tools.check_installed(&recipe.tools)?;
        let conditions = self.build_conditions(&recipe);
        if let Some(build) = stored
            && build.conditions == conditions
            && (build.refusal.is_none() || self.to_try == VersionsToTry::NewOnly)
        {
            return Ok(build);
        }
        self.tools.check_shown(&recipe.tools)?;
        self.make(&files, Build::new(&hash, recipe, conditions))
    }

    /// The build that an older gobeta admitted for these files, whose hash is now `sent`. Format 1
    /// named its builds by another hash, so a build that is found by that one is stored with
    /// `sent`.
    fn build_of_format_1(&self, sent: &str) -> anyhow::Result<Option<Build>> {
        let mut builds = self.builds.of_format_1()?;
        if let Some(build) = builds.iter().find(|build| build.sent.as_deref() == Some(sent)) {
            return Ok(Some(build.clone()));
        }
        // The others are known only by the hash that format 1 would give these files.
        builds.retain(|build| build.sent.is_none());
        if builds.is_empty() {
            return Ok(None);
        }
        let Some(old) = self.entrant.files_of_format_1().and_then(old_version) else {
            return Ok(None);
        };
        let Some(mut build) = builds.into_iter().find(|build| build.hash == old.hash) else {
            return Ok(None);
        };
        build.sent = Some(sent.to_owned());
        build.recipe.main = old.main;
        self.builds.store(&build)?;
        Ok(Some(build))
    }

    /// A fingerprint of all that could change how a build comes out.
    fn build_conditions(&self, recipe: &Recipe) -> String {
        let Terms { build_time, build_memory, template, .. } = self.terms;
        let ours = json!([env!("CARGO_PKG_VERSION"), build_time, build_memory, template.sandbox]);
        let lines = [ours.to_string(), json!(recipe).to_string()];
        fingerprint(lines.into_iter().chain(self.tools.state(&recipe.tools)))
    }

    /// Writes the files into the build's folder, builds them, and stores how that came out.
    fn make(&self, files: &Files, mut build: Build) -> Result<Build, Setback> {
        let folder = self.builds.folder(&build.hash);
        self.builds.forget(&build.hash)?;
        write_files(files, &folder)?;
        if !build.recipe.build.is_empty() {
            self.compile(files, &folder, &mut build)?;
        }
        self.builds.store(&build)?;
        Ok(build)
    }

    /// Puts what the recipe makes of the files in `folder`. A refusal is noted in `build`.
    fn compile(&self, files: &Files, folder: &Path, build: &mut Build) -> Result<(), Setback> {
        let limits = self.terms.build_limits(self.cores.clone());
        let mut builder = Builder {
            recipe: &build.recipe,
            tools: self.tools.known(&build.recipe.tools).cloned().collect(),
            limits: &limits,
            time: self.terms.build_time,
            output: String::new(),
        };
        let outcome = builder.build(files, folder);
        build.output = builder.output;
        match outcome {
            Ok(built) => {
                build.refusal = fill_in_program(&mut build.recipe, files, &built).err();
                write_files(&built, folder)?;
            }
            Err(Setback::Refused(refusal)) => build.refusal = Some(refusal),
            Err(waiting) => return Err(waiting),
        }
        Ok(())
    }

    /// Notes for his feedback how it is built and started.
    fn note_build_for_feedback(&mut self, build: &Build) {
        let Build { recipe, output, refusal, .. } = build;
        self.evidence.main.clone_from(&recipe.main);
        self.evidence.build_lines = recipe.build.iter().map(BuildStep::to_string).collect();
        self.evidence.build_output.clone_from(output);
        if refusal.is_none() {
            let line = recipe.script.clone().unwrap_or_else(|| shell_words::join(&recipe.command));
            self.evidence.start_line = Some(line);
            self.evidence.start_folder.clone_from(&recipe.folder);
        }
    }

    /// Tries the entry. It waits for the manager if it needs a Python package that is missing. A
    /// missing package that it only lists, and plays without, is just noted.
    fn trial(&mut self, entry: &Entry, build: &mut Build) -> Result<(), Setback> {
        let missing = self.tools.missing_packages(build.recipe.packages.keys())?;
        if missing.is_empty() {
            return self.verdict(entry, build, &missing);
        }
        let list = Vec::from_iter(missing.iter().map(String::as_str)).join(", ");
        let lack = format!("it requires {list}, which the contest's Python does not have");
        let wait = Setback::Waiting(format!("{lack}; install what you allow with pip"));
        let is_imported = missing.iter().any(|name| build.recipe.packages[name]);
        if is_imported {
            return Err(wait);
        }
        match self.verdict(entry, build, &missing) {
            Err(Setback::Refused(refusal)) if lacks_a_python_module(&refusal) => Err(wait),
            Err(waiting @ Setback::Waiting(_)) => Err(waiting),
            verdict => {
                self.notes.push(lack);
                verdict
            }
        }
    }

    /// How the trial comes out without the `missing` packages. An outcome that `build` has stored
    /// is reused. Otherwise the trial is played, and its outcome is stored in `build`.
    fn verdict(
        &self,
        entry: &Entry,
        build: &mut Build,
        missing: &BTreeSet<String>,
    ) -> Result<(), Setback> {
        let settings = self.trial_settings(entry);
        let lacked_when_it_passed = build.passed.get(&settings);
        let passed_with_no_more =
            lacked_when_it_passed.is_some_and(|lacked| missing.is_subset(lacked));
        if build.passed_for_all || passed_with_no_more {
            return Ok(());
        }
        let causes = self.causes_of_failure(entry, &build.recipe, &settings);
        if self.to_try == VersionsToTry::NewOnly
            && let Some(refusal) = build.failed.get(&causes)
        {
            return Err(refusal.clone().into());
        }

        let pinned = Entry { cores: self.cores.clone(), ..entry.clone() };
        let verdict = match try_entry(&pinned, self.terms.rules, self.terms.has_race) {
            Ok(()) => {
                build.failed.remove(&causes);
                build.passed.insert(settings, missing.clone());
                Ok(())
            }
            Err(Setback::Refused(refusal)) => {
                build.failed.insert(causes, refusal.clone());
                Err(refusal.into())
            }
            Err(waiting) => return Err(waiting),
        };
        self.builds.store(build)?;
        verdict
    }

    /// A fingerprint of all that could make a trial fail, so that it is played again after a change.
    fn causes_of_failure(&self, entry: &Entry, recipe: &Recipe, settings: &str) -> String {
        let ours = json!([env!("CARGO_PKG_VERSION"), settings, entry.handshake, entry.timeout]);
        let mut lines = self.tools.state(&recipe.tools);
        lines.push(ours.to_string());
        fingerprint(lines)
    }

    /// A fingerprint of settings that cannot change once games are played, so a pass then stands.
    fn trial_settings(&self, entry: &Entry) -> String {
        let options = BTreeSet::from_iter(&entry.options);
        let limits = json!([entry.limit, entry.margin, entry.memory, entry.sandbox]);
        let game = json!([options, entry.show_pick, self.terms.has_race]);
        fingerprint([limits.to_string(), game.to_string(), self.terms.rules.flags().to_string()])
    }
}

fn write_files(files: &Files, folder: &Path) -> anyhow::Result<()> {
    files.write(folder).with_context(|| format!("cannot write {}", folder.display()))
}
