//! A match's settings, from a caller or from a TOML file, and the plan that they come to.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, ensure};
use serde::Deserialize;

use super::entrants::{EngineSettings, check_range, entrants};
use crate::io::{Shard, as_text, fingerprint, read_text};
use crate::openings::{Opening, read_openings};
use crate::records::{MAX_MILLIS, Model, Plan, Sprt};
use crate::rules::{Leftovers, MAX_BEANS, Rules, Start};
use crate::stats::Anchor;

const DEFAULT_GAMES: u64 = 100;
/// A test should end by its verdict, and not by running out of games.
const DEFAULT_GAMES_OF_A_TEST: u64 = 1_000_000;
/// In all pairings together.
const MAX_GAMES: u64 = 100_000_000;
const DEFAULT_HANDSHAKE: u64 = 10_000;
/// The largest settings file, in MiB.
const MAX_FILE: u64 = 1;

/// The settings of a match as they were given. Each is a key at the top of the TOML file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Config {
    pub(crate) out: Option<PathBuf>,
    pub(crate) games: Option<u64>,
    pub(crate) gauntlet: bool,
    pub(crate) concurrency: Option<u64>,
    #[serde(deserialize_with = "as_text::some")]
    pub(crate) start: Option<Start>,
    /// Only the file's keys, these three, from which `read` makes `rules`.
    #[serde(with = "as_text")]
    leftovers: Leftovers,
    passing: bool,
    no_first_turn_claims: bool,
    pub(crate) openings: Option<PathBuf>,
    pub(crate) in_order: bool,
    pub(crate) seed: Option<u64>,
    pub(crate) adjudicate: Option<u8>,
    #[serde(deserialize_with = "as_text::some")]
    pub(crate) shard: Option<Shard>,
    pub(crate) handshake: Option<u64>,
    pub(crate) sprt: Option<[f64; 2]>,
    pub(crate) alpha: Option<f64>,
    pub(crate) beta: Option<f64>,
    pub(crate) sprt_model: Option<Model>,
    #[serde(deserialize_with = "as_text::some")]
    pub(crate) anchor: Option<Anchor>,
    pub(crate) fail_on_forfeit: bool,
    pub(crate) engine: Vec<EngineSettings>,
    #[serde(skip)]
    pub(crate) rules: Rules,
    /// The settings for every engine: the caller's, and then the file's.
    #[serde(skip)]
    pub(crate) shared: [EngineSettings; 2],
    /// The folder may hold the same match with fewer games.
    #[serde(skip)]
    pub(crate) extend: bool,
}

/// The settings, checked and with their defaults.
pub(super) struct Setup {
    pub(super) plan: Plan,
    pub(super) openings: Vec<Opening>,
    pub(super) concurrency: usize,
    pub(super) handshake: Duration,
}

impl Config {
    /// The settings in a TOML file.
    pub(crate) fn read(path: &Path) -> anyhow::Result<Config> {
        let (file, shared) = read_file(path)?;
        let rules = Rules::default()
            .with_leftovers(file.leftovers)
            .with_passing(file.passing)
            .with_first_turn_claims(!file.no_first_turn_claims);
        Ok(Config { rules, shared: [EngineSettings::default(), shared], ..file })
    }

    pub(super) fn check(&self) -> anyhow::Result<Setup> {
        let sprt = Sprt::choose(self.sprt, [self.alpha, self.beta], self.sprt_model, None)?;
        let start = self.start.unwrap_or_default();
        let openings = self
            .openings
            .as_ref()
            .map(|path| read_openings(path, self.rules, start))
            .transpose()?;
        let default_games = if sprt.is_some() { DEFAULT_GAMES_OF_A_TEST } else { DEFAULT_GAMES };
        let plan = Plan {
            engines: entrants(&self.engine, &self.shared)?,
            games: self.games.unwrap_or(default_games),
            gauntlet: self.gauntlet,
            start,
            rules: self.rules,
            openings: (openings.as_ref())
                .map(|all| fingerprint(all.iter().map(|opening| opening.position.to_string()))),
            in_order: self.in_order,
            seed: self.seed.unwrap_or(1),
            sprt,
            adjudicate: self.adjudicate,
        };
        check_range("concurrency", self.concurrency, 1..=1024)?;
        check_range("handshake", self.handshake, 1..=MAX_MILLIS)?;
        check_plan(&plan)?;
        if let Some(anchor) = &self.anchor {
            anchor.check(&Vec::from_iter(plan.engines.iter().map(|engine| engine.name.clone())))?;
        }
        Ok(Setup {
            plan,
            openings: openings.unwrap_or_default(),
            concurrency: self.concurrency.unwrap_or(1) as usize,
            handshake: Duration::from_millis(self.handshake.unwrap_or(DEFAULT_HANDSHAKE)),
        })
    }
}

fn check_plan(plan: &Plan) -> anyhow::Result<()> {
    check_range("games", Some(plan.games), 1..=MAX_GAMES / plan.pairings().len() as u64)?;
    check_range("adjudicate", plan.adjudicate.map(u64::from), 1..=MAX_BEANS.into())?;
    let count = plan.engines.len();
    ensure!(
        plan.sprt.is_none() || count == 2,
        "--sprt compares two engines, but there are {count}"
    );
    plan.engines.iter().try_for_each(|engine| Ok(engine.command.check()?))
}

/// The file's settings for the match, and those for every engine. Both stand at its top.
fn read_file(path: &Path) -> anyhow::Result<(Config, EngineSettings)> {
    const SHARED: &str =
        "clock movetime depth nodes margin timeout threads hash options show-pick simple";
    let text = read_text(path, MAX_FILE)?.join("\n");
    let split = || -> Result<_, toml::de::Error> {
        let (shared, rest): (toml::Table, toml::Table) = text
            .parse::<toml::Table>()?
            .into_iter()
            .partition(|(key, _)| SHARED.split(' ').any(|it| it == key));
        Ok((rest.try_into()?, shared.try_into()?))
    };
    split().map_err(|error| {
        let mut cause = error.to_string().trim().to_owned();
        if cause.contains("`out`, `games`") {
            // The parser's list of the keys that it knows lacks those that were set aside.
            cause = cause.replace("`out`", &format!("`{}`, `out`", SHARED.replace(' ', "`, `")));
        }
        anyhow!("cannot read the settings in {}: {cause}", path.display())
    })
}
