//! The settings that give a name a value: an engine's options, and its variables.

use std::collections::BTreeMap;
use std::str::FromStr;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::value::Literal;
use crate::engine::protocol::option_key;

pub(super) const FOR_EVERY_ENGINE: &str = "For every engine";

/// An option's name and its value. A button has an empty value.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct EngineOption(pub(crate) String, pub(crate) String);

/// A variable's name and its value.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Variable(pub(crate) String, pub(crate) String);

/// Options in the order given, which is the order in which they are sent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct OptionList(pub(crate) Vec<EngineOption>);

impl EngineOption {
    /// Refuses a blank name, a control character, and an option that would set a rule of the game
    /// for one engine alone.
    fn new(name: &str, value: String) -> Result<EngineOption, String> {
        // A line break would smuggle in a second command.
        let has_control = name.contains(char::is_control) || value.contains(char::is_control);
        if name.trim().is_empty() || has_control {
            return Err("expected an option and its value on one line".to_owned());
        }
        for flag in ["leftovers", "start", "passing", "no-first-turn-claims"] {
            let key_of_flag = flag.trim_start_matches("no-").replace('-', "");
            if key_of_flag == option_key(name) {
                return Err(format!("{name} is for the whole match; set it with --{flag}"));
            }
        }
        Ok(EngineOption(name.trim().to_owned(), value))
    }
}

impl Variable {
    fn new(name: &str, value: String) -> Result<Variable, String> {
        if name.is_empty() || name.contains(['\0', '=']) || value.contains('\0') {
            return Err("expected the name of a variable".to_owned());
        }
        Ok(Variable(name.to_owned(), value))
    }
}

impl FromStr for EngineOption {
    type Err = String;

    fn from_str(text: &str) -> Result<EngineOption, String> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        EngineOption::new(name, value.to_owned())
    }
}

impl FromStr for Variable {
    type Err = String;

    fn from_str(text: &str) -> Result<Variable, String> {
        let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
        Variable::new(name, value.to_owned())
    }
}

/// In a file, a name and its value come apart, or together as after a flag.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a name and its value")]
enum OptionInFile {
    Apart(String, Literal),
    Together(String),
}

impl<'de> Deserialize<'de> for EngineOption {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<EngineOption, D::Error> {
        let option = match OptionInFile::deserialize(from)? {
            OptionInFile::Apart(name, value) => EngineOption::new(&name, value.to_string()),
            OptionInFile::Together(text) => text.parse(),
        };
        option.map_err(D::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Variable {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Variable, D::Error> {
        let variable = match OptionInFile::deserialize(from)? {
            OptionInFile::Apart(name, value) => Variable::new(&name, value.to_string()),
            OptionInFile::Together(text) => text.parse(),
        };
        variable.map_err(D::Error::custom)
    }
}

/// A flag that is short for an option.
struct Shorthand {
    flag: &'static str,
    option: &'static str,
    value_name: &'static str,
}

const SHORTHANDS: [Shorthand; 2] = [
    Shorthand { flag: "threads", option: "Threads", value_name: "N" },
    Shorthand { flag: "hash", option: "Hash", value_name: "MIB" },
];

/// Three flags add to one list, which a derived reader could not keep in order.
impl clap::Args for OptionList {
    fn augment_args(command: Command) -> Command {
        let flag = |name: &'static str| Arg::new(name).long(name).help_heading(FOR_EVERY_ENGINE);
        let option = flag("option")
            .value_name("NAME=VALUE")
            .value_parser(EngineOption::from_str)
            .action(ArgAction::Append)
            .help("Set an option in the engines that list it. May be repeated");
        let shorthands = SHORTHANDS.map(|shorthand| {
            flag(shorthand.flag)
                .value_name(shorthand.value_name)
                .value_parser(value_parser!(u64))
                .help(format!("Set the option {}", shorthand.option))
        });
        command.arg(option).args(shorthands)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for OptionList {
    /// Gathers `--option`, `--threads` and `--hash` in the order in which they were typed.
    fn from_arg_matches(matches: &ArgMatches) -> Result<OptionList, clap::Error> {
        let places = matches.indices_of("option").into_iter().flatten();
        let options = matches.get_many::<EngineOption>("option").into_iter().flatten().cloned();
        let mut by_place = BTreeMap::from_iter(places.zip(options));
        for Shorthand { flag, option, .. } in SHORTHANDS {
            if let Some(place) = matches.index_of(flag)
                && let Some(value) = matches.get_one::<u64>(flag)
            {
                by_place.insert(place, EngineOption(option.to_owned(), value.to_string()));
            }
        }
        Ok(OptionList(by_place.into_values().collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
