//! A match's engines, from the settings for each and those for all.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};

use super::settings::EngineSettings;
use crate::io::excerpt;
use crate::process::{CommandLine, usable_cores, with_home};
use crate::protocol::option_key;
use crate::records::{Entrant, Limit, Local, MAX_MILLIS};

const DEFAULT_MARGIN: u64 = 250;
const DEFAULT_TIMEOUT: u64 = 60_000;
const DEFAULT_GRACE: u64 = 3000;
const MAX_ENGINES: usize = 256;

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
    enter(engines, shared)
}

/// As `entrants`, for any number of engines.
pub(crate) fn enter(
    engines: &[EngineSettings],
    shared: &[EngineSettings; 2],
) -> anyhow::Result<Vec<Entrant>> {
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
    let typed = own.command.as_deref().context("expected a command, found none")?;
    let mut command = typed.parse::<CommandLine>().map_err(|why| anyhow!(why))?.with(&own.args);
    let file = Path::new(command.program()).file_name().unwrap_or_default().to_string_lossy();
    let name = own.name.clone().unwrap_or_else(|| excerpt(&file).chars().take(60).collect());
    ensure!(
        !name.trim().is_empty() && excerpt(&name) == name,
        "expected a name of 1 to 64 printable characters, found '{}'",
        excerpt(&name)
    );
    ensure!(!name.contains('\u{fffd}'), "expected a name in UTF-8, found '{name}'; give name=NAME");
    let limit = limit(layers)?;
    let grace = layers.iter().find_map(|layer| layer.grace).unwrap_or(DEFAULT_GRACE);
    let memory = layers.iter().find_map(|layer| layer.memory);
    let margin = layers.iter().find_map(|layer| layer.margin).unwrap_or(DEFAULT_MARGIN);
    let timeout = layers.iter().find_map(|layer| layer.timeout).unwrap_or(DEFAULT_TIMEOUT);
    for (what, number, range) in [
        ("movetime", limit.movetime, 1..=MAX_MILLIS),
        ("depth", limit.depth, 1..=u64::from(u16::MAX)),
        ("nodes", limit.nodes, 1..=u64::MAX / 2),
        ("margin", Some(margin), 0..=MAX_MILLIS),
        ("timeout", Some(timeout), 1..=MAX_MILLIS),
        ("grace", Some(grace), 0..=MAX_MILLIS),
        ("memory", memory, 1..=1 << 30),
    ] {
        check_range(what, number, range)?;
    }
    let freeze = layers.iter().find_map(|layer| layer.freeze).unwrap_or_default();
    let is_limited = memory.is_some() || freeze;
    ensure!(!is_limited || usable_cores().is_some(), "memory and freeze work only on Linux");
    let mut env = std::mem::take(&mut command.env);
    for (name, value) in layers.iter().flat_map(|layer| &layer.env) {
        let is_sound = !name.is_empty() && !name.contains(['=', '\0']) && !value.contains('\0');
        ensure!(is_sound, "expected the name of a variable, found '{}'", excerpt(name));
        env.entry(name.clone()).or_insert_with(|| value.clone());
    }
    let options = options(layers)?;
    let option_order = options.iter().map(|(name, _)| name.clone()).collect();
    let (is_path, typed_args) = (Path::new(typed).is_file(), own.typed_args.as_deref());
    let unexpanded = if is_path { typed.parse().ok() } else { CommandLine::from_printed(typed) };
    let args = typed_args.and_then(|args| shell_words::split(args).ok());
    Ok(Entrant {
        name,
        command,
        options: options.into_iter().collect(),
        limit,
        margin,
        timeout,
        show_pick: layers.iter().any(|layer| layer.show_pick),
        simple: layers.iter().any(|layer| layer.simple),
        dir: own.dir.as_deref().map(with_home),
        env,
        memory,
        restart: layers.iter().find_map(|layer| layer.restart).unwrap_or_default(),
        freeze,
        local: Local {
            is_named: own.name.is_some(),
            typed: (!is_path)
                .then_some(typed)
                .into_iter()
                .chain(typed_args)
                .map(Into::into)
                .collect(),
            unexpanded: unexpanded.map(|command| command.with(args.as_ref().unwrap_or(&own.args))),
            option_order,
            grace,
            cores: own.cores.clone(),
        },
    })
}

/// Limits go together: an engine on `depth=3` should not also get the others' movetime.
fn limit(layers: [&EngineSettings; 3]) -> anyhow::Result<Limit> {
    let mut is_infinite = false;
    let mut limits =
        layers.into_iter().map(|&EngineSettings { clock, movetime, depth, nodes, .. }| {
            is_infinite |= clock.is_some_and(|clock| clock.is_infinite());
            Limit { clock: clock.filter(|_| !is_infinite), movetime, depth, nodes }
        });
    let limit = limits.find(|limit| *limit != Limit::default());
    limit.context("it has no limit; give --movetime, --clock, --depth or --nodes")
}

/// The shared options and then its own, each in the order given.
fn options(layers: [&EngineSettings; 3]) -> anyhow::Result<Vec<(String, String)>> {
    let mut options = Vec::<(String, String)>::new();
    for (name, value) in layers.iter().rev().flat_map(|layer| layer.all_options()) {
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
            bail!("{name} is for the whole match; set it with --{flag}");
        }
        // A value that overrides another takes its place in the order.
        match options.iter_mut().find(|(other, _)| option_key(other) == key) {
            Some(earlier) => *earlier = (name, value),
            None => options.push((name, value)),
        }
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
