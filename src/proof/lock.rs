//! Keeps two runs from writing one file or folder, where the later save would undo the other's work.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::Path;

use anyhow::{Context, bail};

/// The system lets go of it when this is dropped or the run ends, however that happens.
pub(crate) struct Lock {
    _file: Option<File>,
}

impl Lock {
    /// Each save replaces the file itself, so the lock is on an empty `.NAME.lock` beside it.
    pub(super) fn on_file(path: &Path) -> anyhow::Result<Lock> {
        if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
            // A device keeps no work.
            return Ok(Lock { _file: None });
        }
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let name = [".".as_ref(), real.file_name().unwrap_or_default(), ".lock".as_ref()];
        Lock::take(&real.with_file_name(OsString::from_iter(name)), path)
    }

    #[cfg(feature = "train")]
    pub(crate) fn on_folder(path: &Path) -> anyhow::Result<Lock> {
        Lock::take(&path.join(".lock"), path)
    }

    fn take(lock: &Path, guarded: &Path) -> anyhow::Result<Lock> {
        let file = File::options().create(true).append(true).open(lock);
        let file = file.with_context(|| format!("cannot write {}", lock.display()))?;
        match file.try_lock() {
            Ok(()) => Ok(Lock { _file: Some(file) }),
            Err(TryLockError::WouldBlock) => bail!(
                "{} is in use by another run; wait for it to end, or name another",
                guarded.display()
            ),
            Err(TryLockError::Error(error)) => {
                bail!("cannot lock {}: {error}; put it on a disk with locks", guarded.display())
            }
        }
    }
}
