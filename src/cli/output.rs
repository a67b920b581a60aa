//! Where results go: standard output, which may be closed, and the files that flags name.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use serde::Serialize;

use crate::check::{is_junit, suite::is_suite};
use crate::io::OutputFile;
use crate::openings::is_list;
use crate::records::{Archive, Pgn, is_pgn};
use crate::report::{is_crosstable, is_markdown, is_page, is_positions, is_standings};
use crate::stats::Tally;

pub(super) const PGN: OutputFile = OutputFile::new("--pgn", is_pgn);
pub(super) const PAGE: OutputFile = OutputFile::new("--html", is_page);
pub(super) const STANDINGS: OutputFile = OutputFile::new("--csv", is_standings);
pub(super) const CROSSTABLE: OutputFile = OutputFile::new("--crosstable-csv", is_crosstable);
pub(super) const POSITIONS: OutputFile = OutputFile::new("--positions", is_positions);
pub(super) const JUNIT: OutputFile = OutputFile::new("--junit", is_junit);
pub(super) const MARKDOWN: OutputFile = OutputFile::new("--markdown", is_markdown);
pub(super) const OPENINGS: OutputFile = OutputFile::new("--out", is_list).also_handmade();
pub(super) const SUITE: OutputFile = OutputFile::new("--out", is_suite).also_handmade();
#[cfg(feature = "train")]
pub(super) const GUIDE: OutputFile = OutputFile::new("--out", |it| it.starts_with("gobeta guide "));

/// All the games that count, as ruled.
pub(super) fn write_pgn(path: &Path, archive: &Archive, is_private: bool) -> anyhow::Result<()> {
    PGN.write(path, |out| {
        let written = Tally::read(archive, |record, _| {
            Ok(out.write_all(Pgn(&record, archive.plan.as_ref()).text(is_private).as_bytes())?)
        });
        written.map(drop).map_err(io::Error::other)
    })
}

/// Prints a result as JSON, or as text.
pub(super) fn show(value: &(impl Serialize + Display), json: bool) -> anyhow::Result<()> {
    let text = if json { serde_json::to_string_pretty(value)? + "\n" } else { value.to_string() };
    print(&text)?;
    Ok(())
}

/// As `show`, for one of many results, whose JSON takes a line. Says whether anyone is still reading.
pub(super) fn show_next(value: &(impl Serialize + Display), json: bool) -> io::Result<bool> {
    print(&if json { serde_json::to_string(value)? + "\n" } else { value.to_string() })
}

/// Prints `text`, and says whether anyone is still reading.
///
/// A reader that leaves early, as `head` does, must not turn the exit code into a success.
pub(super) fn print(text: &str) -> io::Result<bool> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true),
    }
}

/// A closed standard error is no reason to stop.
pub(super) fn warn(warning: String) {
    let _ = writeln!(io::stderr(), "warning: {warning}");
}
