//! All that admission needs to know of a contest.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::build::Build;
use super::paths::BUILDS;
use crate::game::Rules;
use crate::referee::languages::{Blanks, LanguageTable};
use crate::referee::process::{CommandLine, Cores, ProcessLimits, Sandbox};
use crate::referee::settings::Entry;

/// In MiB: what an entry is told that it may use, where the system can set no limit.
const UNLIMITED_MEMORY: u64 = 512;

/// The terms on which every entrant is admitted.
pub(crate) struct Terms {
    /// The contest's folder, as an absolute path.
    pub(crate) folder: PathBuf,
    pub(crate) languages: LanguageTable,
    pub(crate) build_time: Duration,
    /// In MiB, where the system can limit it.
    pub(crate) build_memory: Option<u64>,
    /// The cores, if any, of each entry that is built and tried at once.
    pub(crate) slots: Vec<Option<Cores>>,
    pub(crate) rules: Rules,
    /// Whether any game begins with the race. If none does, the trial has none.
    pub(crate) has_race: bool,
    /// The names of the references and of the manager's own engines.
    pub(crate) reserved_names: BTreeSet<String>,
    /// The limits and options of every entrant. Its `sandbox` holds for the builds too.
    pub(crate) template: Entry,
}

impl Terms {
    /// The engine that this build of an entrant's is.
    pub(super) fn entry(&self, name: &str, build: &Build) -> Entry {
        let recipe = &build.recipe;
        let mut entry = self.template.clone();
        entry.name = name.to_owned();
        entry.is_named = true;
        entry.simple = recipe.simple;
        entry.scratch_copy = !entry.sandbox;
        entry.base.clone_from(&self.folder);

        let mut blanks = Blanks::default();
        let memory = entry.memory.unwrap_or(UNLIMITED_MEMORY);
        blanks.set("memory", [memory.to_string()]);
        // The rest is for the runtime's own code and stacks.
        blanks.set("heap", [(memory * 3 / 4).to_string()]);
        for (variable, value) in &recipe.env {
            entry.env.push((variable.clone(), blanks.fill_word(value)));
        }

        let mut words = blanks.fill(&recipe.command);
        let mut dir = format!("{BUILDS}/{name}/{}", build.hash);
        if let Some(inner) = recipe.folder.strip_suffix('/') {
            if cfg!(target_os = "linux") {
                // A sandbox or a copy has only its `dir`, and the entry needs all of itself.
                words.splice(..0, ["env".to_owned(), format!("--chdir={inner}")]);
            } else {
                dir = format!("{dir}/{inner}");
                entry.scratch_copy = false;
            }
        }
        entry.dir = Some(dir);
        if let Some((program, arguments)) = words.split_first() {
            entry.command = CommandLine::new(program, arguments);
        }
        entry
    }

    pub(super) fn build_limits(&self, cores: Option<Cores>) -> ProcessLimits {
        let sandbox = self.template.sandbox.then_some(Sandbox::FOR_BUILDS);
        ProcessLimits { memory: self.build_memory, cores, sandbox, ..ProcessLimits::default() }
    }
}
