//! Asks a running match to finish its games and stop. It is a file, so any machine that shares the
//! folder can ask.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::ensure;

use super::format::{LOCK, MANIFEST, STOP};
use super::lock::{lock, open_to_add};

pub(crate) struct StopRequest(PathBuf);

impl StopRequest {
    /// For the run that holds the folder's lock. What an earlier run left is not meant for it.
    pub(crate) fn listen(folder: &Path) -> StopRequest {
        let path = folder.join(STOP);
        let _ = fs::remove_file(&path);
        StopRequest(path)
    }

    pub(crate) fn is_made(&self) -> bool {
        self.0.exists()
    }

    /// Returns once the match has stopped, and says whether one was running.
    pub(crate) fn make(folder: &Path) -> anyhow::Result<bool> {
        let name = folder.display();
        ensure!(
            folder.join(LOCK).exists() || folder.join(MANIFEST).exists(),
            "{name} has no {MANIFEST}; give the --out folder of a match"
        );
        let mut was_running = false;
        while lock(folder, LOCK)?.is_none() {
            // Made again each time, since a run that is only starting clears it.
            open_to_add(&folder.join(STOP))?;
            was_running = true;
            thread::sleep(Duration::from_millis(20));
        }
        let _ = fs::remove_file(folder.join(STOP));
        Ok(was_running)
    }
}
