//! Which cores the games get.

use anyhow::{Context, anyhow, bail, ensure};

use super::entry::Entry;
use crate::process::{Cores, usable_cores};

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
    let Some(Cores(cores)) = shared else { return Ok(vec![None; games]) };
    let count = cores.len();
    ensure!(count >= games, "--affinity has {count} cores for {games} games; lower --concurrency");
    Ok(cores.chunks(count / games).take(games).map(|it| Some(Cores(it.to_vec()))).collect())
}
