//! The keys of a settings file or of one `--engine`, before they are read into a struct.

use anyhow::{anyhow, bail};
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::other_runners::our_form;
use super::value::Literal;
use crate::io::excerpt;

/// The keys that may be given more than once, each time adding to a list.
const LISTS: [&str; 5] = ["option", "env", "writes", "anchor", "args"];

/// A key is the name of its flag. Of two values for one key, the later holds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Keys {
    table: Table,
}

/// The keys of the settings that are fields of `T`.
pub(crate) fn keys_of<T: clap::Args>() -> Vec<String> {
    let command = T::augment_args(clap::Command::new("settings"));
    command.get_arguments().filter_map(clap::Arg::get_long).map(str::to_owned).collect()
}

impl Keys {
    /// The keys of a file or of one of its sections, with each list and table taken item by item.
    pub(crate) fn from_toml(table: Table) -> Keys {
        let mut keys = Keys::default();
        for (key, value) in table {
            match (key.as_str(), value) {
                ("options" | "option" | "env", Value::Table(table)) => {
                    let list = if key == "env" { "env" } else { "option" };
                    for (name, value) in table {
                        keys.assign(list, name, value);
                    }
                }
                // A list of arguments is one value, whose items are not split again.
                ("args", value) => keys.set("args", value),
                (key, Value::Array(items)) if LISTS.contains(&key) => {
                    for item in items {
                        keys.set(key, item);
                    }
                }
                (key, value) => keys.set(key, value),
            }
        }
        keys
    }

    /// The words after `--engine`: a command, and then `KEY=VALUE` or a switch.
    pub(super) fn from_words(words: &[String]) -> Keys {
        let mut keys = Keys::default();
        // Other runners take the command as `cmd=`, anywhere among the keys.
        let starts_with_command = !words.iter().any(|word| word.starts_with("cmd="));
        for (place, word) in words.iter().enumerate() {
            let (key, value) = if place == 0 && starts_with_command {
                ("command", word.as_str())
            } else {
                word.split_once('=').unwrap_or((word, ""))
            };
            keys.set(key, value.into());
        }
        keys
    }

    /// Stores a value under its key. A short key such as `tc` or `hash` is spelt out first, and a
    /// key in `LISTS` adds to its earlier values.
    fn set(&mut self, key: &str, value: Value) {
        if let Some((list @ ("option" | "env"), name)) = key.split_once('.') {
            self.assign(list, name.into(), value);
            return;
        }
        match key {
            "threads" => self.assign("option", "Threads".into(), value),
            "hash" => self.assign("option", "Hash".into(), value),
            "tc" => self.set("clock", value),
            "cmd" => self.set("command", value),
            _ if LISTS.contains(&key) => {
                let list = self.table.entry(key).or_insert(Value::Array(Vec::new()));
                if let Value::Array(items) = list {
                    items.push(value);
                }
            }
            _ => {
                self.table.insert(key.to_owned(), value);
            }
        }
    }

    /// Adds a name and its value to the list of options or of variables.
    fn assign(&mut self, list: &str, name: String, value: Value) {
        self.set(list, Value::Array(vec![name.into(), value]));
    }

    /// Refuses a key that is none of `known`, with what it may have been meant as.
    pub(crate) fn check(&self, known: &[String]) -> anyhow::Result<()> {
        let Some((key, value)) = self.table.iter().find(|(key, _)| !known.contains(key)) else {
            return Ok(());
        };
        let key = excerpt(key);
        let is_near = |other: &&String| strsim::damerau_levenshtein(other, &key) == 1;
        let tip = if key.starts_with(char::is_uppercase) {
            // Engines write their options with a capital.
            format!("; for an option, write option.{key}=VALUE")
        } else if let Some(tip) = our_form(&format!("{key}=")) {
            format!("; {tip}")
        } else if key.len() > 3
            && let Some(near) = known.iter().find(is_near)
        {
            format!("; did you mean {near}?")
        } else if value.as_str() == Some("") {
            "; quote a command with its arguments".to_owned()
        } else {
            String::new()
        };
        bail!("expected one of {}, found '{key}'{tip}", known.join(", "))
    }

    /// Reads the keys that `T` has fields for, and passes over the others.
    pub(crate) fn read<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        self.table.clone().try_into().map_err(|error| self.name_the_key::<T>(error))
    }

    /// An error that names the key at fault, found by reading each key alone. If each can be read
    /// alone, it is the error `of_all` the keys together.
    fn name_the_key<T: DeserializeOwned>(&self, of_all: toml::de::Error) -> anyhow::Error {
        for (key, value) in &self.table {
            let alone = Table::from_iter([(key.clone(), value.clone())]);
            if let Err(error) = alone.try_into::<T>() {
                let shown = match value.clone().try_into::<Literal>() {
                    Ok(literal) => literal.to_string(),
                    Err(_) => value.to_string(),
                };
                return anyhow!("cannot read '{key}={}': {}", excerpt(&shown), error.message());
            }
        }
        of_all.into()
    }
}
