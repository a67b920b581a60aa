//! The settings of one engine, or of all, as they were given.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use anyhow::{anyhow, bail};
use serde::{Deserialize, Deserializer};

use super::other_runners::our_form;
use crate::io::excerpt;
use crate::process::{Cores, split};
use crate::records::TimeControl;

/// What `EngineSettings::set` takes.
pub(crate) const ENGINE_KEYS: &str = "name, args, dir, clock, movetime, depth, nodes, margin, \
    timeout, grace, threads, hash, show-pick, simple, memory, cores, restart, freeze, env.NAME or \
    option.NAME";

/// The keys that a settings file may have at its top, for every engine.
pub(super) const SHARED_KEYS: &str = "clock movetime depth nodes margin timeout grace threads hash \
    options show-pick simple memory restart freeze env";

/// One engine's settings, or with no command, those for all. It is also a table of the TOML file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct EngineSettings {
    #[serde(alias = "cmd")]
    pub(crate) command: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) args: Vec<String>,
    /// The text of `args=`, before it was split.
    #[serde(skip)]
    pub(crate) typed_args: Option<String>,
    pub(crate) dir: Option<String>,
    #[serde(alias = "tc")]
    pub(crate) clock: Option<TimeControl>,
    pub(crate) movetime: Option<u64>,
    pub(crate) depth: Option<u64>,
    pub(crate) nodes: Option<u64>,
    pub(crate) margin: Option<u64>,
    pub(crate) timeout: Option<u64>,
    pub(crate) grace: Option<u64>,
    /// Only the file's keys, these two. `set` puts them among the options.
    pub(crate) threads: Option<u64>,
    pub(crate) hash: Option<u64>,
    pub(crate) show_pick: bool,
    pub(crate) simple: bool,
    pub(crate) memory: Option<u64>,
    pub(crate) cores: Option<Cores>,
    pub(crate) restart: Option<bool>,
    pub(crate) freeze: Option<bool>,
    #[serde(deserialize_with = "as_texts")]
    pub(crate) env: BTreeMap<String, String>,
    /// In the order given.
    #[serde(deserialize_with = "as_texts")]
    pub(crate) options: Vec<(String, String)>,
}

impl EngineSettings {
    pub(crate) fn new(command: impl Into<String>) -> EngineSettings {
        EngineSettings { command: Some(command.into()), ..<_>::default() }
    }

    /// Takes one `KEY=VALUE`.
    pub(crate) fn set(&mut self, word: &str) -> anyhow::Result<()> {
        fn read<T: FromStr<Err: Display>>(word: &str, value: &str) -> anyhow::Result<T> {
            value.parse().map_err(|why| anyhow!("cannot read '{}': {why}", excerpt(word)))
        }
        let (key, value) = match word.split_once('=') {
            Some(setting) => setting,
            None if ["show-pick", "simple", "restart", "freeze"].contains(&word) => (word, "true"),
            // A button has no value.
            None if word.starts_with("option.") => (word, ""),
            None => bail!(
                "expected KEY=VALUE, found '{}'; {}",
                excerpt(word),
                suggestion(word).unwrap_or("quote a command with its arguments".into())
            ),
        };
        let switch = || match value {
            "on" => Ok(true),
            "off" | "auto" => Ok(false),
            _ => read(word, value),
        };
        let number = || read::<u64>(word, value);
        match key {
            "name" => self.name = Some(value.to_owned()),
            "args" => {
                self.args = split(value).map_err(|why| anyhow!("cannot read args: {why}"))?;
                self.typed_args = Some(value.to_owned());
            }
            "dir" => self.dir = Some(value.to_owned()),
            "clock" | "tc" => self.clock = Some(read(word, value)?),
            "movetime" => self.movetime = Some(number()?),
            "depth" => self.depth = Some(number()?),
            "nodes" => self.nodes = Some(number()?),
            "margin" => self.margin = Some(number()?),
            "timeout" => self.timeout = Some(number()?),
            "grace" => self.grace = Some(number()?),
            "threads" => self.options.push(("Threads".into(), number()?.to_string())),
            "hash" => self.options.push(("Hash".into(), number()?.to_string())),
            "show-pick" => self.show_pick = switch()?,
            "simple" => self.simple = switch()?,
            "memory" => self.memory = Some(number()?),
            "cores" => self.cores = Some(read(word, value)?),
            "restart" => self.restart = Some(switch()?),
            "freeze" => self.freeze = Some(switch()?),
            _ => match key.split_once('.') {
                Some(("option", name)) => self.options.push((name.into(), value.into())),
                Some(("env", name)) => _ = self.env.insert(name.into(), value.into()),
                _ => {
                    let tip = our_form(word)
                        .or_else(|| suggestion(key))
                        .map_or(String::new(), |tip| format!("; {tip}"));
                    bail!("expected {ENGINE_KEYS}, found '{}'{tip}", excerpt(key))
                }
            },
        }
        Ok(())
    }

    pub(super) fn all_options(&self) -> impl Iterator<Item = (String, String)> {
        let numbers = [("Threads", self.threads), ("Hash", self.hash)].into_iter();
        numbers
            .filter_map(|(name, number)| Some((name.to_owned(), number?.to_string())))
            .chain(self.options.iter().map(|(name, value)| (name.trim().into(), value.clone())))
    }
}

/// What a key that is not ours may have been meant as. Engines write their options with a capital.
fn suggestion(key: &str) -> Option<String> {
    if key.starts_with(char::is_uppercase) {
        return Some(format!("for an option, write option.{}=VALUE", excerpt(key)));
    }
    let is_near = |known: &&str| {
        key.len() > 3 && key.len() < 20 && strsim::damerau_levenshtein(known, key) == 1
    };
    ENGINE_KEYS.split(", ").find(is_near).map(|known| format!("did you mean {known}?"))
}

/// A table's values as text, whatever their types.
fn as_texts<'de, D, T>(from: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromIterator<(String, String)>,
{
    let text = |value: toml::Value| value.as_str().map_or(value.to_string(), str::to_owned);
    Ok(toml::Table::deserialize(from)?.into_iter().map(|(name, it)| (name, text(it))).collect())
}
