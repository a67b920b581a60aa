//! Records an arbiter's ruling on a game, even while its match is running.

use std::path::Path;

use anyhow::{Context, ensure};

use super::format::{GAMES, MANIFEST};
use super::lock::{self, lock};
use super::manifest::Manifest;
use super::reader::read_games;
use super::record::Record;
use super::rulings::Rulings;
use super::store::Store;
use crate::rules::Outcome;

/// The longest reason, in characters.
const MAX_REASON: usize = 1000;

/// Returns the game as it was played.
pub(crate) fn overrule(
    folder: &Path,
    game: u64,
    result: Outcome,
    why: &str,
) -> anyhow::Result<Record> {
    let (name, why) = (folder.display(), why.trim());
    ensure!(
        (1..=MAX_REASON).contains(&why.chars().count()) && !why.contains(char::is_control),
        "expected --why with a reason on one line, of 1 to {MAX_REASON} characters"
    );
    let read = || {
        Manifest::read(folder)?
            .with_context(|| format!("{name} has no {MANIFEST}; give the --out folder of a match"))
    };
    let (manifest, mut found) = (read()?, None);
    read_games(&folder.join(GAMES), |record, _| {
        found = found.take().or((record.game == game).then_some(record));
        Ok(())
    })?;
    let shard = manifest.shard;
    let hint = if shard.count > 1 { format!("; it is only shard {shard}") } else { String::new() };
    let record = found.with_context(|| format!("{name} has no game {game}{hint}"))?;
    ensure!(
        manifest.counts(&record),
        "game {game}, {} against {}, no longer counts, since the roster has changed",
        record.p1,
        record.p2
    );
    let _writing = lock(folder, lock::RULINGS)?
        .with_context(|| format!("another ruling is being made in {name}; try again"))?;
    Rulings::read(folder)?;
    Rulings::add(folder, &record, result, why)?;
    // A match that is running mends its PGN when it ends.
    if let Some(lock) = lock(folder, lock::MATCH)? {
        Store::new(folder, read()?, lock).recover(|_| ())?;
    }
    Ok(record)
}
