//! What the manager asks of a contest: a match's settings, and a few of its own.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::defaults::DEFAULT_BUILD_SECONDS;
use crate::engine::search::FULL_SKILL;
use crate::referee::languages::LanguageTable;
use crate::referee::openings::BUILT_IN;
use crate::referee::settings::{
    Config, Keys, SharedSettings, Switch, Within, Written, keys_of, read_toml,
};

const FILE: &str = "contest.toml";
const LANGUAGES: &str = "languages";

/// Each is a flag, and a key of `contest.toml`.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct ContestSettings {
    /// Mark each entrant against gobeta at these Skill levels, which fix the scale of the ratings
    #[arg(long, value_name = "0,5,10")]
    pub(super) references: Option<Written<Levels>>,

    #[arg(
        long,
        value_name = "SECONDS",
        help = format!("How long one entry may take to build [default: {DEFAULT_BUILD_SECONDS}]")
    )]
    pub(super) build_time: Option<Within<1, 86_400>>,

    /// Keep running, and take in new and changed entries as they land. A new contest is then a ladder
    #[arg(long, num_args = 0, default_missing_value = "on")]
    pub(super) watch: Option<Switch>,
}

/// All that the flags, or the file, ask for.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Asked {
    #[serde(flatten)]
    pub(crate) shared: SharedSettings,
    #[serde(flatten)]
    pub(crate) own: ContestSettings,
    /// The words after each `--engine`.
    #[serde(default)]
    pub(crate) engine: Vec<Vec<String>>,
}

/// What `contest.toml` holds.
#[derive(Default)]
pub(super) struct ContestFile {
    pub(super) config: Config,
    pub(super) own: ContestSettings,
    pub(super) languages: LanguageTable,
}

/// Levels of `Skill`.
#[derive(Clone, Default)]
pub(crate) struct Levels(pub(super) BTreeSet<u8>);

impl ContestSettings {
    /// These settings, with those `under` them wherever these say nothing.
    pub(super) fn over(self, under: ContestSettings) -> ContestSettings {
        ContestSettings {
            references: self.references.or(under.references),
            build_time: self.build_time.or(under.build_time),
            watch: self.watch.or(under.watch),
        }
    }
}

impl Asked {
    /// These settings, with those `under` them wherever these say nothing.
    pub(super) fn over(self, under: Asked) -> Asked {
        let engine = if self.engine.is_empty() { under.engine } else { self.engine };
        Asked { shared: self.shared.over(under.shared), own: self.own.over(under.own), engine }
    }

    /// With its paths taken from this folder, so that they hold wherever the next run starts.
    pub(super) fn with_paths_from(mut self, folder: &Path) -> Asked {
        take_paths_from(&mut self.shared, folder);
        self
    }
}

impl ContestFile {
    /// Reads the `contest.toml` in a contest's folder. With no such file, the settings are empty.
    pub(super) fn read(folder: &Path) -> anyhow::Result<ContestFile> {
        let path = folder.join(FILE);
        let mut file = ContestFile::default();
        if path.exists() {
            let parsed = read_toml(&path).and_then(ContestFile::parse);
            file = parsed
                .with_context(|| format!("cannot read the settings in {}", path.display()))?;
        }
        file.config.folder = folder.to_owned();
        take_paths_from(&mut file.config.shared, folder);
        Ok(file)
    }

    /// Sorts the file's keys into the languages, the contest's own settings and those of a match.
    fn parse(mut table: toml::Table) -> anyhow::Result<ContestFile> {
        let languages = match table.remove(LANGUAGES) {
            Some(rows) => rows.try_into().with_context(|| format!("in [{LANGUAGES}]"))?,
            None => LanguageTable::default(),
        };
        let mut own_keys = keys_of::<ContestSettings>();
        own_keys.push(LANGUAGES.to_owned());
        let config = Config::from_toml(table.clone(), &own_keys)?;
        Ok(ContestFile { config, own: Keys::from_toml(table).read()?, languages })
    }

    /// Its settings, without its engines and its stages.
    pub(super) fn asked(&self) -> Asked {
        Asked { shared: self.config.shared.clone(), own: self.own.clone(), engine: Vec::new() }
    }
}

/// Makes the paths in the settings start from `folder`. The built-in openings are no path.
fn take_paths_from(settings: &mut SharedSettings, folder: &Path) {
    if let Some(out) = &mut settings.schedule.out {
        *out = folder.join(&out);
    }
    if let Some(openings) = &mut settings.game.openings
        && (openings != Path::new(BUILT_IN) || folder.join(&openings).exists())
    {
        *openings = folder.join(&openings);
    }
}

impl FromStr for Levels {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Levels, &'static str> {
        let words = text.split([',', ' ']).filter(|word| !word.is_empty());
        let level = |word: &str| word.parse().ok().filter(|&level| u64::from(level) <= FULL_SKILL);
        let levels: Option<_> = words.map(level).collect();
        levels.map(Levels).ok_or("expected levels from 0 to 20, such as 0,5,10")
    }
}

impl fmt::Display for Levels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(u8::to_string)).join(","))
    }
}
