//! A match's folder while it is being played: locked, checked against the settings, and added to.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::format::{GAMES, MANIFEST};
use super::manifest::Manifest;
use super::pgn::Pgn;
use super::plan::Plan;
use super::reader::read_games;
use super::record::Record;
use crate::io::{Shard, sync_folder, write_atomically};

const PGN: &str = "games.pgn";
const LOCK: &str = ".lock";

pub(crate) struct Store {
    folder: PathBuf,
    games: File,
    pgn: File,
    /// The system lets go of it when we end, however that happens.
    _lock: File,
}

impl Store {
    /// Opens or makes the folder, and shows its games to `count`, which says if each is new.
    ///
    /// `extend` allows more games than before.
    pub(crate) fn open(
        folder: &Path,
        plan: &Plan,
        shard: Shard,
        extend: bool,
        count: impl FnMut(&Record) -> bool,
    ) -> anyhow::Result<Store> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        let lock = lock(folder)?;
        let (manifest, path) = (Manifest::new(plan, shard), folder.join(GAMES));
        // Until a game is played there is nothing to mix up, so a mistyped command can be put right.
        if has_content(&path) {
            check_same_match(folder, &manifest, extend)?;
        } else if Manifest::read(folder)?.is_none() && has_content(&folder.join(PGN)) {
            bail!("{} has a {PGN} that is not ours; use another --out", folder.display());
        }
        recover(folder, &manifest, count)?;
        manifest.write(folder)?;
        let (games, pgn) = (open_to_add(&path)?, open_to_add(&folder.join(PGN))?);
        sync_folder(folder);
        Ok(Store { folder: folder.to_owned(), games, pgn, _lock: lock })
    }

    /// Returns once the games are on the disk itself.
    pub(crate) fn append(&mut self, records: &[Record]) -> anyhow::Result<()> {
        let (mut lines, mut pgn) = (Vec::new(), Vec::new());
        for record in records {
            serde_json::to_writer(&mut lines, record)?;
            lines.push(b'\n');
            write!(pgn, "{}", Pgn(record))?;
        }
        let failed = |name| {
            let advice = "the same command resumes once that is mended";
            format!("cannot write {} ({advice})", self.folder.join(name).display())
        };
        add_whole(&self.games, &lines)
            .and_then(|()| self.games.sync_data())
            .with_context(|| failed(GAMES))?;
        // It needs no sync, as it is made again from the records on each start.
        add_whole(&self.pgn, &pgn).with_context(|| failed(PGN))
    }
}

fn has_content(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() > 0)
}

/// Adds all of `bytes` or none.
fn add_whole(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    let length = file.metadata()?.len();
    file.write_all(bytes).inspect_err(|_| _ = file.set_len(length))
}

fn open_to_add(path: &Path) -> anyhow::Result<File> {
    let file = File::options().create(true).append(true).open(path);
    file.with_context(|| format!("cannot write {}", path.display()))
}

fn lock(folder: &Path) -> anyhow::Result<File> {
    let file = open_to_add(&folder.join(LOCK))?;
    // A run that was just killed holds on for a moment.
    for _ in 0..25 {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(20)),
            Err(TryLockError::Error(error)) => {
                bail!("cannot lock {}: {error}; put --out on a disk with locks", folder.display())
            }
        }
    }
    bail!("another match is running in {}; wait for it, or use another --out", folder.display())
}

fn check_same_match(folder: &Path, new: &Manifest, extend: bool) -> anyhow::Result<()> {
    let name = folder.display();
    let old = Manifest::read(folder)?
        .with_context(|| format!("{name} has games but no {MANIFEST}; use another --out"))?;
    let refusal = format!("{name} holds a match with different settings");
    if let Some(difference) = old.settings.of_any_length().difference(&new.settings.of_any_length())
    {
        bail!("{refusal}: {difference}; repeat its command to resume, or use another --out");
    }
    let (was, is) = (old.shard, new.shard);
    ensure!(was == is, "{refusal}: shard is {was} there, and {is} here; give each its own --out");
    let (was, is) = (old.settings.games, new.settings.games);
    let advice = if is > was { "add --extend to play on" } else { "use another --out" };
    ensure!(
        is == was || is > was && extend,
        "{refusal}: games is {was} there, and {is} here; {advice}"
    );
    Ok(())
}

/// Counts the games on disk, makes the PGN agree with them, and leaves their file fit to add to.
fn recover(
    folder: &Path,
    manifest: &Manifest,
    mut count: impl FnMut(&Record) -> bool,
) -> anyhow::Result<()> {
    let path = folder.join(GAMES);
    let mut pgn =
        io::BufWriter::new(File::create(folder.join(PGN)).with_context(|| pgn_error(folder))?);
    // A device has no length, and may have no end either.
    if !has_content(&path) {
        return Ok(());
    }
    let torn = read_games(&path, |record, _| {
        ensure!(
            record.match_id == manifest.id,
            "game {} in {} is from another match; take it out, or use another --out",
            record.game,
            path.display()
        );
        if count(&record) {
            write!(pgn, "{}", Pgn(&record)).with_context(|| pgn_error(folder))?;
        }
        Ok(())
    })?;
    pgn.flush().with_context(|| pgn_error(folder))?;
    if torn || !is_as_written(&path)? {
        write_atomically(&path, |out| {
            let copied = read_games(&path, |_, line| Ok(writeln!(out, "{line}")?));
            copied.map(drop).map_err(io::Error::other)
        })?;
    }
    Ok(())
}

fn pgn_error(folder: &Path) -> String {
    format!("cannot write {}", folder.join(PGN).display())
}

/// Whether a file starts and ends as we write it. An editor may have saved it another way.
fn is_as_written(path: &Path) -> io::Result<bool> {
    let (mut file, mut first, mut last) = (File::open(path)?, [0], [0]);
    file.read_exact(&mut first)?;
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok((&first, &last) == (b"{", b"\n"))
}
