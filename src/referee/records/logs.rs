//! `logs/`: a file for each game, with every line to and from its engines.

use std::fmt::Write;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Context, ensure};

use super::format::LOGS;
use super::record::Record;
use crate::game::Player;
use crate::referee::process::LogLine;

const VERSION: u32 = 1;
const HEADING: &str = "# gobeta log";

pub(crate) struct Logs {
    folder: PathBuf,
    /// For all files together, in MiB.
    limit: u64,
    bytes: AtomicU64,
}

impl Logs {
    /// Makes the folder of logs in `out`, and counts what it holds towards the `limit` in MiB. It
    /// is an error if a log would replace a file that is not ours.
    pub(crate) fn open(out: &Path, limit: u64) -> anyhow::Result<Logs> {
        let folder = out.join(LOGS);
        let cannot_make = || format!("cannot make the folder {}", folder.display());
        fs::create_dir_all(&folder).with_context(cannot_make)?;
        let files = fs::read_dir(&folder).with_context(cannot_make)?;
        let mut bytes = 0;
        for file in files.flatten() {
            let name = file.path().display().to_string();
            ensure!(!is_in_the_way(&file.path()), "--log would replace {name}; use another --out");
            bytes += file.metadata().map_or(0, |facts| facts.len());
        }
        Ok(Logs { folder, limit, bytes: AtomicU64::new(bytes) })
    }

    /// Writes the log of a game that began at `start`.
    pub(crate) fn write(
        &self,
        record: &Record,
        start: Instant,
        mut lines: Vec<(Player, LogLine)>,
    ) -> anyhow::Result<()> {
        let Record { game, p1, p2, result, termination, .. } = record;
        let started = record.started.as_deref().unwrap_or_default();
        let mut text =
            format!("{HEADING} {VERSION}, game {game}, started {started}\n# p1 {p1}\n# p2 {p2}\n");
        lines.sort_by_key(|(_, entry)| entry.time);
        for (player, LogLine { time, mark, text: line }) in lines {
            let millis = time.saturating_duration_since(start).as_secs_f64() * 1000.0;
            writeln!(text, "{millis:10.3} {player} {mark} {line}")?;
        }
        writeln!(text, "# {result}, {termination}")?;
        if let Some(fault) = &record.fault {
            writeln!(text, "# {}: {}", fault.player, fault.detail)?;
        }
        let name = self.folder.display();
        ensure!(
            self.reserve(text.len() as u64),
            "{name} has reached {} MiB, so games go unlogged; raise --log-limit",
            self.limit
        );
        fs::write(self.folder.join(format!("{game}.log")), text)
            .with_context(|| format!("cannot write a log in {name}"))
    }

    /// Counts so many more bytes if they fit the limit, and returns whether they did.
    fn reserve(&self, size: u64) -> bool {
        let most_bytes = self.limit << 20;
        let grow = |bytes| if bytes + size <= most_bytes { Some(bytes + size) } else { None };
        self.bytes.fetch_update(Relaxed, Relaxed, grow).is_ok()
    }
}

/// Whether a file has the name of a game's log, such as `12.log`, but was not written by gobeta.
fn is_in_the_way(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".log"));
    let is_named_as_log = name.is_some_and(|name| name.parse::<u64>().is_ok());
    if !is_named_as_log {
        return false;
    }
    let Ok(file) = fs::File::open(path) else { return false };
    let mut start = Vec::new();
    let is_read = file.take(HEADING.len() as u64).read_to_end(&mut start).is_ok();
    is_read && !HEADING.as_bytes().starts_with(&start)
}
