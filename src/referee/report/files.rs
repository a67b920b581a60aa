//! The kinds of file that hold a match's results.

use std::io;
use std::path::Path;

use super::markdown::is_markdown;
use super::page::is_page;
use super::positions::is_positions;
use super::spreadsheet::{is_crosstable, is_standings};
use crate::io::OutputFile;
use crate::referee::records::{Archive, Pgn, is_pgn};
use crate::referee::tournament::Tournament;

pub(crate) const PGN: OutputFile = OutputFile::new("--pgn", is_pgn);
pub(crate) const PAGE: OutputFile = OutputFile::new("--html", is_page);
pub(crate) const STANDINGS: OutputFile = OutputFile::new("--csv", is_standings);
pub(crate) const CROSSTABLE: OutputFile = OutputFile::new("--crosstable-csv", is_crosstable);
pub(crate) const POSITIONS: OutputFile = OutputFile::new("--positions", is_positions);
pub(crate) const MARKDOWN: OutputFile = OutputFile::new("--markdown", is_markdown);

/// All the games that count, as ruled.
pub(crate) fn write_pgn(path: &Path, archive: &Archive, is_private: bool) -> anyhow::Result<()> {
    PGN.write(path, |out| {
        let written = Tournament::read_each(archive, |record, _, _| {
            let text = Pgn(&record, archive.manifest.as_ref()).text(is_private);
            Ok(out.write_all(text.as_bytes())?)
        });
        written.map(drop).map_err(io::Error::other)
    })
}
