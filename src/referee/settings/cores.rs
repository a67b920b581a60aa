//! Which cores the games get.

use anyhow::{Context, bail, ensure};

use super::game_settings::Affinity;
use crate::referee::process::{Cores, usable_cores};

/// The cores, if any, of each of so many `games` at once. They are shared evenly, so that no game
/// is on a faster machine than another.
pub(super) fn share_cores(
    games: usize,
    affinity: Option<&Affinity>,
) -> anyhow::Result<Vec<Option<Cores>>> {
    let shared = match affinity {
        None => return Ok(vec![None; games]),
        Some(Affinity::All) => usable()?,
        Some(Affinity::Only(cores)) => cores.clone(),
    };
    check_usable(&shared)?;
    let Cores(cores) = shared;
    let count = cores.len();
    ensure!(count >= games, "--affinity has {count} cores for {games} games; lower --concurrency");
    let shares = cores.chunks(count / games).take(games);
    Ok(shares.map(|share| Some(Cores(share.to_vec()))).collect())
}

/// Refuses a core that this process may not run on.
pub(super) fn check_usable(wanted: &Cores) -> anyhow::Result<()> {
    let Cores(cores) = wanted;
    let Cores(usable) = usable()?;
    if let Some(core) = cores.iter().find(|core| !usable.contains(core)) {
        bail!("expected one of the cores {usable:?}, found {core}");
    }
    Ok(())
}

fn usable() -> anyhow::Result<Cores> {
    usable_cores().context("engines can be pinned to cores only on Linux")
}
