//! Tells when `entries` has changed, and has stopped changing.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use walkdir::WalkDir;

use super::entries::ENTRIES;

/// An upload that has not grown for so long is taken to be whole.
const QUIET: Duration = Duration::from_secs(2);

/// Each file's path, size and time.
type Listing = Vec<(PathBuf, u64, Option<SystemTime>)>;

pub(crate) struct Watch {
    entries: PathBuf,
    admitted: Listing,
    last: Listing,
    looked: Instant,
    has_news: bool,
}

impl Watch {
    /// Call it before the entries are read, so that no change falls between the two.
    pub(crate) fn start(folder: &Path) -> Watch {
        let entries = folder.join(ENTRIES);
        let admitted = list(&entries);
        Watch { entries, last: admitted.clone(), admitted, looked: Instant::now(), has_news: false }
    }

    pub(crate) fn has_news(&mut self) -> bool {
        if !self.has_news && self.looked.elapsed() >= QUIET {
            let now = list(&self.entries);
            self.has_news = now == self.last && now != self.admitted;
            (self.last, self.looked) = (now, Instant::now());
        }
        self.has_news
    }
}

fn list(entries: &Path) -> Listing {
    let files = WalkDir::new(entries).sort_by_file_name().into_iter().flatten();
    let row = |file: walkdir::DirEntry| {
        let facts = std::fs::metadata(file.path()).ok()?;
        Some((file.into_path(), facts.len(), facts.modified().ok()))
    };
    files.filter_map(row).collect()
}
