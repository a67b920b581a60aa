//! The flags for a match's engines: those for all, and those for one.

use std::collections::BTreeMap;

use anyhow::Context;
use clap::{Arg, ArgAction, ArgMatches};

use crate::arena::{ENGINE_KEYS, EngineSettings};
use crate::io::excerpt;
use crate::records::TimeControl;

/// The flags that apply to every engine.
#[derive(clap::Args)]
#[command(next_help_heading = "For every engine")]
pub(crate) struct SharedFlags {
    /// A clock for the game and an increment for each move, in seconds: 10+0.1, 1:30+1, or
    /// 40/60 for 40 moves at a time
    #[arg(long, alias = "tc", value_name = "S+INC")]
    clock: Option<TimeControl>,

    /// Milliseconds for each move
    #[arg(long, value_name = "MS")]
    movetime: Option<u64>,

    /// The depth of each search
    #[arg(long, value_name = "N")]
    depth: Option<u64>,

    /// The nodes of each search
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,

    /// How late a move may be before it loses on time [default: 250]
    #[arg(long, value_name = "MS")]
    margin: Option<u64>,

    /// How long a move may take with no clock or movetime [default: 60000]
    #[arg(long, value_name = "MS")]
    timeout: Option<u64>,

    /// How long an engine may take to exit after quit [default: 3000]
    #[arg(long, value_name = "MS")]
    grace: Option<u64>,

    /// The most memory for an engine and its children. More forfeits the game
    #[arg(long, value_name = "MIB")]
    memory: Option<u64>,

    /// Start a fresh process for each game
    #[arg(long)]
    restart: bool,

    /// Stop an engine while it is not its turn
    #[arg(long)]
    freeze: bool,

    #[command(flatten)]
    options: OptionFlags,
}

impl SharedFlags {
    pub(crate) fn settings(&self) -> anyhow::Result<EngineSettings> {
        let &SharedFlags { clock, movetime, depth, nodes, margin, timeout, grace, memory, .. } =
            self;
        let mut settings = EngineSettings {
            clock,
            movetime,
            depth,
            nodes,
            margin,
            timeout,
            grace,
            memory,
            restart: self.restart.then_some(true),
            freeze: self.freeze.then_some(true),
            ..<_>::default()
        };
        self.options.0.iter().try_for_each(|word| settings.set(word)).context("--option")?;
        Ok(settings)
    }
}

/// The flags that set options, as keys. Clap's derive would lose their order.
struct OptionFlags(Vec<String>);

impl clap::FromArgMatches for OptionFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<OptionFlags, clap::Error> {
        let mut words = BTreeMap::new();
        for (flag, key) in [("threads", "threads="), ("hash", "hash="), ("option", "option.")] {
            let values = matches.get_raw(flag).into_iter().flatten();
            let values = values.map(|value| format!("{key}{}", value.display()));
            words.extend(matches.indices_of(flag).into_iter().flatten().zip(values));
        }
        Ok(OptionFlags(words.into_values().collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        OptionFlags::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl clap::Args for OptionFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        let flag = |name, value, help| Arg::new(name).long(name).value_name(value).help(help);
        command.args([
            flag("threads", "N", "Sets the option Threads").value_parser(clap::value_parser!(u64)),
            flag("hash", "MIB", "Sets the option Hash").value_parser(clap::value_parser!(u64)),
            flag("option", "NAME=VALUE", "Sets any option. May be repeated")
                .action(ArgAction::Append),
        ])
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        OptionFlags::augment_args(command)
    }
}

/// The words after each `--engine`. Clap's derive would run them all together.
pub(crate) struct EngineFlags(Vec<Vec<String>>);

impl EngineFlags {
    pub(crate) fn settings(&self) -> anyhow::Result<Vec<EngineSettings>> {
        self.0.iter().filter(|words| !words.is_empty()).map(|it| engine_settings(it)).collect()
    }
}

/// Reads the words after one `--engine`, of which there is at least one.
pub(crate) fn engine_settings(words: &[String]) -> anyhow::Result<EngineSettings> {
    // Other runners take the command as `cmd=`, anywhere among the keys.
    let place = words.iter().position(|word| word.starts_with("cmd=")).unwrap_or(0);
    let mut words = words.to_vec();
    let command = words.remove(place);
    let command = command.strip_prefix("cmd=").unwrap_or(&command);
    let mut settings = EngineSettings::new(command);
    let set = words.iter().try_for_each(|word| settings.set(word));
    set.map(|()| settings).with_context(|| format!("--engine {}", excerpt(command)))
}

impl clap::FromArgMatches for EngineFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<EngineFlags, clap::Error> {
        let engines = matches.get_occurrences::<String>("engine").into_iter().flatten();
        Ok(EngineFlags(engines.map(|words| words.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        EngineFlags::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl clap::Args for EngineFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        let help = format!(
            "An engine's command line, in quotes if it has arguments, and then settings for it \
             alone: {ENGINE_KEYS}. Give it once for each engine"
        );
        let engine = Arg::new("engine").long("engine").value_names(["CMD", "KEY=VALUE"]);
        command.arg(engine.num_args(1..).action(ArgAction::Append).help(help))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        EngineFlags::augment_args(command)
    }
}
