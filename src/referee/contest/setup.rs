//! A contest's settings in full: the flags, those of earlier runs, the file, and then defaults that
//! suit strangers' programs.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, bail};

use super::entries::{BUILDS, ENTRIES, Terms};
use super::remembered::Remembered;
use super::roles::{is_entrant, reference};
use super::settings::{Asked, ContestFile};
use crate::game::Start;
use crate::io::{check_fits, random_seed};
use crate::referee::formats::Format;
use crate::referee::process::{CommandLine, Sandbox, usable_cores};
use crate::referee::records::{Manifest, has_games};
use crate::referee::settings::{
    Affinity, Config, EngineSettings, EngineSpec, Entry, MatchSettings, Plan, Role, Scoring,
    SharedSettings, Switch, Within, Written,
};

/// In MiB: for a bot, and for a build.
const MEMORY: u64 = 512;
const BUILD_MEMORY: u64 = 2048;
const BUILD_SECONDS: u64 = 120;
const GAMES: u64 = 4;
const CLOCK: &str = "10+0.1";

pub(crate) struct Setup {
    /// With no engines yet.
    pub(super) settings: MatchSettings,
    /// Any engines in the settings, and then the references.
    pub(super) own_engines: Vec<Entry>,
    pub(super) references: Vec<u8>,
    pub(crate) terms: Terms,
    /// The folder of the games.
    out: PathBuf,
    remembered: Remembered,
    pub(crate) is_watched: bool,
}

impl Setup {
    pub(crate) fn new(folder: &Path, flags: Asked, is_trusted: bool) -> anyhow::Result<Setup> {
        let folder = std::path::absolute(folder)
            .with_context(|| format!("cannot open {}", folder.display()))?;
        let file = ContestFile::read(&folder)?;
        let mut flags = flags.with_paths_from(&std::env::current_dir()?);
        let out = flags.shared.schedule.out.clone().or(file.config.shared.schedule.out.clone());
        let out = out.unwrap_or(folder.clone());
        // A contest may have waited for the manager before its first game.
        let has_begun = has_games(&out) || Remembered::exists(&out);
        let begun = if has_begun { Manifest::read(&out)? } else { None };
        let mut is_budgeted = true;
        if let Some(begun) = &begun {
            let earlier = Remembered::flags(&out, begun, &file.asked(), &folder)?;
            is_budgeted = earlier.shared.schedule.budget.is_some();
            flags = flags.over(earlier);
        }
        let mut to_remember = flags.clone();
        // A budget that comes later limits only the run that it is given to.
        to_remember.shared.schedule.budget.take_if(|_| !is_budgeted);
        let remembered = Remembered::new(&to_remember, &file.asked(), &folder);

        let plan = begun.as_ref().map(|begun| &begun.plan);
        let was_trusted = |plan: &Plan| plan.engines.iter().any(|it| is_entrant(it) && !it.sandbox);
        let is_trusted = is_trusted || plan.is_some_and(was_trusted);
        if !is_trusted {
            check_sandbox(&folder)?;
        }
        let own = flags.own.clone().over(file.own.clone());
        let mut config = config_of(&flags)?.over(file.config.clone());
        let is_watched = own.watch.map_or_else(|| has_no_end(plan, &config), |watch| watch.0);
        config.shared.schedule.out = Some(out.clone());
        add_defaults(&mut config, plan, is_watched)?;

        let references = Vec::from_iter(own.references.map(Written::get).unwrap_or_default().0);
        let mut own_engines = config.entries()?;
        for &level in &references {
            own_engines.push(reference(level, &config.shared.engine)?);
        }
        if let Some(begun) = &begun
            && !Remembered::exists(&out)
        {
            check_repeats_unknown_flags(begun, &config)?;
        }
        let settings = config.settings_for_any_field()?;
        let template = config.shared.engine.for_any_engine()?;
        let terms = Terms {
            folder,
            languages: file.languages.clone(),
            build_time: Duration::from_secs(own.build_time.map_or(BUILD_SECONDS, Within::get)),
            build_memory: usable_cores().map(|_| BUILD_MEMORY),
            slots: settings.slots_for(u64::MAX)?,
            rules: settings.plan.rules,
            has_race: settings.plan.start == Start::Simultaneous && settings.openings.is_none(),
            reserved_names: own_engines.iter().map(|engine| engine.name.clone()).collect(),
            template: Entry { role: Role::Entrant, sandbox: !is_trusted, ..template },
        };
        Ok(Setup { settings, own_engines, references, terms, out, remembered, is_watched })
    }

    /// The contest's folder.
    pub(crate) fn folder(&self) -> &Path {
        &self.terms.folder
    }

    /// The folder of the games.
    pub(crate) fn out(&self) -> &Path {
        &self.out
    }

    pub(crate) fn scoring(&self) -> &Scoring {
        &self.settings.scoring
    }

