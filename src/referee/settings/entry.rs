//! One engine of a match, with all its settings resolved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf, is_separator};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::time_control::TimeControl;
use crate::engine::protocol::option_key;
use crate::io::{as_text, excerpt};
use crate::referee::process::{CommandLine, Cores, ProcessLimits, Sandbox};

/// By an engine's name: the options that it was sent, each with the type that it listed.
pub(crate) type OptionTypes = BTreeMap<String, BTreeMap<String, String>>;

/// `EngineSettings` explains most fields. Times are in milliseconds.
///
/// A field without `serde(skip)` is stored with the match, and may not change on resuming.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Entry {
    pub(crate) name: String,
    /// The user chose its name.
    #[serde(skip)]
    pub(crate) is_named: bool,
    #[serde(skip)]
    pub(crate) role: Role,
    /// The program and its arguments. `launch` adds the rest.
    #[serde(serialize_with = "as_text::serialize", deserialize_with = "deserialize_command")]
    pub(crate) command: CommandLine,
    /// The folder that it starts in.
    pub(crate) dir: Option<String>,
    /// The folder from which `dir` and the command's own paths are taken, if not ours. It is not
    /// stored, so that a contest's folder may be moved.
    #[serde(skip)]
    pub(crate) base: PathBuf,
    /// Further programs on our PATH whose installations its sandbox shows.
    #[serde(skip)]
    pub(crate) tools: Vec<String>,
    /// With no sandbox, it runs in a copy of its `dir`, which is thrown away when it ends.
    #[serde(skip)]
    pub(crate) scratch_copy: bool,
    #[serde(skip)]
    pub(crate) cores: Option<Cores>,
    pub(crate) limit: Limit,
    pub(crate) margin: u64,
    pub(crate) timeout: u64,
    #[serde(skip)]
    pub(crate) handshake: u64,
    #[serde(skip)]
    pub(crate) grace: u64,
    /// Names and values, in the order in which they are sent.
    #[serde(with = "as_map")]
    pub(crate) options: Vec<(String, String)>,
    /// The keys of the options that were given for all engines, so that this one need not list them.
    #[serde(skip)]
    pub(crate) shared_options: BTreeSet<String>,
    /// Whether the engine takes options that it does not list in its handshake.
    #[serde(skip)]
    pub(crate) unlisted_options: bool,
    #[serde(with = "as_map")]
    pub(crate) env: Vec<(String, String)>,
    #[serde(skip)]
    pub(crate) writes: Vec<globset::GlobMatcher>,
    pub(crate) simple: bool,
    pub(crate) show_pick: bool,
    /// In MiB.
    pub(crate) memory: Option<u64>,
    pub(crate) restart: bool,
    pub(crate) freeze: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) sandbox: bool,
}

/// What an engine is to its match, which decides what makes it another version.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Role {
    /// The manager's own. Its version is a hash of its files.
    #[default]
    Engine,
    /// A build in a contest. Its `dir` is named after what was sent, and is its version.
    Entrant,
    /// gobeta at some level of skill. That level is its version, wherever gobeta is.
    Reference,
}

/// What an engine is told with each `go`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limit {
    pub(crate) clock: Option<TimeControl>,
    pub(crate) movetime: Option<u64>,
    pub(crate) depth: Option<u64>,
    pub(crate) nodes: Option<u64>,
}

impl Default for Entry {
    fn default() -> Entry {
        Entry {
            name: String::new(),
            is_named: false,
            role: Role::Engine,
            command: CommandLine::default(),
            dir: None,
            base: PathBuf::new(),
            tools: Vec::new(),
            scratch_copy: false,
            cores: None,
            limit: Limit::default(),
            margin: 250,
            timeout: 60_000,
            handshake: 10_000,
            grace: 3000,
            options: Vec::new(),
            shared_options: BTreeSet::new(),
            unlisted_options: false,
            env: Vec::new(),
            writes: Vec::new(),
            simple: false,
            show_pick: false,
            memory: None,
            restart: false,
            freeze: false,
            sandbox: false,
        }
    }
}

