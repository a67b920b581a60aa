//! The settings as a subcommand's flags, which become a layer like any other source.

use std::collections::BTreeMap;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::entry::{Entry, FOR_EVERY_ENGINE};
use super::layer::{Layer, declared};
use super::plan::{GAMES, SCHEDULE};
use super::run::Settings;
use super::scoring::SCORING;

const HEADINGS: [&str; 4] = [FOR_EVERY_ENGINE, GAMES, SCHEDULE, SCORING];

/// The flags of a subcommand that only asks engines for moves.
pub(crate) type EngineFlags = Flags<1>;
/// Those of one that plays games by a schedule of its own.
pub(crate) type GameFlags = Flags<2>;
/// All of them.
pub(crate) type MatchFlags = Flags<4>;

/// Each `--engine`, and the flags under the first `GROUPS` of the headings.
pub(crate) struct Flags<const GROUPS: usize> {
    pub(super) engines: Vec<Layer>,
    pub(super) shared: Layer,
}

/// The settings under the first `groups` of the headings that are not for one engine alone.
pub(super) fn shared_settings(groups: usize) -> Vec<Arg> {
    let shorthand = |name, value, help| {
        let flag = Arg::new(name).long(name).value_name(value).value_parser(value_parser!(u64));
        flag.help(help).help_heading(FOR_EVERY_ENGINE)
    };
    let commands = [declared::<Settings>(), declared::<Entry>()];
    let all = commands.iter().flat_map(Command::get_arguments).cloned().chain([
        shorthand("threads", "N", "Sets the option Threads"),
        shorthand("hash", "MIB", "Sets the option Hash"),
    ]);
    let is_wanted =
        |arg: &Arg| HEADINGS.iter().take(groups).any(|it| Some(*it) == arg.get_help_heading());
    all.filter(|arg| !arg.is_hide_set() && is_wanted(arg)).collect()
}

impl<const GROUPS: usize> clap::Args for Flags<GROUPS> {
    fn augment_args(command: Command) -> Command {
        let engine = Arg::new("engine").long("engine").value_names(["CMD", "KEY=VALUE"]).help(
            "An engine's command line, in quotes if it has arguments, and then settings for it \
             alone: name, args, dir, cores, option.NAME, env.NAME, or any flag for every engine \
             without its dashes. Give it once for each engine",
        );
        command.arg(engine.num_args(1..).action(ArgAction::Append)).args(shared_settings(GROUPS))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const GROUPS: usize> clap::FromArgMatches for Flags<GROUPS> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        // By their places on the command line, since options go out in the order given.
        let (settings, mut given) = (shared_settings(GROUPS), BTreeMap::new());
        for setting in &settings {
            let (id, key) = (setting.get_id().as_str(), setting.get_long().unwrap_or_default());
            if matches.value_source(id) == Some(ValueSource::CommandLine) {
                let values = matches.get_raw(id).into_iter().flatten().map(|value| (key, value));
                given.extend(matches.indices_of(id).into_iter().flatten().zip(values));
            }
        }
        let mut shared = Layer::default();
        given.into_values().for_each(|(key, value)| shared.set(key, value));
        let engines = matches.get_occurrences::<String>("engine").into_iter().flatten();
        let engines = engines.map(|words| Layer::from_words(&Vec::from_iter(words))).collect();
        Ok(Flags { engines, shared })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
