//! The settings as a subcommand's flags.

use anyhow::Context;
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde::Serialize;
use serde_json::Value;

use super::config::Config;
use super::engine_settings::EngineSettings;
use super::engine_spec::EngineSpec;
use super::game_settings::GameSettings;
use super::shared::SharedSettings;

/// The flags of a subcommand that only asks engines for moves.
#[derive(clap::Args)]
pub(crate) struct EngineFlags {
    #[command(flatten)]
    engines: EngineWords,

    #[command(flatten)]
    shared: EngineSettings,
}

/// The flags of a subcommand that plays games by a schedule of its own.
#[derive(clap::Args)]
pub(crate) struct GameFlags {
    #[command(flatten)]
    engine: EngineFlags,

    #[command(flatten)]
    game: GameSettings,
}

/// The flags of a whole match.
#[derive(clap::Args)]
pub(crate) struct MatchFlags {
    #[command(flatten)]
    engines: EngineWords,

    #[command(flatten)]
    shared: SharedSettings,
}

/// The words after each `--engine`.
struct EngineWords {
    by_engine: Vec<Vec<String>>,
}

impl EngineFlags {
    pub(crate) fn config(&self) -> anyhow::Result<Config> {
        let shared = SharedSettings { engine: self.shared.clone(), ..SharedSettings::default() };
        self.engines.config(shared)
    }
}

impl GameFlags {
    pub(crate) fn config(&self) -> anyhow::Result<Config> {
        let mut config = self.engine.config()?;
        config.shared.game = self.game.clone();
        Ok(config)
    }

    /// The words of a command line that would give these engines again, without their `name=` keys.
    pub(crate) fn engine_words(&self) -> Vec<String> {
        let mut all = Vec::new();
        for words in &self.engine.engines.by_engine {
            all.push("--engine".to_owned());
            all.extend(words.iter().filter(|word| !word.starts_with("name=")).cloned());
        }
        all
    }

    /// The words of a command line that would give all the other flags again, but for those named
    /// in `without`.
    pub(crate) fn shared_words(&self, without: &[&str]) -> Vec<String> {
        [as_flags(&self.engine.shared, without), as_flags(&self.game, without)].concat()
    }
}

impl MatchFlags {
    /// The words after each `--engine`, and the other flags.
    pub(crate) fn parts(&self) -> (Vec<Vec<String>>, SharedSettings) {
        (self.engines.by_engine.clone(), self.shared.clone())
    }

    pub(crate) fn config(&self) -> anyhow::Result<Config> {
        self.engines.config(self.shared.clone())
    }
}

/// The words of a command line that would give these settings, but for the keys `without`.
fn as_flags(settings: &impl Serialize, without: &[&str]) -> Vec<String> {
    let Ok(Value::Object(keys)) = serde_json::to_value(settings) else { return Vec::new() };
    let mut words = Vec::new();
    for (key, value) in keys {
        if without.contains(&key.as_str()) {
            continue;
        }
        let values = match value {
            Value::Array(repeated) => repeated,
            Value::Null | Value::Bool(false) => Vec::new(),
            single => vec![single],
        };
        for value in values {
            match typed_after_flag(&value) {
                None => words.push(format!("--{key}")),
                Some(text) if text.starts_with('-') => words.push(format!("--{key}={text}")),
                Some(text) => words.extend([format!("--{key}"), text]),
            }
        }
    }
    words
}

/// A value as it is typed after its flag. A switch has nothing there.
fn typed_after_flag(value: &Value) -> Option<String> {
    match value {
        Value::Bool(_) => None,
        Value::String(text) => Some(text.clone()),
        Value::Array(name_and_value) => {
            Some(Vec::from_iter(name_and_value.iter().filter_map(Value::as_str)).join("="))
        }
        number => Some(number.to_string()),
    }
}

impl EngineWords {
    fn config(&self, shared: SharedSettings) -> anyhow::Result<Config> {
        let mut config = Config { shared, ..Config::default() };
        for (number, words) in (1..).zip(&self.by_engine) {
            let engine =
                EngineSpec::from_words(words).with_context(|| format!("engine {number}"))?;
            config.engines.push(engine);
        }
        Ok(config)
    }
}

/// A derived reader could not tell where one `--engine` ends and the next begins.
impl clap::Args for EngineWords {
    fn augment_args(command: Command) -> Command {
        let engine = Arg::new("engine").long("engine").value_names(["CMD", "KEY=VALUE"]).help(
            "An engine's command line, in quotes if it has arguments, and then settings for it \
             alone: name, args, dir, cores, option.NAME, env.NAME, or any flag for every engine \
             without its dashes. Give it once for each engine",
        );
        command.arg(engine.num_args(1..).action(ArgAction::Append))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for EngineWords {
    fn from_arg_matches(matches: &ArgMatches) -> Result<EngineWords, clap::Error> {
        let engines = matches.get_occurrences::<String>("engine").into_iter().flatten();
        let by_engine = engines.map(|words| words.cloned().collect()).collect();
        Ok(EngineWords { by_engine })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
