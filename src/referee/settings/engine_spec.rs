//! One engine as a caller describes it: its command, and the settings that are its own.

use std::path::Path;

use anyhow::{Context, anyhow, bail};
use serde::Deserialize;

use super::engine_settings::EngineSettings;
use super::entry::Entry;
use super::keys::{Keys, keys_of};
use super::value::{Literal, Written};
use crate::io::excerpt;
use crate::referee::process::{CommandLine, Cores, Sandbox, split, with_home};

/// The keys that only one engine can have.
const OWN_KEYS: [&str; 5] = ["command", "args", "name", "dir", "cores"];

#[derive(Clone, Debug)]
pub(crate) struct EngineSpec {
    pub(crate) command: CommandLine,
    pub(crate) name: Option<String>,
    pub(crate) dir: Option<String>,
    pub(crate) cores: Option<Cores>,
    pub(crate) settings: EngineSettings,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OwnKeys {
    command: Option<Written<String>>,
    args: Vec<Literal>,
    name: Option<Written<String>>,
    dir: Option<Written<String>>,
    cores: Option<Written<Cores>>,
}

impl From<CommandLine> for EngineSpec {
    fn from(command: CommandLine) -> EngineSpec {
        EngineSpec { command, name: None, dir: None, cores: None, settings: Default::default() }
    }
}

impl EngineSpec {
    /// From the words after `--engine`.
    pub(crate) fn from_words(words: &[String]) -> anyhow::Result<EngineSpec> {
        EngineSpec::from_keys(&Keys::from_words(words))
    }

    /// Reads one engine's keys. An unknown key or a missing command is an error.
    pub(super) fn from_keys(keys: &Keys) -> anyhow::Result<EngineSpec> {
        let mut known = Vec::from(OWN_KEYS.map(String::from));
        known.extend(keys_of::<EngineSettings>());
        keys.check(&known)?;
        let own: OwnKeys = keys.read()?;
        let typed = own.command.context("expected a command, found none")?.get();
        let mut command: CommandLine = typed.parse().map_err(anyhow::Error::msg)?;
        for args in own.args {
            command = command.with(&arguments(args)?);
        }
        Ok(EngineSpec {
            command,
            name: own.name.map(Written::get).filter(|name| !name.is_empty()),
            dir: own.dir.map(|dir| with_home(&dir.get())),
            cores: own.cores.map(Written::get),
            settings: keys.read()?,
        })
    }

    /// The engine with its own settings over the `shared` ones. It has no name unless it was given
    /// one. It is an error if it asks for a sandbox that cannot work.
    pub(crate) fn to_entry(&self, shared: &EngineSettings) -> anyhow::Result<Entry> {
        let mut entry = self.settings.to_entry(shared)?;
        entry.name = self.name.clone().unwrap_or_default();
        entry.is_named = self.name.is_some();
        entry.command = self.command.clone();
        entry.env.extend(std::mem::take(&mut entry.command.env));
        entry.dir.clone_from(&self.dir);
        entry.cores.clone_from(&self.cores);
        if entry.sandbox {
            Sandbox::check()?;
            let arguments = entry.command.arguments();
            if entry.dir.is_none()
                && let Some(file) = arguments.iter().find(|word| Path::new(word).is_file())
            {
                bail!("its sandbox would hide {}; give it a folder with dir=DIR", excerpt(file));
            }
        }
        Ok(entry)
    }
}

/// The arguments in one value of `args`. A list has one in each item, and a text is split as a
/// command is.
fn arguments(args: Literal) -> anyhow::Result<Vec<String>> {
    match args {
        Literal::List(items) => Ok(items.iter().map(Literal::to_string).collect()),
        text => split(&text.to_string()).map_err(|why| anyhow!("cannot read args: {why}")),
    }
}
