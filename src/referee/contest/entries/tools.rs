//! The machine's compilers, interpreters and Python packages. What is missing is the manager's to mend.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{anyhow, ensure};

use super::layout::package_key;
use crate::referee::languages::LanguageTable;
use crate::referee::process::{CommandLine, Job, ProcessLimits, find_installed};

/// Programs that no row of the table of languages starts, and what to install for them.
const OTHER_TOOLS: [(&[&str], &str); 7] = [
    (&["gcc"], "a C compiler"),
    (&["g++"], "a C++ compiler"),
    (&["clang", "clang++"], "Clang"),
    (&["go"], "Go"),
    (&["ghc"], "GHC"),
    (&["ruby"], "Ruby"),
    (&["dotnet"], "the .NET SDK"),
];
/// The package of Debian and Ubuntu that has each program.
const APT_PACKAGES: [(&[&str], &str); 11] = [
    (&["python3"], "python3"),
    (&["node"], "nodejs"),
    (&["cc", "gcc"], "gcc"),
    (&["c++", "g++"], "g++"),
    (&["clang", "clang++"], "clang"),
    (&["java", "javac"], "default-jdk-headless"),
    (&["make"], "make"),
    (&["cmake"], "cmake"),
    (&["go"], "golang-go"),
    (&["ghc"], "ghc"),
    (&["ruby"], "ruby"),
];
const LIST_PACKAGES: &str = "import importlib.metadata as m
for it in m.distributions(): print(it.metadata['Name'], it.version)";
/// In bytes: of what that script prints.
const MAX_LISTING: u64 = 1 << 20;
const PATIENCE: Duration = Duration::from_secs(60);

/// It asks the machine each question once.
pub(super) struct Tools {
    /// What to install for each program that is known. Any other word may be an entrant's slip.
    advice: HashMap<String, String>,
    /// Those of a build, as a sandbox may not show all that we see.
    limits: ProcessLimits,
    stamps: Mutex<HashMap<String, Option<String>>>,
    starts: Mutex<HashMap<String, bool>>,
    /// Each one's version.
    packages: OnceLock<Result<BTreeMap<String, String>, String>>,
}

impl Tools {
    /// Collects the advice on what to install for each known program. The machine is not asked yet.
    pub(super) fn new(languages: &LanguageTable, limits: ProcessLimits) -> Tools {
        let mut advice = HashMap::new();
        for (programs, install) in OTHER_TOOLS {
            for &program in programs {
                advice.insert(program.to_owned(), with_package(install, program));
            }
        }
        if cfg!(windows) {
            advice.insert("sh".to_owned(), "a POSIX shell, such as Git's".to_owned());
        }
        for row in languages.rows() {
            for program in row.programs() {
                let install = row.install.as_deref().unwrap_or(program);
                advice.insert(program.to_owned(), with_package(install, program));
            }
        }
        let stamps = Mutex::default();
        Tools { advice, limits, stamps, starts: Mutex::default(), packages: OnceLock::new() }
    }

    /// Those of the `words` that name a known program.
    pub(super) fn known<'a>(&self, words: &'a [String]) -> impl Iterator<Item = &'a String> {
        words.iter().filter(|word| self.advice.contains_key(*word))
    }

    /// Fails if a tool is not installed. It starts no process.
    pub(super) fn check_installed(&self, tools: &[String]) -> anyhow::Result<()> {
        for tool in self.known(tools) {
            ensure!(self.stamp(tool).is_some(), "{tool} is missing; install {}", self.advice[tool]);
        }
        Ok(())
    }

    /// Fails if a tool cannot be started in the sandbox.
    pub(super) fn check_shown(&self, tools: &[String]) -> anyhow::Result<()> {
        if self.limits.sandbox.is_none() {
            return Ok(());
        }
        let mut starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
        for tool in self.known(tools) {
            if !starts.contains_key(tool) {
                starts.insert(tool.clone(), self.can_start(tool)?);
            }
            let install = &self.advice[tool];
            ensure!(starts[tool], "{tool} cannot be run from where it is; install {install}");
        }
        Ok(())
    }

    /// Whether a tool starts under the limits of a build, whatever it then answers.
    fn can_start(&self, tool: &str) -> std::io::Result<bool> {
        let mut command = CommandLine::new("env", [tool, "--version"]);
        command.tools.push(tool.to_owned());
        let job = Job::run(&command, &self.limits, PATIENCE, 0)?;
        let code = job.status.and_then(|status| status.code());
        // These are env's and the loader's codes for what cannot be run.
        Ok(!matches!(code, Some(126 | 127)))
    }

    /// Lines that change when one of these tools, or a package of Python's, does.
    pub(super) fn state(&self, tools: &[String]) -> Vec<String> {
        let mut lines = Vec::from_iter(tools.iter().filter_map(|tool| self.stamp(tool)));
        if tools.iter().any(|tool| tool.starts_with("python"))
            && let Ok(packages) = self.packages()
        {
            lines.extend(packages.iter().map(|(name, version)| format!("{name} {version}")));
        }
        lines
    }

    /// Those of the `wanted` packages that the contest's Python does not have.
    pub(super) fn missing_packages<'a>(
        &self,
        wanted: impl Iterator<Item = &'a String>,
    ) -> anyhow::Result<BTreeSet<String>> {
        let mut missing = BTreeSet::new();
        for name in wanted {
            if !self.packages()?.contains_key(name) {
                missing.insert(name.clone());
            }
        }
        Ok(missing)
    }

    /// As `read_stamp`, but it looks only once.
    fn stamp(&self, tool: &str) -> Option<String> {
        let mut stamps = self.stamps.lock().unwrap_or_else(PoisonError::into_inner);
        stamps.entry(tool.to_owned()).or_insert_with(|| read_stamp(tool)).clone()
    }

    /// The version of each package of Python's, by its name.
    fn packages(&self) -> anyhow::Result<&BTreeMap<String, String>> {
        let packages = self.packages.get_or_init(|| self.list_packages());
        packages.as_ref().map_err(|why| anyhow!("cannot list Python's packages: {why}"))
    }

    /// Asks Python for the version of each of its packages. An error is Python's last line.
    fn list_packages(&self) -> Result<BTreeMap<String, String>, String> {
        let command = CommandLine::new("python3", ["-c", LIST_PACKAGES]);
        let job = Job::run(&command, &self.limits, PATIENCE, MAX_LISTING);
        let job = job.map_err(|error| error.to_string())?;
        if !job.status.is_some_and(|status| status.success()) {
            return Err(job.messages.lines().last().unwrap_or("python3 did not end").to_owned());
        }
        let listing = String::from_utf8_lossy(&job.output);
        let rows = listing.lines().filter_map(|line| line.split_once(' '));
        Ok(rows.map(|(name, version)| (package_key(name), version.to_owned())).collect())
    }
}

/// The path, size and time of a tool's file, if it is installed.
fn read_stamp(tool: &str) -> Option<String> {
    let found = find_installed(tool)?;
    // A program from Windows' app store is a link that cannot be followed.
    let path = found.canonicalize().unwrap_or(found);
    let file = path.symlink_metadata().ok()?;
    Some(format!("{} {} {:?}", path.display(), file.len(), file.modified().ok()))
}

/// What to install, and on Linux the command that does it.
fn with_package(install: &str, program: &str) -> String {
    match APT_PACKAGES.iter().find(|(programs, _)| programs.contains(&program)) {
        Some((_, package)) if cfg!(target_os = "linux") => {
            format!("{install} ('apt install {package}')")
        }
        _ => install.to_owned(),
    }
}
