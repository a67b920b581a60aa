//! How an entry is built and started. It is stored with the build.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Holds an entrant's own `command`. Only the shell in the sandbox ever reads its words.
pub(crate) const SCRIPT: &str = ".gobeta-command";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Recipe {
    /// The file that plays, by its path in what was sent.
    pub(crate) main: Option<String>,
    pub(crate) build: Vec<BuildStep>,
    pub(crate) build_folder: String,
    /// The folders that a build leaves behind and that the games do not need.
    pub(crate) discard: Vec<String>,
    /// It may hold the blanks `{memory}` and `{heap}`, and until it is built, `{program}`.
    pub(crate) command: Vec<String>,
    /// The folder of the entry in which the command starts.
    pub(crate) folder: String,
    pub(crate) env: BTreeMap<String, String>,
    /// The entrant's own words, if `command` only runs those.
    pub(crate) script: Option<String>,
    pub(crate) simple: bool,
    /// The programs that it needs of the machine.
    pub(crate) tools: Vec<String>,
    /// The build tool that its author uses, if it is built without it because the machine lacks it.
    pub(crate) lacking_tool: Option<String>,
    /// The Python packages that it names, and whether the bot imports each by that name.
    pub(crate) packages: BTreeMap<String, bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum BuildStep {
    /// A program and its arguments.
    Run(Vec<String>),
    /// The lines of an `entry.toml`.
    Shell(String),
}

impl Recipe {
    /// The tools that it still needs once it is built.
    pub(crate) fn tools_for_games(&self) -> Vec<String> {
        let mut words = Vec::from_iter(self.command.iter().map(String::as_str));
        if let Some(script) = &self.script {
            words.extend(script.split_whitespace());
        }
        self.tools.iter().filter(|tool| words.contains(&tool.as_str())).cloned().collect()
    }
}

/// As a shell would read it.
impl fmt::Display for BuildStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BuildStep::Run(words) => f.write_str(&shell_words::join(words)),
            BuildStep::Shell(script) => f.write_str(script),
        }
    }
}
