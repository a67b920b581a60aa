//! Tells when `entries` has changed, and has stopped changing.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use walkdir::WalkDir;

use super::entrant::ENTRIES;

/// An upload that has not grown for so long is taken to be whole.
const QUIET: Duration = Duration::from_secs(2);

/// Each file's path, size and time.
type Listing = Vec<(PathBuf, u64, Option<SystemTime>)>;

pub(crate) struct Watch {
    admitted: Listing,
    last: Listing,
    looked: Instant,
    has_news: bool,
}

impl Watch {
    /// Call it before the entries are read, so that no change falls between the two.
    pub(crate) fn start() -> Watch {
        let admitted = list();
        Watch { last: admitted.clone(), admitted, looked: Instant::now(), has_news: false }
    }

    pub(crate) fn has_news(&mut self) -> bool {
        if !self.has_news && self.looked.elapsed() >= QUIET {
            let now = list();
            self.has_news = now == self.last && now != self.admitted;
            (self.last, self.looked) = (now, Instant::now());
        }
        self.has_news
    }
}

fn list() -> Listing {
    let files = WalkDir::new(ENTRIES).sort_by_file_name().into_iter().flatten();
    let row = |file: walkdir::DirEntry| {
        let facts = std::fs::metadata(file.path()).ok()?;
        Some((file.into_path(), facts.len(), facts.modified().ok()))
    };
    files.filter_map(row).collect()
}
