//! Tells when `entries` or the roster has changed, and has stopped changing.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use walkdir::WalkDir;

use super::entries::{ENTRIES, is_class_roster};

/// An upload that has not grown for so long is taken to be whole.
const QUIET: Duration = Duration::from_secs(2);

/// Each file's path, size and time.
type Listing = Vec<(PathBuf, u64, Option<SystemTime>)>;

pub(crate) struct Watch {
    folder: PathBuf,
    admitted: Listing,
    last: Listing,
    looked: Instant,
    has_news: bool,
}

impl Watch {
    /// Call it before the entries are read, so that no change falls between the two.
    pub(crate) fn start(folder: &Path) -> Watch {
        let admitted = list(folder);
        let folder = folder.to_owned();
        Watch { folder, last: admitted.clone(), admitted, looked: Instant::now(), has_news: false }
    }

    pub(crate) fn has_news(&mut self) -> bool {
        if !self.has_news && self.looked.elapsed() >= QUIET {
            let now = list(&self.folder);
            self.has_news = now == self.last && now != self.admitted;
            (self.last, self.looked) = (now, Instant::now());
        }
        self.has_news
    }
}

fn list(folder: &Path) -> Listing {
    let is_watched =
        |file: &walkdir::DirEntry| file.file_name() == ENTRIES || is_class_roster(file.file_name());
    let beside = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name();
    let within = |top: walkdir::DirEntry| WalkDir::new(top.path()).sort_by_file_name();
    let files = beside.into_iter().flatten().filter(is_watched).flat_map(within).flatten();
    let row = |file: walkdir::DirEntry| {
        let facts = std::fs::metadata(file.path()).ok()?;
        Some((file.into_path(), facts.len(), facts.modified().ok()))
    };
    files.filter_map(row).collect()
}
