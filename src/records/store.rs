//! A match's folder while it is being played: locked, checked against the settings, and added to.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::format::{GAMES, MANIFEST, PGN, has_content};
use super::game_set::GameSet;
use super::lock::{lock_folder, open_to_add};
use super::manifest::Manifest;
use super::pgn::Pgn;
use super::reader::read_games;
use super::record::Record;
use super::resume::Resume;
use super::rulings::Rulings;
use super::version::Scanner;
use crate::io::write_atomically;
use crate::settings::Decisions;

pub(crate) struct Store {
    pub(crate) folder: PathBuf,
    pub(crate) manifest: Manifest,
    /// As they were when the games were last read.
    rulings: Rulings,
    /// The highest number of any game, whether it counts or not.
    pub(crate) last_game: u64,
    _lock: File,
}

impl Store {
    /// Locks the folder for the match that `new` describes, and as yet changes nothing in it.
    ///
    /// It also returns how the roster changes, for the user to hear.
    pub(crate) fn open(
        folder: &Path,
        new: Manifest,
        resume: Resume,
        scanner: &Scanner,
    ) -> anyhow::Result<(Store, Vec<String>)> {
        let lock = lock_folder(folder)?;
        let (manifest, news) = resume.reconcile(folder, new, scanner)?;
        Ok((Store::new(folder, manifest, lock), news))
    }

    pub(super) fn new(folder: &Path, manifest: Manifest, lock: File) -> Store {
        let (folder, rulings) = (folder.to_owned(), Rulings::default());
        Store { folder, manifest, rulings, last_game: 0, _lock: lock }
    }

    /// This one step is the whole of a change of roster, so a kill cannot leave half of it.
    pub(crate) fn begin(&self) -> anyhow::Result<()> {
        open_to_add(&self.folder.join(GAMES))?;
        Ok(self.manifest.write(&self.folder)?)
    }

    /// Shows `visit` the games that count, makes the PGN agree, and leaves their file fit to add to.
    pub(crate) fn recover(
        &mut self,
        mut visit: impl FnMut(&Record) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let path = self.folder.join(GAMES);
        if !has_content(&path) {
            return Ok(());
        }
        self.rulings = Rulings::read(&self.folder)?;
        let (mut read, mut seen) = (Ok(false), GameSet::default());
        let written = write_atomically(&self.folder.join(PGN), |pgn| {
            let mut written = Ok(());
            read = read_games(&path, |mut record, _| {
                ensure!(
                    record.match_id == self.manifest.id,
                    "game {} in {} is from another match; take it out, or use another --out",
                    record.game,
                    path.display()
                );
                self.last_game = self.last_game.max(record.game);
                if self.manifest.counts(&mut record) {
                    self.rulings.apply(&mut record);
                    visit(&record)?;
                    if seen.insert(record.game) && written.is_ok() {
                        written = write!(pgn, "{}", Pgn(&record, Some(&self.manifest.settings)));
                    }
                }
                Ok(())
            });
            if read.is_ok() { written } else { Err(io::ErrorKind::InvalidData.into()) }
        });
        let torn = read?;
        written?;
        if torn || !is_as_written(&path)? {
            write_atomically(&path, |out| {
                let copied = read_games(&path, |_, line| Ok(writeln!(out, "{line}")?));
                copied.map(drop).map_err(io::Error::other)
            })?;
        }
        Ok(())
    }

    /// Returns once they are on the disk itself.
    pub(crate) fn decide(&mut self, decisions: &Decisions) -> anyhow::Result<()> {
        self.manifest.decisions = decisions.clone();
        self.manifest.settings.event.decisions = decisions.clone();
        let written = self.manifest.write(&self.folder);
        written.with_context(|| format!("cannot write {}", self.folder.join(MANIFEST).display()))
    }

    /// Whether `gobeta overrule` has been here since the games were read.
    pub(crate) fn has_new_rulings(&self) -> anyhow::Result<bool> {
        Ok(Rulings::read(&self.folder)? != self.rulings)
    }

    /// Returns once the games are on the disk itself.
    pub(crate) fn append(&self, records: &[Record]) -> anyhow::Result<()> {
        let (mut lines, mut pgn) = (Vec::new(), Vec::new());
        for record in records {
            serde_json::to_writer(&mut lines, record)?;
            lines.push(b'\n');
            write!(pgn, "{}", Pgn(record, Some(&self.manifest.settings)))?;
        }
        let failed = |name| {
            let advice = format!("the same command resumes from {GAMES} once that is mended");
            format!("cannot write {} ({advice})", self.folder.join(name).display())
        };
        // Opened anew, so that a file which was moved or packed away is noticed.
        let games = File::options().append(true).open(self.folder.join(GAMES));
        games
            .and_then(|file| add_whole(&file, &lines).and_then(|()| file.sync_data()))
            .with_context(|| failed(GAMES))?;
        // It needs no sync, as it is made again from the records on each start.
        add_whole(&open_to_add(&self.folder.join(PGN))?, &pgn).with_context(|| failed(PGN))
    }
}

/// Adds all of `bytes` or none.
fn add_whole(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    let length = file.metadata()?.len();
    file.write_all(bytes).inspect_err(|_| _ = file.set_len(length))
}

/// Whether a file starts and ends as we write it. An editor may have saved it another way.
fn is_as_written(path: &Path) -> io::Result<bool> {
    let (mut file, mut first, mut last) = (File::open(path)?, [0], [0]);
    file.read_exact(&mut first)?;
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok((&first, &last) == (b"{", b"\n"))
}
