//! One engine, as it is entered in a match.

use std::collections::BTreeMap;
use std::ops::Not;
use std::path::PathBuf;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::time_control::TimeControl;
use crate::io::as_text;
use crate::process::{CommandLine, Cores};

/// Its JSON is hashed into the match's id, as the plan's is. Times are in milliseconds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub(crate) name: String,
    /// The program and its arguments alone. `launch` has the rest.
    #[serde(serialize_with = "as_text::serialize", deserialize_with = "printed")]
    pub(crate) command: CommandLine,
    pub(crate) options: BTreeMap<String, String>,
    pub(crate) limit: Limit,
    /// How late a move may be.
    pub(crate) margin: u64,
    /// How long a move may take when `limit` has no time in it.
    pub(crate) timeout: u64,
    /// As p2 it is shown p1's pick, because it cannot read `?`.
    pub(crate) show_pick: bool,
    /// It knows no rules, so it is told the position as it stands and the legal moves.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) simple: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) dir: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) env: BTreeMap<String, String>,
    /// In MiB.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) memory: Option<u64>,
    /// It gets a fresh process for each game.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) restart: bool,
    /// It is stopped while it is not its turn.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) freeze: bool,
    #[serde(skip)]
    pub(crate) local: Local,
}

/// Settings that are not stored, and may differ from run to run and from machine to machine.
#[derive(Clone, Debug, Default)]
pub(crate) struct Local {
    /// The user chose its name.
    pub(crate) is_named: bool,
    /// What was split into its command's words, as it was typed.
    pub(crate) typed: Vec<String>,
    /// Its command with no `~` or variable expanded.
    pub(crate) unexpanded: Option<CommandLine>,
    /// The names in `options`, in the order given.
    pub(crate) option_order: Vec<String>,
    /// How long it may take to exit after `quit`.
    pub(crate) grace: u64,
    pub(crate) cores: Option<Cores>,
}

impl Entrant {
    /// The command, with its folder and its variables.
    pub(crate) fn launch(&self) -> CommandLine {
        let mut command = self.command.clone();
        (command.dir, command.env) = (self.dir.as_ref().map(PathBuf::from), self.env.clone());
        command
    }

    /// Whether the two are alike but for their names.
    pub(super) fn has_settings_of(&self, other: &Entrant) -> bool {
        let nameless = |it: &Entrant| Entrant { name: String::new(), ..it.clone() };
        let json = |it| serde_json::to_string(&nameless(it)).ok();
        self.command == other.command && json(self) == json(other)
    }
}

fn printed<'de, D: Deserializer<'de>>(from: D) -> Result<CommandLine, D::Error> {
    CommandLine::from_printed(&String::deserialize(from)?)
        .ok_or_else(|| D::Error::custom("expected a command line"))
}

/// What an engine is told with each `go`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limit {
    pub(crate) clock: Option<TimeControl>,
    pub(crate) movetime: Option<u64>,
    pub(crate) depth: Option<u64>,
    pub(crate) nodes: Option<u64>,
}

impl Limit {
    pub(crate) fn is_timed(&self) -> bool {
        self.clock.is_some() || self.movetime.is_some()
    }
}
