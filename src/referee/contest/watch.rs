//! Tells when `entries` or the roster has changed, and has stopped changing.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use walkdir::WalkDir;

use super::entries::{ENTRIES, is_class_roster};

/// An upload that has not grown for so long is taken to be whole.
const QUIET: Duration = Duration::from_secs(2);

/// Enough of a file to tell that it has changed.
#[derive(Clone, PartialEq)]
struct WatchedFile {
    path: PathBuf,
    size: u64,
    modified: Option<SystemTime>,
}

pub(crate) struct Watch {
    folder: PathBuf,
    admitted: Vec<WatchedFile>,
    last: Vec<WatchedFile>,
    looked: Instant,
    has_news: bool,
}

impl Watch {
    /// Starts to watch a contest's folder. Call it before the entries are read, so that no change
    /// falls between the two.
    pub(crate) fn start(folder: &Path) -> Watch {
        let admitted = list(folder);
        let folder = folder.to_owned();
        Watch { folder, last: admitted.clone(), admitted, looked: Instant::now(), has_news: false }
    }

    /// Whether the files differ from those that were admitted, and have stopped changing. It lists
    /// them again at most once in `QUIET`, and once true it stays true.
    pub(crate) fn has_news(&mut self) -> bool {
        if !self.has_news && self.looked.elapsed() >= QUIET {
            let now = list(&self.folder);
            self.has_news = now == self.last && now != self.admitted;
            self.last = now;
            self.looked = Instant::now();
        }
        self.has_news
    }
}

/// The roster, and all that is in `entries`. What cannot be read is left out.
fn list(folder: &Path) -> Vec<WatchedFile> {
    let mut files = Vec::new();
    let tops = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name();
    for top in tops.into_iter().flatten() {
        if top.file_name() != ENTRIES && !is_class_roster(top.file_name()) {
            continue;
        }
        for file in WalkDir::new(top.path()).sort_by_file_name().into_iter().flatten() {
            if let Ok(facts) = std::fs::metadata(file.path()) {
                let modified = facts.modified().ok();
                files.push(WatchedFile { path: file.into_path(), size: facts.len(), modified });
            }
        }
    }
    files
}
