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
    let mut counts = false;
    archive.each_game(|mut record, _| {
        if record.game == game && found.is_none() {
            // The tournament applies the rulings to the record, so it is copied first.
            found = Some(record.clone());
            counts = tournament.add(&mut record).is_some();
        } else {
            tournament.add(&mut record);
        }
        Ok(())
    })?;
    let Some(played) = found else {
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

/// Takes an entrant's place away. An error changes nothing.
pub(crate) fn disqualify(folder: &Path, name: &str, why: &str) -> anyhow::Result<()> {
    check_entrant(folder, name)?;
    // Rulings that cannot be read must not be added to.
    Rulings::read(folder)?;
    let subject = RulingSubject::Entrant { entrant: name.to_owned(), disqualified: true };
    Rulings::add(folder, subject, why)
}

/// Takes a disqualification back. An error changes nothing.
pub(crate) fn reinstate(folder: &Path, name: &str, why: &str) -> anyhow::Result<()> {
    check_entrant(folder, name)?;
    let is_disqualified = Rulings::read(folder)?.is_disqualified(name);
    ensure!(is_disqualified, "{} is not disqualified", excerpt(name));
    let subject = RulingSubject::Entrant { entrant: name.to_owned(), disqualified: false };
    Rulings::add(folder, subject, why)
}

/// Refuses a name that has no place in the match to lose or to get back.
fn check_entrant(folder: &Path, name: &str) -> anyhow::Result<()> {
    let manifest = manifest_of(folder)?;
    let shown = excerpt(name);
    ensure!(
        manifest.names().any(|known| known == name),
        "{} has no entrant called '{shown}'",
        folder.display()
    );
    let is_reference = manifest.contest.references.iter().any(|reference| reference == name);
    ensure!(!is_reference, "{shown} is a reference, and has no place to lose");
    Ok(())
}

/// Makes the folder's PGN agree with its rulings. If that fails, it removes the PGN, so that no
/// wrong one is left.
pub(crate) fn update_pgn(folder: &Path) -> anyhow::Result<()> {
    // A match that is running does this itself.
    let Some(store) = Store::open_if_idle(folder)? else { return Ok(()) };
    let loaded = manifest_of(folder).and_then(|manifest| load(&store, manifest, |_| ()));
    if let Err(error) = loaded {
        store.remove_pgn();
        return Err(error);
    }
    Ok(())
}

fn manifest_of(folder: &Path) -> anyhow::Result<Manifest> {
    Manifest::read(folder)?.with_context(|| {
        format!("{} has no match.json; give the --out folder of a match", folder.display())
    })
}
