//! Records an arbiter's ruling on a game or on an entrant, even while the match is running.

use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::match_agenda::load;
use crate::game::Outcome;
use crate::io::excerpt;
use crate::referee::records::{Archive, Manifest, Record, RulingSubject, Rulings, Store};
use crate::referee::tournament::Tournament;

/// What came of a ruling on a game.
pub(crate) struct Overruled {
    /// The game as it was played.
    pub(crate) played: Record,
    /// Later games were paired by its result.
    pub(crate) was_relied_on: bool,
}

/// Sets a game's result. An error changes nothing.
pub(crate) fn overrule(
    folder: &Path,
    game: u64,
    result: Outcome,
    why: &str,
) -> anyhow::Result<Overruled> {
    let manifest = manifest_of(folder)?;
    let shard = manifest.shard;
    let archive = Archive::open(&[folder.to_owned()])?;
    let mut tournament = Tournament::new(Some(manifest), archive.rulings.clone());
    let mut found = None;
    archive.each_game(|mut record, _| {
        let played = if record.game == game { Some(record.clone()) } else { None };
        let counts = tournament.add(&mut record).is_some();
        found = found.take().or(played.map(|played| (played, counts)));
        Ok(())
    })?;
    let Some((played, counts)) = found else {
        let hint =
            if shard.count > 1 { format!("; it is only shard {shard}") } else { String::new() };
        bail!("{} has no game {game}{hint}", folder.display());
    };
    ensure!(
        counts,
        "game {game}, {} against {}, no longer counts, since the roster has changed",
        played.p1,
        played.p2
    );
    Rulings::add(folder, RulingSubject::game(&played, result), why)?;
    Ok(Overruled { played, was_relied_on: tournament.rests_on(game) })
}

/// Disqualifies an entrant, or takes that back. An error changes nothing.
pub(crate) fn disqualify(
    folder: &Path,
    name: &str,
    disqualified: bool,
    why: &str,
) -> anyhow::Result<()> {
    let manifest = manifest_of(folder)?;
    let shown = excerpt(name);
    ensure!(
        manifest.names().any(|known| known == name),
        "{} has no entrant called '{shown}'",
        folder.display()
    );
    let is_reference = manifest.contest.references.iter().any(|reference| reference == name);
    ensure!(!is_reference, "{shown} is a reference, and has no place to lose");
    let was_disqualified = Rulings::read(folder)?.is_disqualified(name);
    ensure!(disqualified || was_disqualified, "{shown} is not disqualified");
    Rulings::add(folder, RulingSubject::Entrant { entrant: name.to_owned(), disqualified }, why)
}

/// Makes the folder's PGN agree with its rulings. If that fails, the PGN is gone, and not wrong.
pub(crate) fn update_pgn(folder: &Path) -> anyhow::Result<()> {
    // A match that is running does this itself.
    let Some(store) = Store::open_if_idle(folder)? else { return Ok(()) };
    let loaded = manifest_of(folder).and_then(|manifest| load(&store, manifest, |_| ()));
    if loaded.is_err() {
        store.remove_pgn();
    }
    loaded.map(drop)
}

fn manifest_of(folder: &Path) -> anyhow::Result<Manifest> {
    Manifest::read(folder)?.with_context(|| {
        format!("{} has no match.json; give the --out folder of a match", folder.display())
    })
}
