//! Records an arbiter's ruling on a game, even while its match is running.

use std::path::Path;

use anyhow::{Context, ensure};

use super::format::{GAMES, LOCK, MANIFEST, PGN, RULINGS_LOCK};
use super::lock::lock;
use super::manifest::Manifest;
use super::reader::read_games;
use super::record::Record;
use super::rulings::Rulings;
use super::store::Store;
use crate::rules::Outcome;

/// The longest reason, in characters.
const MAX_REASON: usize = 1000;

/// What came of a ruling.
pub(crate) struct Overruled {
    /// The game as it was played.
    pub(crate) played: Record,
    /// Later games were paired by its result.
    pub(crate) was_relied_on: bool,
    /// Why the PGN is gone, if it is.
    pub(crate) failure: Option<anyhow::Error>,
}

/// An error changes nothing.
pub(crate) fn overrule(
    folder: &Path,
    game: u64,
    result: Outcome,
    why: &str,
) -> anyhow::Result<Overruled> {
    let (name, why) = (folder.display(), why.trim());
    ensure!(
        (1..=MAX_REASON).contains(&why.chars().count()) && !why.contains(char::is_control),
        "expected --why with a reason on one line, of 1 to {MAX_REASON} characters"
    );
    let read = || {
        Manifest::read(folder)?
            .with_context(|| format!("{name} has no {MANIFEST}; give the --out folder of a match"))
    };
    let (manifest, mut found, mut last) = (read()?, None, 0);
    read_games(&folder.join(GAMES), |record, _| {
        last = last.max(record.game);
        found = found.take().or((record.game == game).then_some(record));
        Ok(())
    })?;
    let shard = manifest.shard;
    let hint = if shard.count > 1 { format!("; it is only shard {shard}") } else { String::new() };
    let mut record = found.with_context(|| format!("{name} has no game {game}{hint}"))?;
    ensure!(
        manifest.counts(&mut record),
        "game {game}, {} against {}, no longer counts, since the roster has changed",
        record.p1,
        record.p2
    );
    let _writing = lock(folder, RULINGS_LOCK)?
        .with_context(|| format!("another ruling is being made in {name}; try again"))?;
    Rulings::read(folder)?;
    Rulings::add(folder, &record, result, why)?;
    let update_pgn = || match lock(folder, LOCK)? {
        Some(lock) => Store::new(folder, read()?, lock).recover(|_| Ok(())),
        // A match that is running mends its PGN when it ends.
        None => Ok(()),
    };
    // The ruling stands by now, and a PGN without it would be wrong.
    let failure = update_pgn().err().inspect(|_| _ = std::fs::remove_file(folder.join(PGN)));
    let was_relied_on = match manifest.decisions.rounds.last() {
        Some(round) => game.div_ceil(2) < round.first_pair,
        None => !manifest.settings.is_dealt() && game.div_ceil(2) < last.div_ceil(2),
    };
    Ok(Overruled { played: record, was_relied_on, failure })
}
