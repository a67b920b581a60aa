//! A match's folder while it is being played: locked, and added to.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::format::{GAMES, LOCK, PGN, has_content};
use super::lock::{lock, lock_folder, open_to_add};
use super::manifest::Manifest;
use super::reader::read_games;
use super::record::Record;
use crate::io::{sync_file, write_atomically};

pub(crate) struct Store {
    pub(crate) folder: PathBuf,
    _lock: File,
}

impl Store {
    /// Makes and locks the folder, and as yet changes nothing in it.
    pub(crate) fn open(folder: &Path) -> anyhow::Result<Store> {
        Ok(Store { _lock: lock_folder(folder)?, folder: folder.to_owned() })
    }

    /// Locks a folder that exists. `None` if a match is running in it.
    pub(crate) fn open_if_idle(folder: &Path) -> anyhow::Result<Option<Store>> {
        let Some(held) = lock(folder, LOCK)? else { return Ok(None) };
        Ok(Some(Store { folder: folder.to_owned(), _lock: held }))
    }

    /// Stores the manifest, and returns once it is on the disk itself. This one step is the whole
    /// of a change of roster or of a new round, so a kill cannot leave half of either.
    pub(crate) fn write_manifest(&self, manifest: &Manifest) -> anyhow::Result<()> {
        // A manifest without this file beside it would mean that the games were moved away.
        open_to_add(&self.folder.join(GAMES))?;
        Ok(manifest.write(&self.folder)?)
    }

    /// Reads the stored games when the match with this `id` resumes, and mends their file if a
    /// crash or an editor left it unfit to add to.
    ///
    /// `count` is given each game. It returns the game's PGN, or `None` if the game does not count,
    /// and the PGN file is made again from that.
    pub(crate) fn recover(
        &self,
        id: &str,
        mut count: impl FnMut(Record) -> Option<String>,
    ) -> anyhow::Result<()> {
        let path = self.folder.join(GAMES);
        if !has_content(&path) {
            return Ok(());
        }
        let is_torn = self.remake_pgn(|record| {
            ensure!(
                record.match_id == id,
                "game {} in {} is from another match; take it out, or use another --out",
                record.game,
                path.display()
            );
            Ok(count(record))
        })?;
        if is_torn || !is_as_written(&path)? {
            rewrite_games(&path)?;
        }
        Ok(())
    }

    /// Writes the PGN anew, with the text that `pgn_of` gives for each stored game.
    /// Returns whether the games end with a torn line.
    fn remake_pgn(
        &self,
        mut pgn_of: impl FnMut(Record) -> anyhow::Result<Option<String>>,
    ) -> anyhow::Result<bool> {
        let mut read = Ok(false);
        let written = write_atomically(&self.folder.join(PGN), |pgn| {
            // Every game is read even if the PGN fails, since an error in the games matters more.
            let mut written = Ok(());
            read = read_games(&self.folder.join(GAMES), |record, _| {
                if let Some(text) = pgn_of(record)?
                    && written.is_ok()
                {
                    written = pgn.write_all(text.as_bytes());
                }
                Ok(())
            });
            // Any error keeps the old PGN in its place.
            if read.is_ok() { written } else { Err(io::ErrorKind::InvalidData.into()) }
        });
        let is_torn = read?;
        written?;
        Ok(is_torn)
    }

    /// Deletes the PGN file, for when it is out of date and could not be made again.
    pub(crate) fn remove_pgn(&self) {
        let _ = std::fs::remove_file(self.folder.join(PGN));
    }

    /// Adds games to the folder, and returns once they are on the disk itself. `pgn` is the same
    /// games as PGN.
    pub(crate) fn append(&self, records: &[Record], pgn: &str) -> anyhow::Result<()> {
        let mut lines = Vec::new();
        for record in records {
            serde_json::to_writer(&mut lines, record)?;
            lines.push(b'\n');
        }
        let failed = |name| {
            let advice = format!("the same command resumes from {GAMES} once that is mended");
            format!("cannot write {} ({advice})", self.folder.join(name).display())
        };
        // Opened anew, so that a file which was moved or packed away is noticed.
        // Windows cannot shorten a file that is open only to append.
        let games = File::options().write(true).open(self.folder.join(GAMES));
        let games = games.with_context(|| failed(GAMES))?;
        add_whole(&games, &lines).with_context(|| failed(GAMES))?;
        sync_file(&games).with_context(|| failed(GAMES))?;
        // The PGN needs no sync, as it is made again from the records on each start.
        let pgn_file = open_to_add(&self.folder.join(PGN))?;
        add_whole(&pgn_file, pgn.as_bytes()).with_context(|| failed(PGN))
    }
}

/// Writes a file of games again as we would have, without blank lines or a torn last one.
fn rewrite_games(path: &Path) -> io::Result<()> {
    write_atomically(path, |out| {
        read_games(path, |_, line| Ok(writeln!(out, "{line}")?)).map_err(io::Error::other)?;
        Ok(())
    })
}

/// Adds all of `bytes` or none.
fn add_whole(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    let length = file.seek(SeekFrom::End(0))?;
    let written = file.write_all(bytes);
    if written.is_err() {
        let _ = file.set_len(length);
    }
    written
}

/// Whether a file starts and ends as we write it. An editor may have saved it another way.
fn is_as_written(path: &Path) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let mut first = [0];
    file.read_exact(&mut first)?;
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(first == *b"{" && last == *b"\n")
}
