//! The settings of a match's engines: those for all, those for one, and how the two combine.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, anyhow, bail, ensure};
use serde::Deserialize;

use crate::io::excerpt;
use crate::process::CommandLine;
use crate::protocol::option_key;
use crate::records::{Entrant, Limit, MAX_MILLIS, TimeControl};

const DEFAULT_MARGIN: u64 = 250;
const DEFAULT_TIMEOUT: u64 = 60_000;
const MAX_ENGINES: usize = 256;
/// What `EngineSettings::set` takes.
pub(crate) const ENGINE_KEYS: &str = "name, args, clock, movetime, depth, nodes, margin, timeout, threads, hash, \
                    show-pick, simple or option.NAME";

/// One engine's settings, or with no command, those for all. It is also a table of the TOML file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct EngineSettings {
    #[serde(alias = "cmd")]
    pub(crate) command: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) args: Vec<String>,
    pub(crate) clock: Option<TimeControl>,
    pub(crate) movetime: Option<u64>,
    pub(crate) depth: Option<u64>,
    pub(crate) nodes: Option<u64>,
    pub(crate) margin: Option<u64>,
    pub(crate) timeout: Option<u64>,
    pub(crate) threads: Option<u64>,
    pub(crate) hash: Option<u64>,
    pub(crate) show_pick: bool,
    pub(crate) simple: bool,
    pub(crate) options: BTreeMap<String, toml::Value>,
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
            None if ["show-pick", "simple"].contains(&word) => (word, "true"),
            None => bail!(
                "expected KEY=VALUE, found '{}'; quote a command with its arguments",
                excerpt(word)
            ),
        };
        match key {
            "name" => self.name = Some(value.to_owned()),
            "args" => self.args = shell_words::split(value).context("cannot read args")?,
            "clock" | "tc" => self.clock = Some(read(word, value)?),
            "movetime" => self.movetime = Some(read(word, value)?),
            "depth" => self.depth = Some(read(word, value)?),
            "nodes" => self.nodes = Some(read(word, value)?),
            "margin" => self.margin = Some(read(word, value)?),
            "timeout" => self.timeout = Some(read(word, value)?),
            "threads" => self.threads = Some(read(word, value)?),
            "hash" => self.hash = Some(read(word, value)?),
            "show-pick" => self.show_pick = read(word, value)?,
            "simple" => self.simple = read(word, value)?,
            _ => match key.strip_prefix("option.") {
                Some(name) => _ = self.options.insert(name.to_owned(), value.into()),
                None => bail!("expected {ENGINE_KEYS}, found '{}'", excerpt(key)),
            },
        }
        Ok(())
    }

    fn limit(&self) -> Limit {
        Limit { clock: self.clock, movetime: self.movetime, depth: self.depth, nodes: self.nodes }
    }

    fn options(&self) -> impl Iterator<Item = (String, String)> {
        let text = |value: &toml::Value| value.as_str().map_or(value.to_string(), str::to_owned);
        let numbers = [("Threads", self.threads), ("Hash", self.hash)].into_iter();
        numbers
            .filter_map(|(name, number)| Some((name.to_owned(), number?.to_string())))
            .chain(self.options.iter().map(move |(name, value)| (name.trim().into(), text(value))))
    }
}

