//! All that admission needs to know of a contest.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::build::Build;
use super::paths::BUILDS;
use crate::game::Rules;
use crate::referee::languages::{Blanks, LanguageTable};
use crate::referee::process::{CommandLine, Cores, ProcessLimits, Sandbox, heap_size};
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

        let blanks = memory_blanks(entry.memory.unwrap_or(UNLIMITED_MEMORY));
        for (variable, value) in &recipe.env {
            entry.env.push((variable.clone(), blanks.fill_word(value)));
        }

        let mut words = blanks.fill(&recipe.command);
        let mut dir = format!("{BUILDS}/{name}/{}", build.hash);
        if let Some(inner) = recipe.folder.strip_suffix('/') {
            if cfg!(target_os = "linux") {
                // A sandbox or a copy has only its `dir`, and the entry needs all of itself.
                // So `env` is put before the command, to enter the inner folder.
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

    /// The limits of a build that runs on these cores, or on any.
    pub(super) fn build_limits(&self, cores: Option<Cores>) -> ProcessLimits {
        let sandbox = if self.template.sandbox { Some(Sandbox::FOR_BUILDS) } else { None };
        ProcessLimits { memory: self.build_memory, cores, sandbox, ..ProcessLimits::default() }
    }
}

/// What a recipe's `{memory}` and `{heap}` stand for, under a limit in MiB.
fn memory_blanks(memory: u64) -> Blanks {
    let mut blanks = Blanks::default();
    blanks.set("memory", [memory.to_string()]);
    blanks.set("heap", [heap_size(memory).to_string()]);
    blanks
}