impl From<CommandLine> for Entry {
    fn from(mut command: CommandLine) -> Entry {
        let env = std::mem::take(&mut command.env).into_iter().collect();
        Entry { command, env, ..Entry::default() }
    }
}

impl Entry {
    /// Gives it an option of its own. A value that overrides another takes its place in the order.
    pub(crate) fn set_option(&mut self, name: &str, value: String) {
        let key = option_key(name);
        self.shared_options.remove(&key);
        match self.options.iter_mut().find(|(other, _)| option_key(other) == key) {
            Some(earlier) => *earlier = (name.to_owned(), value),
            None => self.options.push((name.to_owned(), value)),
        }
    }

    /// The name of an engine that is given none.
    pub(crate) fn program_name(&self) -> String {
        let file = Path::new(self.command.program()).file_name().unwrap_or_default();
        shortened_name(&file.to_string_lossy())
    }

    /// Where its own `dir` is.
    pub(crate) fn folder(&self) -> Option<PathBuf> {
        self.dir.as_ref().map(|dir| self.base.join(dir))
    }

    /// The command that starts the engine, with its folder and its variables. Without a `dir` of
    /// its own, its paths are taken from `base`.
    pub(crate) fn launch(&self) -> CommandLine {
        let mut command = self.command.clone();
        command.dir = self.folder();
        if command.dir.is_none() && self.base != Path::new("") {
            if !self.sandbox {
                command.dir = Some(self.base.clone());
            } else if command.program().contains(is_separator) {
                // A sandbox would show the folder that it starts in.
                let program = self.base.join(command.program());
                command = CommandLine::new(program.to_string_lossy(), command.arguments());
            }
        }
        command.env = self.env.iter().cloned().collect();
        command.tools.clone_from(&self.tools);
        command
    }

    /// The limits on its process, as opposed to the `limit` on its search.
    pub(crate) fn limits(&self) -> ProcessLimits {
        let sandbox = if self.sandbox { Some(Sandbox::FOR_PLAY) } else { None };
        ProcessLimits {
            memory: self.memory,
            freeze: self.freeze,
            cores: self.cores.clone(),
            sandbox,
            scratch_copy: self.scratch_copy,
        }
    }

    /// Its stored settings as JSON, with the name blank, so that two entries can be compared.
    pub(crate) fn stored(&self) -> serde_json::Value {
        serde_json::to_value(Entry { name: String::new(), ..self.clone() }).unwrap_or_default()
    }

    /// Whether a stored entry has this one's settings. Their files are compared elsewhere.
    pub(crate) fn has_settings_of(&self, stored: &Entry) -> bool {
        let mut stored = stored.clone();
        // How a build or a level is started may change with gobeta, and makes no other version.
        if self.role != Role::Engine {
            stored.command.clone_from(&self.command);
        }
        stored.stored() == self.stored()
    }
}

impl Limit {
    pub(crate) fn is_timed(&self) -> bool {
        self.clock.is_some() || self.movetime.is_some()
    }
}

/// A text as a name: printable, and with room for a number within the longest name.
pub(super) fn shortened_name(text: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    excerpt(text).chars().take(MAX_CHARACTERS).collect()
}

/// Reads a command line in the form in which it is stored.
fn deserialize_command<'de, D: Deserializer<'de>>(from: D) -> Result<CommandLine, D::Error> {
    CommandLine::from_printed(&String::deserialize(from)?)
        .ok_or_else(|| D::Error::custom("expected a command line"))
}

/// Stores names and values as a map, since their order is no part of a match's settings.
mod as_map {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    type List = Vec<(String, String)>;

    pub(super) fn serialize<S: Serializer>(list: &List, to: S) -> Result<S::Ok, S::Error> {
        BTreeMap::from_iter(list.iter().cloned()).serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<List, D::Error> {
        Ok(BTreeMap::deserialize(from)?.into_iter().collect())
    }
}
