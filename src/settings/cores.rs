//! Which cores the games get.

use anyhow::{Context, anyhow, bail, ensure};

use super::entry::Entry;
use crate::process::{Cores, usable_cores};
use crate::protocol::option_key;

/// The cores, if any, of each of `games` at once. They are shared evenly, so that no game is on a
/// faster machine than another.
pub(super) fn share_cores(
    engines: &[Entry],
    games: usize,
    affinity: Option<&str>,
) -> anyhow::Result<Vec<Option<Cores>>> {
    let usable = || usable_cores().context("engines can be pinned to cores only on Linux");
    let shared = match affinity {
        None => None,
        Some("all") => Some(usable()?),
        Some(list) => Some(list.parse().map_err(|why| anyhow!("--affinity: {why}"))?),
    };
    for Cores(cores) in engines.iter().flat_map(|engine| &engine.cores).chain(&shared) {
        let Cores(usable) = usable()?;
        if let Some(core) = cores.iter().find(|core| !usable.contains(core)) {
            bail!("expected one of the cores {usable:?}, found {core}");
        }
    }
    if engines.iter().any(|engine| engine.limit.is_timed()) {
        engines.iter().try_for_each(|engine| check_load(engine, games, shared.as_ref()))?;
    }
    let Some(Cores(cores)) = shared else { return Ok(vec![None; games]) };
    let count = cores.len();
    ensure!(count >= games, "--affinity has {count} cores for {games} games; lower --concurrency");
    Ok(cores.chunks(count / games).take(games).map(|it| Some(Cores(it.to_vec()))).collect())
}

/// A clock runs while its engine waits for a core.
fn check_load(engine: &Entry, games: usize, shared: Option<&Cores>) -> anyhow::Result<()> {
    let machine = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
    let cores = engine.cores.as_ref().or(shared).map_or(machine, |it| it.0.len().min(machine));
    let threads = engine.options.iter().find(|(name, _)| option_key(name) == "threads");
    let threads = threads.and_then(|(_, value)| value.trim().parse().ok()).unwrap_or(1);
    let needed = games.saturating_mul(threads);
    ensure!(
        needed <= cores,
        "{} needs {needed} cores and has {cores}, so it could lose on time by no fault of its own; \
         lower --concurrency ({games}) or its threads ({threads}), or limit by --nodes",
        engine.name
    );
    Ok(())
}
