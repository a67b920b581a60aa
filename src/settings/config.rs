//! The layers that a caller and a settings file give, and the entries and settings that they come to.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::de::DeserializeOwned;

use super::entry::Entry;
use super::flags::{Flags, shared_settings};
use super::layer::Layer;
use super::run::Settings;
use crate::io::{excerpt, read_text};

/// The largest settings file, in MiB.
const MAX_FILE: u64 = 1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Config {
    /// A settings file's keys, or a subcommand's own defaults.
    pub(crate) base: Layer,
    /// The caller's, which override those.
    pub(crate) flags: Layer,
    /// Each engine's own, which override both.
    pub(crate) engines: Vec<Layer>,
    /// The same for each stage.
    pub(crate) stages: Vec<Layer>,
    /// The folder from which the engines' paths are taken, if not ours.
    pub(crate) folder: PathBuf,
}

impl Config {
    /// The settings in a TOML file.
    pub(crate) fn read(path: &Path) -> anyhow::Result<Config> {
        let config = read_table(path).and_then(|table| Config::parse(table, &[]));
        config.with_context(|| format!("cannot read the settings in {}", path.display()))
    }

    /// The same, for a subcommand that has more `keys`, which are left in `base`, and a `section`.
    pub(crate) fn read_with<T: DeserializeOwned + Default>(
        path: &Path,
        keys: &[&str],
        section: &str,
    ) -> anyhow::Result<(Config, T)> {
        let read = || {
            let mut table = read_table(path)?;
            let own = table.remove(section).map(toml::Value::try_into).transpose();
            let own = own.with_context(|| format!("in [{section}]"))?;
            let keys = [keys, &[section]].concat();
            anyhow::Ok((Config::parse(table, &keys)?, own.unwrap_or_default()))
        };
        read().with_context(|| format!("cannot read the settings in {}", path.display()))
    }

    fn parse(mut table: toml::Table, keys: &[&str]) -> anyhow::Result<Config> {
        let mut list = |key: &str| {
            let tables = table.remove(key).map(toml::Value::try_into::<Vec<toml::Table>>);
            let tables = tables.transpose();
            let tables = tables.with_context(|| format!("expected [[{key}]] before each {key}"))?;
            anyhow::Ok(tables.iter().flatten().map(Layer::from_toml).collect())
        };
        let (engines, stages) = (list("engine")?, list("stage")?);
        let (base, settings) = (Layer::from_toml(&table), shared_settings(usize::MAX));
        let known = settings.iter().filter_map(clap::Arg::get_long);
        base.check_keys(&Vec::from_iter(known.chain(keys.iter().copied())))?;
        base.parse::<Settings>().and(base.parse::<Entry>())?;
        Ok(Config { base, flags: Layer::default(), engines, stages, folder: PathBuf::new() })
    }

    /// With these flags on top. Any `--engine` replaces all the engines.
    pub(crate) fn with<const GROUPS: usize>(self, flags: &Flags<GROUPS>) -> Config {
        let engines = if flags.engines.is_empty() { self.engines } else { flags.engines.clone() };
        Config { flags: flags.shared.clone(), engines, ..self }
    }

    /// The settings of a match, checked as a whole.
    pub(crate) fn settings(&self) -> anyhow::Result<Settings> {
        self.settings_for(self.entries()?)
    }

    /// The same, for these engines in place of its own.
    pub(crate) fn settings_for(&self, engines: Vec<Entry>) -> anyhow::Result<Settings> {
        Settings::read(&Layer::stack([&self.base, &self.flags]), &self.stages, engines)
    }

    /// The engines, each with a name of its own and a program that is there.
    pub(crate) fn entries(&self) -> anyhow::Result<Vec<Entry>> {
        let read = |(number, own): (usize, &Layer)| {
            Entry::read(own, &[&self.base, &self.flags]).with_context(|| format!("engine {number}"))
        };
        let mut entries = (1..).zip(&self.engines).map(read).collect::<anyhow::Result<Vec<_>>>()?;
        let name =
            |it: &Entry| if it.name.is_empty() { it.program_name() } else { it.name.clone() };
        let names = Vec::from_iter(entries.iter().map(name));
        for ((number, entry), name) in (1..).zip(&mut entries).zip(&names) {
            entry.base.clone_from(&self.folder);
            entry.is_named = !entry.name.is_empty();
            let is_shared = !entry.is_named && names.iter().filter(|it| *it == name).count() > 1;
            entry.name = if is_shared { format!("{name}-{number}") } else { name.clone() };
        }
        let mut taken = HashSet::new();
        for entry in &entries {
            entry.launch().check()?;
            let (name, shown) = (&entry.name, excerpt(&entry.name));
            ensure!(
                !name.trim().is_empty() && shown == *name && !name.contains('\u{fffd}'),
                "expected a name of 1 to 64 printable characters, found '{shown}'; give name=NAME"
            );
            let is_new = taken.insert(name);
            ensure!(is_new, "two engines are called '{name}'; give each its own name=NAME");
        }
        Ok(entries)
    }
}

fn read_table(path: &Path) -> anyhow::Result<toml::Table> {
    let table: toml::Table = read_text(path, MAX_FILE)?.join("\n").parse()?;
    // Bytes that are not UTF-8 were read as U+FFFD. In a comment they do no harm.
    if let Some(line) = table.to_string().lines().find(|line| line.contains('\u{fffd}')) {
        bail!("expected UTF-8, found other bytes in {}; save it as UTF-8", excerpt(line));
    }
    Ok(table)
}
