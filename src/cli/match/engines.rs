//! The flags for a match's engines: those for all, and those for one.

use anyhow::Context;
use clap::{Arg, ArgAction, ArgMatches};

use crate::arena::{ENGINE_KEYS, EngineSettings};
use crate::io::excerpt;
use crate::records::TimeControl;

/// The flags that apply to every engine.
#[derive(clap::Args)]
#[command(next_help_heading = "For every engine")]
pub(super) struct SharedFlags {
    /// A clock for the game and an increment for each move, in seconds: 10+0.1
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

    /// Sets the option Threads
    #[arg(long, value_name = "N")]
    threads: Option<u64>,

    /// Sets the option Hash
    #[arg(long, value_name = "MIB")]
    hash: Option<u64>,

    /// Sets any option. May be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<String>,
}

impl SharedFlags {
    pub(super) fn settings(&self) -> anyhow::Result<EngineSettings> {
        let &SharedFlags { clock, movetime, depth, nodes, margin, timeout, threads, hash, .. } =
            self;
        let mut settings = EngineSettings {
            clock,
            movetime,
            depth,
            nodes,
            margin,
            timeout,
            threads,
            hash,
            ..<_>::default()
        };
        for option in &self.option {
            settings.set(&format!("option.{option}")).context("--option")?;
        }
        Ok(settings)
    }
}

/// The words after each `--engine`. Clap's derive would run them all together.
pub(super) struct EngineFlags(Vec<Vec<String>>);

impl EngineFlags {
    pub(super) fn settings(&self) -> anyhow::Result<Vec<EngineSettings>> {
        let read = |(command, words): (&String, &[String])| {
            let command = command.strip_prefix("cmd=").unwrap_or(command);
            let mut settings = EngineSettings::new(command);
            let set = words.iter().try_for_each(|word| settings.set(word));
            set.map(|()| settings).with_context(|| format!("--engine {}", excerpt(command)))
        };
        self.0.iter().filter_map(|words| words.split_first()).map(read).collect()
    }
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
             alone: {ENGINE_KEYS}. Give two or more"
        );
        let engine = Arg::new("engine").long("engine").value_names(["CMD", "KEY=VALUE"]);
        command.arg(engine.num_args(1..).action(ArgAction::Append).help(help))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        EngineFlags::augment_args(command)
    }
}
