//! Keeps two runs out of one folder. The system lets go of a lock when we end, however that happens.

use std::fs::File;
use std::path::Path;

use anyhow::Context;

use super::format::LOCK;
use crate::io::{create_folder, try_lock};

/// Makes the folder for a run, and locks it.
pub(crate) fn lock_folder(folder: &Path) -> anyhow::Result<File> {
    let name = folder.display();
    create_folder(folder).with_context(|| format!("cannot make the folder {name}"))?;
    lock(folder, LOCK)?.with_context(|| {
        format!("another match is running in {name}; wait for it, or use another --out")
    })
}

/// Takes the lock of this name, unless another run holds it.
pub(super) fn lock(folder: &Path, name: &str) -> anyhow::Result<Option<File>> {
    try_lock(&folder.join(name))
}

/// Opens a file for appending, and makes it if it is missing.
pub(super) fn open_to_add(path: &Path) -> anyhow::Result<File> {
    let file = File::options().create(true).append(true).open(path);
    file.with_context(|| format!("cannot write {}", path.display()))
}
