//! A match's settings, from a caller or from a TOML file, and the plan that they come to.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use serde::Deserialize;

use super::entrants::{check_range, entrants};
use super::other_runners::our_form;
use super::settings::{EngineSettings, SHARED_KEYS};
use crate::io::{Shard, as_text, read_text};
use crate::openings::Openings;
use crate::process::{Cores, usable_cores};
use crate::records::{Leeway, MAX_MILLIS, Model, Plan, Sprt};
use crate::rules::{Leftovers, MAX_BEANS, Rules, Start};
use crate::stats::Anchor;

const DEFAULT_GAMES: u64 = 100;
/// A test should end by its verdict, and not by running out of games.
const DEFAULT_GAMES_OF_A_TEST: u64 = 1_000_000;
/// In all pairings together.
const MAX_GAMES: u64 = 100_000_000;
pub(crate) const DEFAULT_HANDSHAKE: u64 = 10_000;
/// In MiB.
const DEFAULT_LOG_LIMIT: u64 = 1024;
/// In characters.
const MAX_TITLE: usize = 200;
/// The largest settings file, in MiB.
const MAX_FILE: u64 = 1;

/// The settings of a match as they were given. Each is a key at the top of the TOML file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Config {
    pub(crate) out: Option<PathBuf>,
    pub(crate) title: Option<String>,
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
    /// A list of cores, or `all`.
    pub(crate) affinity: Option<String>,
    pub(crate) log: bool,
    pub(crate) log_limit: Option<u64>,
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
    #[serde(skip)]
    pub(crate) leeway: Leeway,
}

/// The settings, checked and with their defaults.
pub(super) struct Setup {
    pub(super) plan: Plan,
    pub(super) openings: Option<Openings>,
    /// The cores, if any, of each game that is played at once.
    pub(super) slots: Vec<Option<Cores>>,
    /// In MiB, if games are logged.
    pub(super) log_limit: Option<u64>,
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
        let read = |path: &PathBuf| match our_form(&path.to_string_lossy()) {
            Some(tip) if !path.exists() => bail!("there is no file {}; {tip}", path.display()),
            _ => Openings::read(path, self.rules, start),
        };
        let openings = self.openings.as_ref().map(read).transpose()?;
        let default_games = if sprt.is_some() { DEFAULT_GAMES_OF_A_TEST } else { DEFAULT_GAMES };
        let mut plan = Plan {
            engines: entrants(&self.engine, &self.shared)?,
            games: self.games.unwrap_or(default_games),
            gauntlet: self.gauntlet,
            start,
            rules: self.rules,
            openings: openings.as_ref().map(Openings::fingerprint),
            in_order: self.in_order,
            seed: self.seed.unwrap_or(1),
            sprt,
            adjudicate: self.adjudicate,
            event: Default::default(),
        };
        plan.event.title = self.title.as_deref().map(check_title).transpose()?;
        check_range("log-limit", self.log_limit, 1..=1 << 30)?;
        ensure!(self.log || self.log_limit.is_none(), "--log-limit needs --log");
        check_range("concurrency", self.concurrency, 1..=1024)?;
        check_range("handshake", self.handshake, 1..=MAX_MILLIS)?;
        check_plan(&plan)?;
        if let Some(anchor) = &self.anchor {
            anchor.check(&Vec::from_iter(plan.engines.iter().map(|engine| engine.name.clone())))?;
        }
        Ok(Setup {
            slots: self.slots(&plan)?,
            plan,
            openings,
            log_limit: self.log.then(|| self.log_limit.unwrap_or(DEFAULT_LOG_LIMIT)),
            handshake: Duration::from_millis(self.handshake.unwrap_or(DEFAULT_HANDSHAKE)),
        })
    }

    /// Shares the cores out evenly, so that no game is on a faster machine than another.
    fn slots(&self, plan: &Plan) -> anyhow::Result<Vec<Option<Cores>>> {
        let usable = || usable_cores().context("engines can be pinned to cores only on Linux");
        let shared = match self.affinity.as_deref() {
            None => None,
            Some("all") => Some(usable()?),
            Some(list) => Some(list.parse().map_err(|why| anyhow!("--affinity: {why}"))?),
        };
        for Cores(cores) in plan.engines.iter().flat_map(|it| &it.local.cores).chain(&shared) {
            let Cores(usable) = usable()?;
            if let Some(core) = cores.iter().find(|core| !usable.contains(core)) {
                bail!("expected one of the cores {usable:?}, found {core}");
            }
        }
        let games = self.concurrency.unwrap_or(1) as usize;
        let Some(Cores(cores)) = shared else { return Ok(vec![None; games]) };
        let count = cores.len();
        ensure!(
            count >= games,
            "--affinity has {count} cores for {games} games; lower --concurrency"
        );
        Ok(cores.chunks(count / games).take(games).map(|it| Some(Cores(it.to_vec()))).collect())
    }
}

fn check_title(title: &str) -> anyhow::Result<String> {
    let title = title.trim();
    ensure!(
        (1..=MAX_TITLE).contains(&title.chars().count()) && !title.contains(char::is_control),
        "expected a title on one line, of 1 to {MAX_TITLE} characters"
    );
    Ok(title.to_owned())
}

fn check_plan(plan: &Plan) -> anyhow::Result<()> {
    check_range("games", Some(plan.games), 1..=MAX_GAMES / plan.pairings().len() as u64)?;
    check_range("adjudicate", plan.adjudicate.map(u64::from), 1..=MAX_BEANS.into())?;
    let count = plan.engines.len();
    ensure!(
        plan.sprt.is_none() || count == 2,
        "--sprt compares two engines, but there are {count}"
    );
    plan.engines.iter().try_for_each(|engine| Ok(engine.launch().check()?))
}

/// The file's settings for the match, and those for every engine. Both stand at its top.
fn read_file(path: &Path) -> anyhow::Result<(Config, EngineSettings)> {
    let lines = read_text(path, MAX_FILE)?;
    let text = lines.join("\n");
    // Bytes that are not UTF-8 were read as U+FFFD. In a comment they do no harm.
    if let Some(place) = lines.iter().position(|line| line.contains('\u{fffd}'))
        && text.parse::<toml::Table>().map_or(true, |it| it.to_string().contains('\u{fffd}'))
    {
        let (name, line) = (path.display(), place + 1);
        bail!("{name}:{line}: expected UTF-8, found other bytes; save the file as UTF-8");
    }
    let split = || -> Result<_, toml::de::Error> {
        let (shared, rest): (toml::Table, toml::Table) = text
            .parse::<toml::Table>()?
            .into_iter()
            .partition(|(key, _)| SHARED_KEYS.split(' ').any(|it| it == key));
        Ok((rest.try_into()?, shared.try_into()?))
    };
    split().map_err(|error| {
        let mut cause = error.to_string().trim().to_owned();
        if cause.contains("`out`, `title`") {
            // The parser's list of the keys that it knows lacks those that were set aside.
            cause =
                cause.replace("`out`", &format!("`{}`, `out`", SHARED_KEYS.replace(' ', "`, `")));
        }
        anyhow!("cannot read the settings in {}: {cause}", path.display())
    })
}
