//! Compilers and interpreters. One that is missing is the manager's fault, and not the entrant's.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::ensure;

use crate::process::{CommandLine, Job, Limits};

/// Programs, and what to install for them. Any other word may be an entrant's slip.
const PACKAGES: [(&[&str], &str); 12] = [
    (&["python3"], "Python 3 ('apt install python3')"),
    (&["node"], "Node.js ('apt install nodejs')"),
    (&["cc", "gcc"], "a C compiler ('apt install gcc')"),
    (&["c++", "g++"], "a C++ compiler ('apt install g++')"),
    (&["cargo", "rustc"], "Rust (https://rustup.rs)"),
    (&["javac", "java"], "a JDK ('apt install default-jdk-headless')"),
    (&["clang", "clang++"], "Clang ('apt install clang')"),
    (&["make"], "make ('apt install make')"),
    (&["cmake"], "CMake ('apt install cmake')"),
    (&["go"], "Go ('apt install golang-go')"),
    (&["ghc"], "GHC ('apt install ghc')"),
    (&["ruby"], "Ruby ('apt install ruby')"),
];

/// Remembers which programs start.
#[derive(Default)]
pub(super) struct Tools(Mutex<HashMap<String, bool>>);

impl Tools {
    /// Each is tried under the build's own `limits`, as a sandbox may not show all that we see.
    pub(super) fn check(&self, tools: &[String], limits: &Limits) -> anyhow::Result<()> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for tool in tools {
            let package = PACKAGES.iter().find(|(names, _)| names.contains(&tool.as_str()));
            let Some((_, package)) = package else { continue };
            ensure!(which::which(tool).is_ok(), "{tool} is missing; install {package}");
            if !known.contains_key(tool) {
                let command = CommandLine::new("/bin/sh", ["-c", "\"$0\" --version", tool]);
                let job = Job::run(&command, limits, Duration::from_secs(60), 0)?;
                // These are the shell's and the loader's codes for what cannot be run.
                let starts = !matches!(job.status.and_then(|it| it.code()), Some(126 | 127));
                known.insert(tool.clone(), starts);
            }
            ensure!(known[tool], "{tool} cannot be run from where it is; install {package}");
        }
        Ok(())
    }
}
