//! All that admission needs to know of a contest.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use crate::process::{Cores, Limits, Sandbox};
use crate::rules::Rules;
use crate::settings::Entry;
use crate::starter::LanguageTable;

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
    pub(super) fn build_limits(&self, cores: Option<Cores>) -> Limits {
        let sandbox = self.template.sandbox.then_some(Sandbox::FOR_BUILDS);
        Limits { memory: self.build_memory, cores, sandbox, ..Limits::default() }
    }
}
