//! Builds a tournament from what is stored.

use anyhow::ensure;

use super::state::{Counted, Tournament};
use crate::referee::records::{Archive, Record};

/// More names than this in files without a manifest means damage, and would make a vast crosstable.
const MAX_NAMES: usize = 1024;

impl Tournament {
    /// The tournament with all the archive's games in it.
    pub(crate) fn read(archive: &Archive) -> anyhow::Result<Tournament> {
        Tournament::read_each(archive, |_, _, _| Ok(()))
    }

    /// As `read`, but calls `visit` for each game that counts. It gets the record with any ruling
    /// applied, and the tournament just after that game was added.
    pub(crate) fn read_each(
        archive: &Archive,
        mut visit: impl FnMut(Record, Counted, &Tournament) -> anyhow::Result<()>,
    ) -> anyhow::Result<Tournament> {
        let mut tournament = Tournament::new(archive.manifest.clone(), archive.rulings.clone());
        let most = MAX_NAMES.max(tournament.field().engines());
        archive.each_game(|mut record, file| {
            let Some(counted) = tournament.add(&mut record) else { return Ok(()) };
            let engines = tournament.field().engines();
            ensure!(engines <= most, "{} has over {most} engines", file.display());
            visit(record, counted, &tournament)
        })?;
        Ok(tournament)
    }
}