    /// What a contest on Linux asks of an entry, and these terms do not.
    pub(crate) fn untried(&self) -> Vec<String> {
        let mut untried = Vec::new();
        if !self.terms.template.sandbox {
            untried.push("the sandbox, with no network and no files but the entry's".to_owned());
        }
        if !cfg!(target_os = "linux") {
            untried.push(format!("the memory limit, which is {MEMORY} MiB by default"));
            untried.push("being frozen while the opponent thinks".to_owned());
            untried.push("Linux's compilers, and its file names, in which case matters".to_owned());
        }
        untried
    }

    /// Stores the flags. Call it once they are known to fit the games that were played.
    pub(crate) fn remember(&self) -> std::io::Result<()> {
        self.remembered.write(&self.out)
    }
}

/// `match.json` does not say how these two were given, and going on without them would lose games.
fn check_repeats_unknown_flags(begun: &Manifest, config: &Config) -> anyhow::Result<()> {
    let is_own = |it: &&Entry| !is_entrant(it) && !begun.contest.references.contains(&it.name);
    if let Some(engine) =
        begun.plan.engines.iter().find(is_own).filter(|_| config.engines.is_empty())
    {
        bail!("the contest began with an --engine for {}; give that flag once more", engine.name);
    }
    if begun.plan.openings.is_some() && config.shared.game.openings.is_none() {
        bail!("the contest began with --openings; give that flag once more");
    }
    Ok(())
}

fn config_of(flags: &Asked) -> anyhow::Result<Config> {
    let mut config = Config { shared: flags.shared.clone(), ..Config::default() };
    for (number, words) in (1..).zip(&flags.engine) {
        config
            .engines
            .push(EngineSpec::from_words(words).with_context(|| format!("engine {number}"))?);
    }
    Ok(config)
}

/// Whether it began as a ladder that only the manager ends, which must then go on being watched.
fn has_no_end(begun: Option<&Plan>, config: &Config) -> bool {
    let is_endless = |plan: &Plan| plan.format == Format::FOR_WATCHING && plan.games.is_none();
    begun.is_some_and(is_endless) && config.shared.schedule.budget.is_none()
}

fn check_sandbox(folder: &Path) -> anyhow::Result<()> {
    let trust = "Or pass --trust, to let every entry run as you, with all your files";
    Sandbox::check().map_err(|error| anyhow!("{error}.\n{trust}."))?;
    let secrets = [ENTRIES, BUILDS].map(|it| folder.join(it));
    if let Some((_, shown)) = Sandbox::exposed(&CommandLine::default(), &secrets) {
        bail!("every entry can read {}; move the contest out of there", shown.display());
    }
    Ok(())
}

/// What was left to chance or to a default stays as it is in the plan that was `begun`.
fn add_defaults(config: &mut Config, begun: Option<&Plan>, is_watched: bool) -> anyhow::Result<()> {
    let given = &config.shared;
    let mut defaults = SharedSettings { engine: engine_defaults()?, ..SharedSettings::default() };
    let mut format = given.schedule.chosen_format()?;
    if format.is_none() && config.stages.is_empty() {
        format =
            begun.map(|plan| plan.format).or(Some(Format::FOR_WATCHING).filter(|_| is_watched));
        defaults.schedule.format = format;
    }
    config.is_open_ended = is_watched && format == Some(Format::FOR_WATCHING);
    if !config.is_open_ended && given.schedule.budget.is_none() {
        let games = begun.and_then(|plan| plan.games).unwrap_or(GAMES);
        defaults.schedule.games = Within::new(games).ok();
    }

    let game = &mut defaults.game;
    game.seed = Within::new(begun.map_or_else(random_seed, |plan| plan.seed)).ok();
    game.fresh_openings = Some(Switch(given.game.openings.is_none()));
    let is_fresh = Switch::is_on(given.game.fresh_openings.or(game.fresh_openings));
    game.fresh_races = Some(Switch(is_fresh && begun.is_none_or(|plan| plan.fresh_races)));
    game.concurrency = Within::new(concurrency()?).ok();
    game.affinity = usable_cores().map(|_| Written(Affinity::All));
    config.shared = given.clone().over(defaults);
    Ok(())
}

fn engine_defaults() -> anyhow::Result<EngineSettings> {
    let mut defaults = EngineSettings { restart: Some(Switch(true)), ..EngineSettings::default() };
    defaults.limit.clock = Some(CLOCK.parse().map_err(anyhow::Error::msg)?);
    if usable_cores().is_some() {
        defaults.memory = Within::new(MEMORY).ok();
        defaults.freeze = Some(Switch(true));
    }
    Ok(defaults)
}

/// A game for each core, but for one that a larger machine keeps for itself, as far as memory goes.
fn concurrency() -> anyhow::Result<u64> {
    let cores = std::thread::available_parallelism()?.get() as u64;
    let most = if cores > 2 { cores - 1 } else { cores };
    Ok((1..=most).rev().find(|games| check_fits((games * 2 * MEMORY) << 20).is_ok()).unwrap_or(1))
}
