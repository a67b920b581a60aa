//! Keeps two runs from writing one file or folder, where the later save would undo the other's work.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail};

/// A run that was just killed holds its lock for a moment, so a lock is tried for half a second.
const TRIES: u32 = 25;
const PAUSE: Duration = Duration::from_millis(20);

/// Makes the file at `path` if it is missing, and locks it. Gives `None` if another run holds it.
///
/// The system lets go when the file is dropped or the run ends, however that happens.
pub(crate) fn try_lock(path: &Path) -> anyhow::Result<Option<File>> {
    // Windows cannot lock a file that is open only to append, and NFS needs it open to write.
    let file = File::options().write(true).create(true).truncate(false).open(path);
    let file = file.with_context(|| format!("cannot write {}", path.display()))?;
    for _ in 0..TRIES {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::WouldBlock) => thread::sleep(PAUSE),
            Err(TryLockError::Error(error)) => {
                bail!("cannot lock {}: {error}; use a disk with locks", path.display())
            }
        }
    }
    Ok(None)
}

/// The sole right to write a file or a folder, until it is dropped.
pub(crate) struct Lock {
    _file: Option<File>,
}

impl Lock {
    /// Takes the right to write the file at `path`, or fails if another run has it. Each save
    /// replaces the file itself, so the lock is on an empty `.NAME.lock` beside it.
    pub(crate) fn on_file(path: &Path) -> anyhow::Result<Lock> {
        if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
            // A device keeps no work.
            return Ok(Lock { _file: None });
        }
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut name = OsString::from(".");
        name.push(real.file_name().unwrap_or_default());
        name.push(".lock");
        Lock::take(&real.with_file_name(name), path)
    }

    /// Takes the right to write in the folder at `path`, or fails if another run has it.
    #[cfg(feature = "train")]
    pub(crate) fn on_folder(path: &Path) -> anyhow::Result<Lock> {
        Lock::take(&path.join(".lock"), path)
    }

    /// Locks `lock_file`. If another run holds it, the error names what is `guarded`.
    fn take(lock_file: &Path, guarded: &Path) -> anyhow::Result<Lock> {
        let Some(file) = try_lock(lock_file)? else {
            let name = guarded.display();
            bail!("{name} is in use by another run; wait for it to end, or name another");
        };
        Ok(Lock { _file: Some(file) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_is_held_until_it_is_dropped_and_its_file_is_not_emptied() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        fs::write(&path, "kept").unwrap();
        let held = try_lock(&path).unwrap();
        assert!(held.is_some());
        assert!(try_lock(&path).unwrap().is_none());
        drop(held);
        assert!(try_lock(&path).unwrap().is_some());
        assert_eq!(fs::read_to_string(&path).unwrap(), "kept");
    }

    /// Windows refuses to lock a file in this mode, which Unix and Wine forgive.
    #[cfg(unix)]
    #[test]
    fn a_locked_file_is_not_open_to_append() {
        let folder = tempfile::tempdir().unwrap();
        let file = try_lock(&folder.path().join("lock")).unwrap().unwrap();
        let flags = rustix::fs::fcntl_getfl(&file).unwrap();
        assert!(!flags.contains(rustix::fs::OFlags::APPEND));
    }
}
