//! Hashes of files. A file is read again only if the system says that it was touched.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

/// A file that is newer than this could be written again without a change in its times.
const CLOCK_TICK: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct FileHashes {
    known: Mutex<HashMap<HashedPart, KnownHash>>,
}

/// The first `most` bytes of a file.
#[derive(PartialEq, Eq, Hash)]
struct HashedPart {
    path: PathBuf,
    most: u64,
}

struct KnownHash {
    /// That of the file when it was read.
    stamp: Stamp,
    hash: String,
}

/// What the system says of a file, which changes if the file does.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    size: u64,
    inode: u64,
    touched: Option<SystemTime>,
}

impl FileHashes {
    /// The hash of a file's first `most` bytes, from memory if the file is untouched since it was
    /// last read. A file that is gone or forbidden gets a text with its size in place of a hash.
    pub(super) fn of(&self, path: &Path, facts: &Metadata, most: u64) -> io::Result<String> {
        let stamp = Stamp::of(facts);
        let part = HashedPart { path: path.to_owned(), most };
        if let Some(known) = self.known().get(&part)
            && known.stamp == stamp
        {
            return Ok(known.hash.clone());
        }
        let age = stamp.touched.and_then(|time| time.elapsed().ok());
        // Only up to its size, since a file of the kernel's has none and may never end.
        let hash = match hash_of_start(path, stamp.size.min(most)) {
            Ok(hash) => hash,
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) =>
            {
                return Ok(format!("{} bytes that cannot be read", stamp.size));
            }
            Err(error) => return Err(error),
        };
        if age.is_none_or(|age| age >= CLOCK_TICK) {
            self.known().insert(part, KnownHash { stamp, hash: hash.clone() });
        }
        Ok(hash)
    }

    fn known(&self) -> MutexGuard<'_, HashMap<HashedPart, KnownHash>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The hash of a file's first so many bytes, as 32 hexadecimal digits.
pub(super) fn hash_of_start(path: &Path, bytes: u64) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path)?.take(bytes))?;
    Ok(hasher.finalize().to_hex()[..32].to_owned())
}

impl Stamp {
    /// The stamp of a file. It has the time of the last change of status, which cannot be set back
    /// as that of the last write can.
    #[cfg(unix)]
    fn of(facts: &Metadata) -> Stamp {
        use std::os::unix::fs::MetadataExt;
        let changed = Duration::new(facts.ctime().unsigned_abs(), facts.ctime_nsec() as u32);
        let touched = SystemTime::UNIX_EPOCH.checked_add(changed);
        Stamp { size: facts.len(), inode: facts.ino(), touched }
    }

    #[cfg(not(unix))]
    fn of(facts: &Metadata) -> Stamp {
        Stamp { size: facts.len(), inode: 0, touched: facts.modified().ok() }
    }
}
