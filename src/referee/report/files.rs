//! The kinds of file that hold a match's results.

use std::io;
use std::path::Path;

use super::markdown::is_markdown;
use super::page::is_page;
use super::positions::is_positions;
use super::privacy::Audience;
use super::spreadsheet::{is_crosstable, is_standings};
use crate::io::OutputFile;
use crate::referee::records::{Archive, Pgn, Record, is_pgn};
use crate::referee::tournament::Tournament;

pub(crate) const PGN: OutputFile = OutputFile::new("--pgn", is_pgn);
pub(crate) const PAGE: OutputFile = OutputFile::new("--html", is_page);
pub(crate) const STANDINGS: OutputFile = OutputFile::new("--csv", is_standings);
pub(crate) const CROSSTABLE: OutputFile = OutputFile::new("--crosstable-csv", is_crosstable);
pub(crate) const POSITIONS: OutputFile = OutputFile::new("--positions", is_positions);
pub(crate) const MARKDOWN: OutputFile = OutputFile::new("--markdown", is_markdown);

/// Writes all the games that count, as ruled.
pub(crate) fn write_pgn(path: &Path, archive: &Archive, audience: Audience) -> anyhow::Result<()> {
    let is_private = audience == Audience::Private;
    PGN.write(path, |out| {
        let write_game = |record: Record, _, _: &Tournament| {
            let pgn = Pgn { record: &record, manifest: archive.manifest.as_ref() };
            let text = pgn.text(is_private);
            Ok(out.write_all(text.as_bytes())?)
        };
        Tournament::read_each(archive, write_game).map_err(io::Error::other)?;
        Ok(())
    })
}
