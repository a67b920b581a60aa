//! Where results go: standard output, which may be closed, and files, which may hold something else.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context, ensure};

use crate::io::{check_writable, write_atomically};
use crate::rules::Position;

/// How much of a file is read to learn what it is, in bytes.
const START: u64 = 4096;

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

/// A kind of file that a flag writes. It replaces only its own kind, which is never an input.
pub(super) struct Kind {
    flag: &'static str,
    name: &'static str,
    /// Whether a file that starts so is of this kind.
    fits: fn(&str) -> bool,
}

pub(super) const PGN: Kind = Kind {
    flag: "--pgn",
    name: "PGN that gobeta wrote",
    fits: |start| {
        start.starts_with("[Event \"") && start.contains("\n[Variant \"Sulus Aidi\"]\n[SetUp ")
    },
};
pub(super) const PAGE: Kind = Kind {
    flag: "--html",
    name: "a page that gobeta wrote",
    fits: |start| start.contains("<title>Sulus Aidi match report</title>"),
};
pub(super) const STANDINGS: Kind = Kind {
    flag: "--csv",
    name: "standings that gobeta wrote",
    fits: |start| start.trim_start_matches('\u{feff}').starts_with("rank,name,elo,elo_margin,"),
};
pub(super) const CROSSTABLE: Kind = Kind {
    flag: "--crosstable-csv",
    name: "a crosstable that gobeta wrote",
    fits: |start| start.trim_start_matches('\u{feff}').starts_with("points against"),
};
pub(super) const JUNIT: Kind = Kind {
    flag: "--junit",
    name: "JUnit XML",
    fits: |start| start.starts_with("<?xml") && start.contains("<testsuite"),
};
pub(super) const OPENINGS: Kind = Kind {
    flag: "--out",
    name: "a plain list of positions",
    // The last line may be cut short.
    fits: |start| {
        let whole = start.rsplit_once('\n').map_or(start, |(whole, _)| whole);
        whole
            .split('\n')
            .all(|line| line.starts_with("rules ") || line.trim().parse::<Position>().is_ok())
    },
};
pub(super) const SUITE: Kind = Kind {
    flag: "--out",
    name: "a suite that gobeta wrote",
    fits: |start| start.lines().take(2).any(|line| line == "position\twins\tdraws\tlosses\tgrade"),
};
#[cfg(feature = "train")]
pub(super) const GUIDE: Kind =
    Kind { flag: "--out", name: "a guide", fits: |start| start.starts_with("gobeta guide ") };

impl Kind {
    /// Refuses a path that cannot be written, or that holds something else. Call it before the work.
    pub(super) fn check(&self, path: &Path) -> anyhow::Result<()> {
        let (Kind { flag, name, .. }, file) = (self, path.display());
        ensure!(
            self.may_replace(path).with_context(|| format!("cannot read {file}"))?,
            "{flag} would replace {file}, which is not {name}; give {flag} another file, or \
             delete that one"
        );
        Ok(check_writable(path)?)
    }

    /// Writes the file in one step, unless something else has been put there meanwhile.
    pub(super) fn write(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        self.check(path)?;
        Ok(write_atomically(path, fill)?)
    }

    fn may_replace(&self, path: &Path) -> io::Result<bool> {
        if !fs::metadata(path).is_ok_and(|old| old.is_file()) {
            return Ok(true);
        }
        let mut start = Vec::new();
        File::open(path)?.take(START).read_to_end(&mut start)?;
        // `mktemp` makes an empty file to be written to, but a match's records start empty too.
        let is_spare = start.is_empty() && path.extension().is_none_or(|it| it != "jsonl");
        Ok(is_spare || (self.fits)(&String::from_utf8_lossy(&start)))
    }
}