/// The engines of a match. Each takes what it does not set from the first of `shared` that does.
pub(super) fn entrants(
    engines: &[EngineSettings],
    shared: &[EngineSettings; 2],
) -> anyhow::Result<Vec<Entrant>> {
    let count = engines.len();
    ensure!(
        (2..=MAX_ENGINES).contains(&count),
        "expected 2 to {MAX_ENGINES} engines, found {count}; give --engine CMD for each"
    );
    let enter = |(number, own): (usize, _)| {
        entrant([own, &shared[0], &shared[1]]).with_context(|| format!("engine {number}"))
    };
    let mut entrants = (1..).zip(engines).map(enter).collect::<anyhow::Result<Vec<_>>>()?;
    let names: Vec<String> = entrants.iter().map(|entrant| entrant.name.clone()).collect();
    for (place, entrant) in entrants.iter_mut().enumerate() {
        let is_shared = names.iter().filter(|&name| *name == entrant.name).count() > 1;
        if is_shared && engines[place].name.is_none() {
            entrant.name += &format!("-{}", place + 1);
        }
    }
    for (place, Entrant { name, .. }) in entrants.iter().enumerate() {
        let is_new = entrants[..place].iter().all(|other| other.name != *name);
        ensure!(is_new, "two engines are called '{name}'; give each its own name=NAME");
    }
    Ok(entrants)
}

fn entrant(layers: [&EngineSettings; 3]) -> anyhow::Result<Entrant> {
    let own = layers[0];
    let command = own.command.as_deref().context("expected a command, found none")?;
    let command = command.parse::<CommandLine>().map_err(|why| anyhow!(why))?.with(&own.args);
    let file = Path::new(command.program()).file_name().unwrap_or_default().to_string_lossy();
    let name = own.name.clone().unwrap_or_else(|| excerpt(&file).chars().take(60).collect());
    ensure!(
        !name.trim().is_empty() && excerpt(&name) == name,
        "expected a name of 1 to 64 printable characters, found '{}'",
        excerpt(&name)
    );
    // Limits go together: an engine on `depth=3` should not also get the others' movetime.
    let limit = layers.iter().map(|layer| layer.limit()).find(|limit| *limit != Limit::default());
    let limit = limit.context("it has no limit; give --movetime, --clock, --depth or --nodes")?;
    let margin = layers.iter().find_map(|layer| layer.margin).unwrap_or(DEFAULT_MARGIN);
    let timeout = layers.iter().find_map(|layer| layer.timeout).unwrap_or(DEFAULT_TIMEOUT);
    for (what, number, range) in [
        ("movetime", limit.movetime, 1..=MAX_MILLIS),
        ("depth", limit.depth, 1..=u64::from(u16::MAX)),
        ("nodes", limit.nodes, 1..=u64::MAX / 2),
        ("margin", Some(margin), 0..=MAX_MILLIS),
        ("timeout", Some(timeout), 1..=MAX_MILLIS),
    ] {
        check_range(what, number, range)?;
    }
    let show_pick = layers.iter().any(|layer| layer.show_pick);
    let simple = layers.iter().any(|layer| layer.simple);
    Ok(Entrant {
        name,
        command,
        options: options(layers)?,
        limit,
        margin,
        timeout,
        show_pick,
        simple,
    })
}

fn options(layers: [&EngineSettings; 3]) -> anyhow::Result<BTreeMap<String, String>> {
    let mut options = BTreeMap::<String, String>::new();
    for (name, value) in layers.iter().rev().flat_map(|layer| layer.options()) {
        // A line break would smuggle in a second command.
        let is_one_line = !name.is_empty() && !format!("{name}{value}").contains(char::is_control);
        ensure!(
            is_one_line,
            "expected an option and its value on one line, found '{}'",
            excerpt(&name)
        );
        let key = option_key(&name);
        if let Some(flag) = ["leftovers", "start", "passing", "no-first-turn-claims"]
            .into_iter()
            .find(|flag| flag.trim_start_matches("no-").replace('-', "") == key)
        {
            anyhow::bail!("{name} is for the whole match; set it with --{flag}");
        }
        options.retain(|other, _| option_key(other) != key);
        options.insert(name, value);
    }
    Ok(options)
}

pub(super) fn check_range(
    what: &str,
    number: Option<u64>,
    range: RangeInclusive<u64>,
) -> anyhow::Result<()> {
    match number.filter(|number| !range.contains(number)) {
        Some(found) => {
            bail!("expected {what} from {} to {}, found {found}", range.start(), range.end())
        }
        None => Ok(()),
    }
}
