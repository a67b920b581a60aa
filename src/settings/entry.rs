//! One engine's settings. This is the one place where such a setting is declared.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf, is_separator};

use anyhow::{Context, anyhow, bail, ensure};
use clap::value_parser;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::layer::{Layer, declared};
use super::time_control::{MAX_MILLIS, TimeControl};
use crate::io::{as_text, excerpt};
use crate::process::{CommandLine, Cores, Limits, Sandbox, split, usable_cores, with_home};
use crate::protocol::option_key;

pub(super) const FOR_EVERY_ENGINE: &str = "For every engine";

/// A name and its value.
pub(crate) type Assignment = (String, String);

/// Each field is a key of one engine. Unless it has `hide`, it is also a flag and a key for all.
/// Unless it has `serde(skip)`, it is stored with the match, and may not change on resuming.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = FOR_EVERY_ENGINE)]
#[serde(default)]
pub(crate) struct Entry {
    #[arg(long, hide = true, default_value = "")]
    pub(crate) name: String,

    /// The user chose its name.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) is_named: bool,

    /// The program and its arguments, from the keys `command` and `args`. `launch` has the rest.
    #[arg(skip)]
    #[serde(serialize_with = "as_text::serialize", deserialize_with = "printed")]
    pub(crate) command: CommandLine,

    /// The folder that it starts in.
    #[arg(long, hide = true, value_parser = |path: &str| anyhow::Ok(with_home(path)))]
    pub(crate) dir: Option<String>,

    /// The folder from which `dir` and the command's own paths are taken, if not ours. It is not
    /// stored, so that a contest's folder may be moved.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) base: PathBuf,

    /// Further programs on our PATH whose installations its sandbox shows.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) tools: Vec<String>,

    /// With no sandbox, it runs in a copy of its `dir`, which is thrown away when it ends.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) scratch_copy: bool,

    #[arg(long, hide = true)]
    #[serde(skip)]
    pub(crate) cores: Option<Cores>,

    #[command(flatten)]
    pub(crate) limit: Limit,

    /// How late a move may be before it loses on time
    #[arg(long, value_name = "MS", default_value_t = 250, value_parser = value_parser!(u64).range(..=MAX_MILLIS))]
    pub(crate) margin: u64,

    /// How long a move may take with no clock or movetime
    #[arg(long, value_name = "MS", default_value_t = 60_000, value_parser = value_parser!(u64).range(1..=MAX_MILLIS))]
    pub(crate) timeout: u64,

    /// How long an engine may take to get ready for a game
    #[arg(long, value_name = "MS", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..=MAX_MILLIS))]
    #[serde(skip)]
    pub(crate) handshake: u64,

    /// How long an engine may take to exit after quit
    #[arg(long, value_name = "MS", default_value_t = 3000, value_parser = value_parser!(u64).range(..=MAX_MILLIS))]
    #[serde(skip)]
    pub(crate) grace: u64,

    /// Sets an option in the engines that list it. May be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = option)]
    #[serde(with = "as_map")]
    pub(crate) options: Vec<Assignment>,

    /// The keys of those that were given for all engines, so that this one need not list them.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) shared_options: BTreeSet<String>,

    /// The engine takes options that it does not list
    #[arg(long)]
    #[serde(skip)]
    pub(crate) unlisted_options: bool,

    /// Gives an engine a variable. May be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    #[serde(with = "as_map")]
    pub(crate) env: Vec<Assignment>,

    /// Files that an engine writes, which are then no part of its version. May be repeated
    #[arg(long, value_name = "GLOB", value_parser = glob)]
    #[serde(skip)]
    pub(crate) writes: Vec<globset::GlobMatcher>,

    /// The engine knows no rules, so it is told the position as it stands and the legal moves
    #[arg(long)]
    pub(crate) simple: bool,

    /// As p2, the engine is shown p1's pick in the race
    #[arg(long)]
    pub(crate) show_pick: bool,

