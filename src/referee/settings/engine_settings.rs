//! The settings that may be given to one engine or to all. Each field is a flag and a key.

use std::fmt;
use std::str::FromStr;

use anyhow::{bail, ensure};
use serde::{Deserialize, Serialize};

use super::entry::{Entry, Limit};
use super::options::{EngineOption, FOR_EVERY_ENGINE, OptionList, Variable};
use super::time_control::{MAX_MILLIS, TimeControl};
use super::value::{Switch, Within, Written, joined};
use crate::engine::protocol::option_key;
use crate::referee::process::{usable_cores, with_home};

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct EngineSettings {
    #[command(flatten)]
    #[serde(flatten)]
    pub(crate) limit: LimitSettings,

    /// How late a move may be before it loses on time [default: 250]
    #[arg(long, help_heading = FOR_EVERY_ENGINE, value_name = "MS")]
    pub(crate) margin: Option<Within<0, MAX_MILLIS>>,

    /// How long a move may take with no clock or movetime [default: 60000]
    #[arg(long, help_heading = FOR_EVERY_ENGINE, value_name = "MS")]
    pub(crate) timeout: Option<Within<1, MAX_MILLIS>>,

    /// How long an engine may take to get ready for a game [default: 10000]
    #[arg(long, help_heading = FOR_EVERY_ENGINE, value_name = "MS")]
    pub(crate) handshake: Option<Within<1, MAX_MILLIS>>,

    /// How long an engine may take to exit after quit [default: 3000]
    #[arg(long, help_heading = FOR_EVERY_ENGINE, value_name = "MS")]
    pub(crate) grace: Option<Within<0, MAX_MILLIS>>,

    #[command(flatten)]
    pub(crate) option: OptionList,

    /// The engine takes options that it does not list
    #[arg(long, help_heading = FOR_EVERY_ENGINE, num_args = 0, default_missing_value = "on")]
    pub(crate) unlisted_options: Option<Switch>,

    /// Give an engine a variable. May be repeated
    #[arg(long, help_heading = FOR_EVERY_ENGINE, value_name = "NAME=VALUE")]
    pub(crate) env: Vec<Variable>,

    /// Files that an engine writes, which are then no part of its version. May be repeated
    #[arg(long, help_heading = FOR_EVERY_ENGINE, value_name = "GLOB")]
    pub(crate) writes: Vec<Written<FilePattern>>,

    /// The engine knows no rules, so it is told the position as it stands and the legal moves
    #[arg(long, help_heading = FOR_EVERY_ENGINE, num_args = 0, default_missing_value = "on")]
    pub(crate) simple: Option<Switch>,

    /// As p2, the engine is shown p1's pick in the race
    #[arg(long, help_heading = FOR_EVERY_ENGINE, num_args = 0, default_missing_value = "on")]
    pub(crate) show_pick: Option<Switch>,

    /// The most memory for an engine and its children. More forfeits the game
    #[arg(long, help_heading = FOR_EVERY_ENGINE, value_name = "MIB")]
    pub(crate) memory: Option<Within<1, { 1 << 30 }>>,

    /// Start a fresh process for each game
    #[arg(long, help_heading = FOR_EVERY_ENGINE, num_args = 0, default_missing_value = "on")]
    pub(crate) restart: Option<Switch>,

    /// Stop an engine while it is not its turn
    #[arg(long, help_heading = FOR_EVERY_ENGINE, num_args = 0, default_missing_value = "on")]
    pub(crate) freeze: Option<Switch>,

    /// Show an engine only its dir and the system's files, and give it no network
    #[arg(long, help_heading = FOR_EVERY_ENGINE, num_args = 0, default_missing_value = "on")]
    pub(crate) sandbox: Option<Switch>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LimitSettings {
    /// A clock for the game and an increment for each move, in seconds: 10+0.1, 1:30+1, or
    /// 40/60 for 40 moves at a time
    #[arg(long, alias = "tc", help_heading = FOR_EVERY_ENGINE, value_name = "S+INC")]
    pub(crate) clock: Option<Written<TimeControl>>,

    /// Milliseconds for each move
    #[arg(long, help_heading = FOR_EVERY_ENGINE, value_name = "MS")]
    pub(crate) movetime: Option<Within<1, MAX_MILLIS>>,

    /// The depth of each search
    #[arg(long, help_heading = FOR_EVERY_ENGINE, value_name = "N")]
    pub(crate) depth: Option<Within<1, 65_535>>,

    /// The nodes of each search
    #[arg(long, help_heading = FOR_EVERY_ENGINE, value_name = "N")]
    pub(crate) nodes: Option<Within<1, { u64::MAX / 2 }>>,
}

/// Matches the files that an engine writes.
#[derive(Clone, Debug)]
pub(crate) struct FilePattern(globset::GlobMatcher);

impl EngineSettings {
    /// These settings, with those `under` them wherever these say nothing.
    pub(crate) fn over(self, under: EngineSettings) -> EngineSettings {
        EngineSettings {
            limit: self.limit.over(under.limit),
            margin: self.margin.or(under.margin),
            timeout: self.timeout.or(under.timeout),
            handshake: self.handshake.or(under.handshake),
            grace: self.grace.or(under.grace),
            option: OptionList(joined(under.option.0, self.option.0)),
            unlisted_options: self.unlisted_options.or(under.unlisted_options),
            env: joined(under.env, self.env),
            writes: joined(under.writes, self.writes),
            simple: self.simple.or(under.simple),
            show_pick: self.show_pick.or(under.show_pick),
            memory: self.memory.or(under.memory),
            restart: self.restart.or(under.restart),
            freeze: self.freeze.or(under.freeze),
            sandbox: self.sandbox.or(under.sandbox),
        }
    }

    /// An engine with these settings of its own over the `shared` ones, and as yet no name or command.
    pub(crate) fn to_entry(&self, shared: &EngineSettings) -> anyhow::Result<Entry> {
        let all = self.clone().over(shared.clone());
        let default = Entry::default();
        let mut entry = Entry {
            limit: all.limit.to_limit()?,
            margin: all.margin.map_or(default.margin, Within::get),
            timeout: all.timeout.map_or(default.timeout, Within::get),
            handshake: all.handshake.map_or(default.handshake, Within::get),
            grace: all.grace.map_or(default.grace, Within::get),
            unlisted_options: Switch::is_on(all.unlisted_options),
            env: all.env.into_iter().map(|Variable(name, value)| (name, value)).collect(),
            writes: all.writes.into_iter().map(|Written(FilePattern(matcher))| matcher).collect(),
            simple: Switch::is_on(all.simple),
            show_pick: Switch::is_on(all.show_pick),
            memory: all.memory.map(Within::get),
            restart: Switch::is_on(all.restart),
            freeze: Switch::is_on(all.freeze),
            sandbox: Switch::is_on(all.sandbox),
            ..default
        };
        for EngineOption(name, value) in &shared.option.0 {
            entry.set_option(name, value.clone());
            entry.shared_options.insert(option_key(name));
        }
        for EngineOption(name, value) in &self.option.0 {
            entry.set_option(name, value.clone());
        }
        let is_limited = entry.memory.is_some() || entry.freeze;
        ensure!(!is_limited || usable_cores().is_some(), "memory and freeze work only on Linux");
        Ok(entry)
    }

    /// An engine that has these shared settings, and none of its own.
    pub(crate) fn for_any_engine(&self) -> anyhow::Result<Entry> {
        EngineSettings::default().to_entry(self)
    }

    /// The settings that give a stored engine its limits and options again.
    pub(crate) fn like(entry: &Entry) -> EngineSettings {
        let option = |(name, value): &(String, String)| EngineOption(name.clone(), value.clone());
        EngineSettings {
            limit: LimitSettings {
                clock: entry.limit.clock.map(Written),
                movetime: entry.limit.movetime.and_then(|millis| Within::new(millis).ok()),
                depth: entry.limit.depth.and_then(|depth| Within::new(depth).ok()),
                nodes: entry.limit.nodes.and_then(|nodes| Within::new(nodes).ok()),
            },
            margin: Within::new(entry.margin).ok(),
            timeout: Within::new(entry.timeout).ok(),
            option: OptionList(entry.options.iter().map(option).collect()),
            env: entry.env.iter().cloned().map(|(name, value)| Variable(name, value)).collect(),
            show_pick: Some(Switch(entry.show_pick)),
            memory: entry.memory.and_then(|memory| Within::new(memory).ok()),
            restart: Some(Switch(entry.restart)),
            freeze: Some(Switch(entry.freeze)),
            ..EngineSettings::default()
        }
    }
}

impl LimitSettings {
    /// These limits, or those `under` them if none is set here. They are not mixed key by key: an
    /// engine on `depth=3` should not also get the others' movetime.
    fn over(self, under: LimitSettings) -> LimitSettings {
        let has_other_limit =
            self.movetime.is_some() || self.depth.is_some() || self.nodes.is_some();
        if has_other_limit {
            return self;
        }
        match self.clock {
            None => under,
            // `inf` takes the clock away, and leaves any other limit.
            Some(Written(clock)) if clock.is_infinite() => {
                LimitSettings { clock: self.clock, ..under }
            }
            Some(_) => self,
        }
    }

    /// The limit that an engine is told. It is an error if there is none at all.
    fn to_limit(self) -> anyhow::Result<Limit> {
        let limit = Limit {
            clock: self.clock.map(Written::get).filter(|clock| !clock.is_infinite()),
            movetime: self.movetime.map(Within::get),
            depth: self.depth.map(Within::get),
            nodes: self.nodes.map(Within::get),
        };
        if limit == Limit::default() {
            bail!("it has no limit; give --movetime, --clock, --depth or --nodes");
        }
        Ok(limit)
    }
}

impl FromStr for FilePattern {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<FilePattern, globset::Error> {
        let path = with_home(text.trim_start_matches("./").trim_end_matches('/'));
        Ok(FilePattern(globset::Glob::new(&path)?.compile_matcher()))
    }
}

impl fmt::Display for FilePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.glob().fmt(f)
    }
}
