//! The settings that a contest has unless it is told otherwise. They suit strangers' programs.

use crate::io::{check_fits, random_seed};
use crate::referee::formats::Format;
use crate::referee::process::usable_cores;
use crate::referee::settings::{
    Affinity, Config, EngineSettings, GameSettings, Plan, SharedSettings, Switch, Within, Written,
};

/// In MiB, for each bot.
pub(crate) const DEFAULT_MEMORY: u64 = 512;
pub(crate) const DEFAULT_GAMES: u64 = 4;
pub(crate) const DEFAULT_CLOCK: &str = "10+0.1";
pub(super) const DEFAULT_BUILD_SECONDS: u64 = 120;

/// Fills in what `config` does not say. What was left to chance or to a default stays as it is in
/// the plan that was `begun`.
pub(super) fn add_defaults(
    config: &mut Config,
    begun: Option<&Plan>,
    is_watched: bool,
) -> anyhow::Result<()> {
    let given = &config.shared;
    let mut defaults = SharedSettings { engine: engine_defaults()?, ..SharedSettings::default() };
    let mut format = given.schedule.chosen_format()?;
    if format.is_none() && config.stages.is_empty() {
        format = match begun {
            Some(plan) => Some(plan.format),
            None if is_watched => Some(Format::FOR_WATCHING),
            None => None,
        };
        defaults.schedule.format = format;
    }
    config.is_open_ended = is_watched && format == Some(Format::FOR_WATCHING);
    if !config.is_open_ended && given.schedule.budget.is_none() {
        let games = begun.and_then(|plan| plan.games).unwrap_or(DEFAULT_GAMES);
        defaults.schedule.games = Within::new(games).ok();
    }
    defaults.game = game_defaults(&given.game, begun)?;
    config.shared = given.clone().over(defaults);
    Ok(())
}

/// The defaults for the games: new secret openings unless a file of them is `given`, and as many
/// games at once as fit the machine. A contest that has `begun` keeps its seed.
fn game_defaults(given: &GameSettings, begun: Option<&Plan>) -> anyhow::Result<GameSettings> {
    let mut defaults = GameSettings::default();
    let seed = begun.map_or_else(random_seed, |plan| plan.seed);
    defaults.seed = Within::new(seed).ok();
    defaults.fresh_openings = Some(Switch(given.openings.is_none()));
    let has_fresh_openings = Switch::is_on(given.fresh_openings.or(defaults.fresh_openings));
    let allows_fresh_races = begun.is_none_or(|plan| plan.fresh_races);
    defaults.fresh_races = Some(Switch(has_fresh_openings && allows_fresh_races));
    defaults.concurrency = Within::new(concurrency()?).ok();
    if usable_cores().is_some() {
        defaults.affinity = Some(Written(Affinity::All));
    }
    Ok(defaults)
}

/// A new process for each game and the default clock. Where the system allows it, an engine also
/// has a memory limit, and is frozen while its opponent thinks.
fn engine_defaults() -> anyhow::Result<EngineSettings> {
    let mut defaults = EngineSettings { restart: Some(Switch(true)), ..EngineSettings::default() };
    defaults.limit.clock = Some(DEFAULT_CLOCK.parse().map_err(anyhow::Error::msg)?);
    if usable_cores().is_some() {
        defaults.memory = Within::new(DEFAULT_MEMORY).ok();
        defaults.freeze = Some(Switch(true));
    }
    Ok(defaults)
}

/// How many games to play at once: one for each core, leaving a core free on a machine with more
/// than two, and fewer if their bots would not fit in memory.
fn concurrency() -> anyhow::Result<u64> {
    let cores = std::thread::available_parallelism()?.get() as u64;
    let mut games = if cores > 2 { cores - 1 } else { cores };
    let bytes_for_two_bots = (2 * DEFAULT_MEMORY) << 20;
    while games > 1 && check_fits(games * bytes_for_two_bots).is_err() {
        games -= 1;
    }
    Ok(games)
}
