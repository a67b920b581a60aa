//! What a caller or a settings file asks for, and the entries and settings that it comes to.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::engine_spec::EngineSpec;
use super::entry::Entry;
use super::keys::{Keys, keys_of};
use super::match_settings::MatchSettings;
use super::names::name_all;
use super::plan::Plan;
use super::schedule_settings::StageSettings;
use super::shared::SharedSettings;
use super::value::{Switch, Within, Written};
use crate::io::{excerpt, read_text};
use crate::referee::formats::Stage;

/// The largest settings file, in MiB.
const MAX_FILE: u64 = 1;
const MAX_STAGES: usize = 16;
const STAGE_KEYS: [&str; 5] = ["format", "games", "rounds", "tiebreak-pairs", "best"];
/// The games of a meeting if none are asked for, without and with a sequential test.
const GAMES: u64 = 100;
const GAMES_OF_A_TEST: u64 = 1_000_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Config {
    pub(crate) shared: SharedSettings,
    /// Each engine's own settings override the shared ones.
    pub(crate) engines: Vec<EngineSpec>,
    /// The same for each stage.
    pub(crate) stages: Vec<StageSettings>,
    /// The folder from which the engines' paths are taken, if not ours.
    pub(crate) folder: PathBuf,
    /// The manager will end it, so its games need no limit.
    pub(crate) is_open_ended: bool,
}

pub(crate) fn read_toml(path: &Path) -> anyhow::Result<toml::Table> {
    let table: toml::Table = read_text(path, MAX_FILE)?.join("\n").parse()?;
    // Bytes that are not UTF-8 were read as U+FFFD. In a comment they do no harm.
    if let Some(line) = table.to_string().lines().find(|line| line.contains('\u{fffd}')) {
        bail!("expected UTF-8, found other bytes in {}; save it as UTF-8", excerpt(line));
    }
    Ok(table)
}

impl Config {
    /// The settings in a TOML file.
    pub(crate) fn read(path: &Path) -> anyhow::Result<Config> {
        let config = read_toml(path).and_then(|table| Config::from_toml(table, &[]));
        config.with_context(|| format!("cannot read the settings in {}", path.display()))
    }

    /// Reads the settings in a file's table. An unknown key is an error, unless it is among the
    /// `other_keys`, which are the caller's to read.
    pub(crate) fn from_toml(
        mut table: toml::Table,
        other_keys: &[String],
    ) -> anyhow::Result<Config> {
        let mut config = Config::default();
        for (number, keys) in (1..).zip(take_sections(&mut table, "engine")?) {
            let engine =
                EngineSpec::from_keys(&keys).with_context(|| format!("engine {number}"))?;
            config.engines.push(engine);
        }
        for (number, keys) in (1..).zip(take_sections(&mut table, "stage")?) {
            let stage = read_stage(&keys).with_context(|| format!("stage {number}"))?;
            config.stages.push(stage);
        }
        let keys = Keys::from_toml(table);
        keys.check(&[&keys_of::<SharedSettings>(), other_keys].concat())?;
        config.shared = keys.read()?;
        Ok(config)
    }

    /// These settings, with those `under` them wherever these say nothing. Any engine here replaces
    /// all the engines there.
    pub(crate) fn over(self, under: Config) -> Config {
        let engines = if self.engines.is_empty() { under.engines } else { self.engines };
        Config { shared: self.shared.over(under.shared), engines, ..under }
    }

    /// The engines, each with a name of its own and a program that is there.
    pub(crate) fn entries(&self) -> anyhow::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for (number, engine) in (1..).zip(&self.engines) {
            let entry = engine.to_entry(&self.shared.engine);
            let mut entry = entry.with_context(|| format!("engine {number}"))?;
            entry.base.clone_from(&self.folder);
            entry.launch().check()?;
            entries.push(entry);
        }
        name_all(&mut entries)?;
        Ok(entries)
    }

    /// The settings of a match, checked as a whole.
    pub(crate) fn settings(&self) -> anyhow::Result<MatchSettings> {
        let entries = self.entries()?;
        self.settings_for_any_field()?.with_field(entries)
    }

    /// The settings of a match with no engines yet, checked as far as they can be without.
    pub(crate) fn settings_for_any_field(&self) -> anyhow::Result<MatchSettings> {
        MatchSettings::new(self.plan()?, &self.shared)
    }

    /// The plan that the settings come to, as yet without engines or openings.
    fn plan(&self) -> anyhow::Result<Plan> {
        let SharedSettings { schedule, scoring, game, .. } = &self.shared;
        let sprt = scoring.sequential_test(None)?;
        let default_games = if sprt.is_some() {
            Some(GAMES_OF_A_TEST)
        } else if schedule.budget.is_some() || self.is_open_ended {
            None
        } else {
            Some(GAMES)
        };
        let whole = schedule.to_stage(default_games)?;
        let stages = self.stages(whole.games)?;
        let formats = stages.iter().map(|stage| stage.format).chain([whole.format]);
        schedule.check_heeded_by(&Vec::from_iter(formats))?;
        if whole.schedule().carries_results() {
            let is_first = true;
            whole.check_for_rounds(is_first)?;
        }
        let fresh_openings = Switch::is_on(game.fresh_openings);
        let fresh_races = Switch::is_on(game.fresh_races);
        ensure!(fresh_openings || !fresh_races, "--fresh-races needs --fresh-openings");
        Ok(Plan {
            engines: Vec::new(),
            format: whole.format,
            games: whole.games,
            heads: whole.heads,
            rounds: whole.rounds,
            tiebreak_pairs: whole.tiebreak_pairs,
            stages,
            start: game.start.map(Written::get).unwrap_or_default(),
            rules: game.rules.rules(),
            openings: None,
            fresh_openings,
            fresh_races,
            in_order: Switch::is_on(game.in_order),
            seed: game.seed.map_or(1, Within::get),
            sprt,
            adjudicate: game.adjudicate.map(|beans| beans.get() as u8),
        })
    }

    /// Each `[[stage]]`, with its own settings over the shared ones. `games` is for a stage that
    /// sets no number of games.
    fn stages(&self, games: Option<u64>) -> anyhow::Result<Vec<Stage>> {
        ensure!(
            self.stages.is_empty() || self.shared.schedule.chosen_format()?.is_none(),
            "each [[stage]] has its own format, so give no other"
        );
        ensure!(self.stages.len() <= MAX_STAGES, "expected at most {MAX_STAGES} stages");
        let mut stages = Vec::new();
        for (number, own) in (1..).zip(&self.stages) {
            let schedule = own.schedule.clone().over(self.shared.schedule.clone());
            let stage = Stage { best: own.best.map(Within::get), ..schedule.to_stage(games)? };
            let which_stage = || format!("stage {number}");
            let is_first = number == 1;
            own.schedule.check_heeded_by(&[stage.format]).with_context(which_stage)?;
            stage.check_for_rounds(is_first).with_context(which_stage)?;
            stages.push(stage);
        }
        Ok(stages)
    }
}

fn read_stage(keys: &Keys) -> anyhow::Result<StageSettings> {
    keys.check(&STAGE_KEYS.map(String::from))?;
    keys.read()
}

/// Takes each `[[NAME]]` out of a file's table.
fn take_sections(table: &mut toml::Table, name: &str) -> anyhow::Result<Vec<Keys>> {
    let Some(sections) = table.remove(name) else { return Ok(Vec::new()) };
    let sections: Vec<toml::Table> =
        sections.try_into().with_context(|| format!("expected [[{name}]] before each {name}"))?;
    Ok(sections.into_iter().map(Keys::from_toml).collect())
}