    /// The most memory for an engine and its children. More forfeits the game
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(1..=1 << 30))]
    pub(crate) memory: Option<u64>,

    /// Start a fresh process for each game
    #[arg(long)]
    pub(crate) restart: bool,

    /// Stop an engine while it is not its turn
    #[arg(long)]
    pub(crate) freeze: bool,

    /// Show an engine only its dir and the system's files, read-only, and no network
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) sandbox: bool,
}

/// What an engine is told with each `go`.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
pub(crate) struct Limit {
    /// A clock for the game and an increment for each move, in seconds: 10+0.1, 1:30+1, or
    /// 40/60 for 40 moves at a time
    #[arg(long, alias = "tc", value_name = "S+INC")]
    pub(crate) clock: Option<TimeControl>,

    /// Milliseconds for each move
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=MAX_MILLIS))]
    pub(crate) movetime: Option<u64>,

    /// The depth of each search
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=65_535))]
    pub(crate) depth: Option<u64>,

    /// The nodes of each search
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=u64::MAX / 2))]
    pub(crate) nodes: Option<u64>,
}

impl Default for Entry {
    fn default() -> Entry {
        Layer::default().parse().expect("the declared defaults are valid")
    }
}

impl From<CommandLine> for Entry {
    fn from(mut command: CommandLine) -> Entry {
        let env = std::mem::take(&mut command.env).into_iter().collect();
        Entry { command, env, ..Entry::default() }
    }
}

impl Entry {
    /// An engine from its own settings, over those for all. It has no name unless it was given one.
    pub(super) fn read(own: &Layer, shared: &[&Layer]) -> anyhow::Result<Entry> {
        let declared = declared::<Entry>();
        let keys = declared.get_arguments().filter_map(clap::Arg::get_long);
        own.check_keys(&Vec::from_iter(["command", "args"].into_iter().chain(keys)))?;
        let layers = Vec::from_iter(shared.iter().copied().chain([own]));
        let mut entry: Entry = Layer::stack(layers.iter().copied()).parse()?;
        entry.limit = Limit::choose(&layers)?;

        let typed = own.values("command").last().context("expected a command, found none")?;
        entry.command = typed.parse().map_err(|why: String| anyhow!(why))?;
        for args in own.values("args") {
            let args = split(&args).map_err(|why| anyhow!("cannot read args: {why}"))?;
            entry.command = entry.command.with(&args);
        }
        entry.env.extend(std::mem::take(&mut entry.command.env));

        let own_options = own.parse::<Entry>()?.options;
        for (name, value) in std::mem::take(&mut entry.options) {
            entry.set_option(&name, value);
            if own_options.iter().all(|(own, _)| option_key(own) != option_key(&name)) {
                entry.shared_options.insert(option_key(&name));
            }
        }
        let is_limited = entry.memory.is_some() || entry.freeze;
        ensure!(!is_limited || usable_cores().is_some(), "memory and freeze work only on Linux");
        if entry.sandbox {
            Sandbox::check()?;
            let is_file = |word: &&String| entry.dir.is_none() && Path::new(word).is_file();
            if let Some(file) = entry.command.arguments().iter().find(is_file) {
                bail!("its sandbox would hide {}; give it a folder with dir=DIR", excerpt(file));
            }
        }
        Ok(entry)
    }

    /// Gives it an option of its own. A value that overrides another takes its place in the order.
    pub(crate) fn set_option(&mut self, name: &str, value: String) {
        let key = option_key(name);
        self.shared_options.remove(&key);
        match self.options.iter_mut().find(|(other, _)| option_key(other) == key) {
            Some(earlier) => *earlier = (name.to_owned(), value),
            None => self.options.push((name.to_owned(), value)),
        }
    }

    /// The name of an engine that is given none.
    pub(crate) fn program_name(&self) -> String {
        let file = Path::new(self.command.program()).file_name().unwrap_or_default();
        excerpt(&file.to_string_lossy()).chars().take(60).collect()
    }

