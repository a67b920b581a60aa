//! Asks a running match to finish its games and stop. It is a file, so any machine that shares the
//! folder can ask.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::format::{CONTEST_LOCK, LOCK, MANIFEST, STOP};
use super::lock::{lock, open_to_add};
use crate::io::create_folder;

pub(crate) struct StopRequest {
    path: PathBuf,
}

impl StopRequest {
    /// Begins to listen for a request, and clears any that an earlier run left. The caller must
    /// hold the folder's lock.
    pub(crate) fn listen(folder: &Path) -> StopRequest {
        let path = folder.join(STOP);
        let _ = fs::remove_file(&path);
        StopRequest { path }
    }

    /// As `listen`, for a contest. It also returns a lock, by which the contest counts as running
    /// between its matches too.
    pub(crate) fn listen_throughout(folder: &Path) -> anyhow::Result<(StopRequest, File)> {
        let name = folder.display();
        create_folder(folder).with_context(|| format!("cannot make the folder {name}"))?;
        let held = lock(folder, CONTEST_LOCK)?;
        let held = held.with_context(|| format!("another contest is running in {name}"))?;
        Ok((StopRequest::listen(folder), held))
    }

    /// Keeps any contest from starting in a folder while the file is held. `None` if one is running.
    pub(crate) fn hold_if_idle(folder: &Path) -> anyhow::Result<Option<File>> {
        lock(folder, CONTEST_LOCK)
    }

    /// Whether somebody has asked this run to stop.
    pub(crate) fn is_made(&self) -> bool {
        self.path.exists()
    }

    /// Asks the match in a folder to stop. Returns once it has, and says whether one was running.
    pub(crate) fn make(folder: &Path) -> anyhow::Result<bool> {
        let name = folder.display();
        ensure!(
            [LOCK, CONTEST_LOCK, MANIFEST].iter().any(|file| folder.join(file).exists()),
            "{name} has no {MANIFEST}; give the --out folder of a match"
        );
        let mut was_running = false;
        while is_held(folder, CONTEST_LOCK)? || is_held(folder, LOCK)? {
            // Made again each time, since a run that is only starting clears it.
            open_to_add(&folder.join(STOP))?;
            was_running = true;
            thread::sleep(Duration::from_millis(20));
        }
        let _ = fs::remove_file(folder.join(STOP));
        Ok(was_running)
    }
}

/// Whether a run holds the lock of this name.
fn is_held(folder: &Path, name: &str) -> anyhow::Result<bool> {
    Ok(folder.join(name).exists() && lock(folder, name)?.is_none())
}
