//! Settings as one source gave them: keys and values, in order and not yet read.

use std::error::Error;
use std::ffi::OsString;

use anyhow::{anyhow, bail};
use clap::error::ContextKind;
use clap::{Arg, ArgAction, Args, Command};

use super::other_runners::our_form;
use crate::io::excerpt;

/// A key is the name of its flag. Of two values for one key, the later holds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer(Vec<(String, OsString)>);

impl Layer {
    pub(crate) fn set(&mut self, key: &str, value: impl Into<OsString>) {
        let value = value.into();
        let named = |name: &str| format!("{name}={}", value.display()).into();
        let (key, value) = match (key, key.split_once('.')) {
            ("threads", _) => ("option", named("Threads")),
            ("hash", _) => ("option", named("Hash")),
            (_, Some((table @ ("option" | "env"), name))) => (table, named(name)),
            ("tc", _) => ("clock", value),
            ("cmd", _) => ("command", value),
            _ => (key, value),
        };
        self.0.push((key.to_owned(), value));
    }

    /// Sets a value that any other for this key overrides.
    pub(crate) fn set_default(&mut self, key: &str, value: impl Into<OsString>) {
        self.set(key, value);
        self.0.rotate_right(1);
    }

    /// The words after `--engine`: a command, and then `KEY=VALUE` or a switch.
    pub(crate) fn from_words(words: &[impl AsRef<str>]) -> Layer {
        let mut words = words.iter().map(AsRef::as_ref);
        let mut layer = Layer::default();
        // Other runners take the command as `cmd=`, anywhere among the keys.
        if !words.clone().any(|word| word.starts_with("cmd=")) {
            layer.set("command", words.next().unwrap_or_default());
        }
        words.for_each(|word| layer.set_word(word));
        layer
    }

    pub(crate) fn set_word(&mut self, word: &str) {
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        self.set(key, value);
    }

    pub(super) fn from_toml(table: &toml::Table) -> Layer {
        let text = |value: &toml::Value| value.as_str().map_or(value.to_string(), str::to_owned);
        let mut layer = Layer::default();
        for (key, value) in table {
            match (key.as_str(), value) {
                ("options" | "env", toml::Value::Table(table)) => {
                    let key = key.trim_end_matches('s');
                    table
                        .iter()
                        .for_each(|(name, it)| layer.set(&format!("{key}.{name}"), text(it)));
                }
                ("args", toml::Value::Array(list)) => {
                    layer.set(key, shell_words::join(list.iter().map(text)));
                }
                ("writes" | "anchor", toml::Value::Array(list)) => {
                    list.iter().for_each(|item| layer.set(key, text(item)));
                }
                (_, toml::Value::Array(list)) => {
                    layer.set(key, Vec::from_iter(list.iter().map(text)).join(","));
                }
                _ => layer.set(key, text(value)),
            }
        }
        layer
    }

    /// The layers as one, each overriding those before it.
    pub(super) fn stack<'a>(layers: impl IntoIterator<Item = &'a Layer>) -> Layer {
        Layer(layers.into_iter().flat_map(|layer| layer.0.clone()).collect())
    }

    pub(crate) fn values(&self, key: &str) -> impl Iterator<Item = String> {
        let given = self.0.iter().filter(move |(other, _)| other == key);
        given.map(|(_, value)| value.display().to_string())
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.display().to_string()))
    }

    /// Refuses a key that is none of `known`, with what it may have been meant as.
    pub(super) fn check_keys(&self, known: &[&str]) -> anyhow::Result<()> {
        let Some((key, value)) = self.0.iter().find(|(key, _)| !known.contains(&key.as_str()))
        else {
            return Ok(());
        };
        let key = excerpt(key);
        let is_near = |it: &&&str| key.len() > 3 && strsim::damerau_levenshtein(it, &key) == 1;
        let tip = match (our_form(&format!("{key}=")), known.iter().find(is_near)) {
            // Engines write their options with a capital.
            _ if key.starts_with(char::is_uppercase) => {
                format!("; for an option, write option.{key}=VALUE")
            }
            (Some(tip), _) => format!("; {tip}"),
            (_, Some(near)) => format!("; did you mean {near}?"),
            _ if value.is_empty() => "; quote a command with its arguments".to_owned(),
            _ => String::new(),
        };
        bail!("expected one of {}, found '{key}'{tip}", known.join(", "))
    }

    /// Reads the keys that `T` declares, and passes over the others.
    pub(crate) fn parse<T: Args>(&self) -> anyhow::Result<T> {
        let command = declared::<T>().mut_args(with_value).args_override_self(true);
        let keys = Vec::from_iter(command.get_arguments().filter_map(Arg::get_long));
        let own = self.0.iter().filter(|(key, _)| keys.contains(&key.as_str()));
        let words =
            Vec::from_iter(own.map(|(key, value)| {
                OsString::from_iter([format!("--{key}=").into(), value.clone()])
            }));
        let parsed = command.try_get_matches_from(words).and_then(|it| T::from_arg_matches(&it));
        parsed.map_err(|error| {
            let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
            let (flag, value) = (part(ContextKind::InvalidArg), part(ContextKind::InvalidValue));
            let key = flag.split(' ').next().unwrap_or_default().trim_start_matches('-');
            let choices = error.get(ContextKind::ValidValue).map(|it| format!("expected {it}"));
            let why = error.source().map(ToString::to_string).or(choices);
            let why = why.unwrap_or(error.kind().to_string());
            anyhow!("cannot read '{key}={}': {why}", excerpt(&value))
        })
    }
}

/// The settings that are fields of `T`.
pub(super) fn declared<T: Args>() -> Command {
    T::augment_args(Command::new("settings").no_binary_name(true).disable_help_flag(true))
}

/// Lets a switch be turned off too, which a flag alone cannot say.
fn with_value(arg: Arg) -> Arg {
    let switch = |text: &str| match text.to_ascii_lowercase().as_str() {
        "" | "true" | "on" => Ok(true),
        "false" | "off" | "auto" => Ok(false),
        _ => Err("expected true or false"),
    };
    match arg.get_action() {
        ArgAction::SetTrue => arg.action(ArgAction::Set).value_parser(switch).default_value("off"),
        _ => arg,
    }
}