    /// Where its own `dir` is.
    pub(crate) fn folder(&self) -> Option<PathBuf> {
        self.dir.as_ref().map(|dir| self.base.join(dir))
    }

    /// The command, with its folder and its variables.
    pub(crate) fn launch(&self) -> CommandLine {
        let mut command = self.command.clone();
        command.dir = self.folder();
        if command.dir.is_none() && self.base != Path::new("") {
            if !self.sandbox {
                command.dir = Some(self.base.clone());
            } else if command.program().contains(is_separator) {
                // A sandbox would show the folder that it starts in.
                let program = self.base.join(command.program());
                command = CommandLine::new(program.to_string_lossy(), command.arguments());
            }
        }
        command.env = self.env.iter().cloned().collect();
        command.tools.clone_from(&self.tools);
        command
    }

    pub(crate) fn limits(&self) -> Limits {
        let sandbox = self.sandbox.then_some(Sandbox::FOR_PLAY);
        Limits {
            memory: self.memory,
            freeze: self.freeze,
            cores: self.cores.clone(),
            sandbox,
            scratch_copy: self.scratch_copy,
        }
    }

    /// What is stored of it, but for its name.
    pub(crate) fn stored(&self) -> serde_json::Value {
        serde_json::to_value(Entry { name: String::new(), ..self.clone() }).unwrap_or_default()
    }
}

impl Limit {
    /// Limits go together: an engine on `depth=3` should not also get the others' movetime.
    fn choose(layers: &[&Layer]) -> anyhow::Result<Limit> {
        let mut is_infinite = false;
        for layer in layers.iter().rev() {
            let mut limit: Limit = layer.parse()?;
            is_infinite |= limit.clock.is_some_and(TimeControl::is_infinite);
            limit.clock = limit.clock.filter(|_| !is_infinite);
            if limit != Limit::default() {
                return Ok(limit);
            }
        }
        bail!("it has no limit; give --movetime, --clock, --depth or --nodes")
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.clock.is_some() || self.movetime.is_some()
    }
}

/// A button has no value.
fn option(text: &str) -> Result<Assignment, String> {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    // A line break would smuggle in a second command.
    if name.trim().is_empty() || text.contains(char::is_control) {
        return Err("expected an option and its value on one line".to_owned());
    }
    let is_it = |flag: &&str| flag.trim_start_matches("no-").replace('-', "") == option_key(name);
    match ["leftovers", "start", "passing", "no-first-turn-claims"].into_iter().find(is_it) {
        Some(flag) => Err(format!("{name} is for the whole match; set it with --{flag}")),
        None => Ok((name.trim().to_owned(), value.to_owned())),
    }
}

fn variable(text: &str) -> Result<Assignment, &'static str> {
    let pair = text.split_once('=').filter(|(name, _)| !name.is_empty() && !text.contains('\0'));
    pair.map(|(name, value)| (name.into(), value.into())).ok_or("expected the name of a variable")
}

fn glob(text: &str) -> Result<globset::GlobMatcher, globset::Error> {
    let path = with_home(text.trim_start_matches("./").trim_end_matches('/'));
    Ok(globset::Glob::new(&path)?.compile_matcher())
}

fn printed<'de, D: Deserializer<'de>>(from: D) -> Result<CommandLine, D::Error> {
    CommandLine::from_printed(&String::deserialize(from)?)
        .ok_or_else(|| D::Error::custom("expected a command line"))
}

/// Their order is no part of a match's settings.
mod as_map {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    type List = Vec<(String, String)>;

    pub(super) fn serialize<S: Serializer>(list: &List, to: S) -> Result<S::Ok, S::Error> {
        BTreeMap::from_iter(list.iter().cloned()).serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<List, D::Error> {
        Ok(BTreeMap::deserialize(from)?.into_iter().collect())
    }
}
