//! Replaces a file in one step, so that a crash or a full disk leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::advice::with_advice;

const PREFIX: &str = ".gobeta-";
const SUFFIX: &str = ".tmp";
const TIME_TO_RENAME: Duration = Duration::from_secs(2);
const RENAME_PAUSE: Duration = Duration::from_millis(20);

/// Writes `path` with what `fill` produces. The error names the file.
pub(crate) fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    replace(path, fill).map_err(|error| explain(error, path))
}

/// Finds out whether a file can be put at `path`, and changes nothing.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(explain(io::ErrorKind::IsADirectory.into(), path)),
        // A device or a pipe is written to where it is.
        Ok(old) if !old.is_file() => Ok(()),
        _ => match temporary(folder_of(&resolve(path))) {
            Ok(_removed_on_drop) => Ok(()),
            Err(error) => Err(explain(error, path)),
        },
    }
}

/// The same kind of error, in words that name the file.
fn explain(error: io::Error, path: &Path) -> io::Error {
    let message = format!("cannot write {}: {}", path.display(), with_advice(&error));
    io::Error::new(error.kind(), message)
}

/// The file that `path` leads to. Replacing that leaves a link a link, to the new contents.
fn resolve(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// A temporary file in `folder`. It is made as any new file is, so that the umask decides who may
/// read it.
fn temporary(folder: &Path) -> io::Result<NamedTempFile> {
    clear_temporaries(folder);
    tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, create_in_use)
}

/// A new file, which `clear_temporaries` spares for as long as it is open.
#[cfg(unix)]
fn create_in_use(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Another run may have cleared it just before the lock. This error means "try again".
    let is_gone = file.lock().is_ok() && !path.exists();
    if is_gone { Err(io::ErrorKind::AlreadyExists.into()) } else { Ok(file) }
}

/// A new file that nobody else may open for writing, so that `clear_temporaries` spares it. A lock
/// would keep readers out too.
#[cfg(windows)]
fn create_in_use(path: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;

    use windows_sys::Win32::Storage::FileSystem::{FILE_SHARE_DELETE, FILE_SHARE_READ};

    let shared = FILE_SHARE_READ | FILE_SHARE_DELETE;
    File::options().write(true).create_new(true).share_mode(shared).open(path)
}

/// Removes the temporary files that killed runs left in `folder`. One that is still being written
/// cannot be opened and locked, and so stays.
fn clear_temporaries(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries.flatten() {
        let is_ours = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        if entry.file_name().to_str().is_some_and(is_ours)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Fills a temporary file beside `path`, syncs it, and renames it to `path`.
fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
        return write(&File::create(path)?, fill);
    }
    let path = resolve(path);
    let folder = folder_of(&path);
    let mut new = temporary(folder)?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    write(new.as_file(), fill)?;
    sync_file(new.as_file())?;
    rename(new.path(), &path)?;
    new.disable_cleanup(true);
    sync_folder(folder)
}

/// Renames a file. Windows refuses while a virus scanner or a browser reads either file, so there
/// it tries again for a while.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let deadline = Instant::now() + TIME_TO_RENAME;
    loop {
        match fs::rename(from, to) {
            Err(_) if cfg!(windows) && Instant::now() < deadline => thread::sleep(RENAME_PAUSE),
            renamed => return renamed,
        }
    }
}

/// Returns once the file's contents are on the disk itself.
pub(crate) fn sync_file(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // On macOS that is `F_FULLFSYNC`, which network shares and some other file systems lack.
    #[cfg(target_vendor = "apple")]
    if let Err(error) = &synced
        && let Some(libc::ENOTSUP | libc::EOPNOTSUPP | libc::ENOTTY | libc::EINVAL) =
            error.raw_os_error()
    {
        return Ok(rustix::fs::fsync(file)?);
    }
    synced
}

/// Writes what `fill` produces to `file` through a buffer, and flushes that.
fn write(file: &File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::new(file);
    fill(&mut writer)?;
    writer.flush()
}

/// The folder that holds `path`. For a bare name it is the current one.
fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if folder != Path::new("") => folder,
        _ => Path::new("."),
    }
}

/// Makes a folder and any that are missing above it, so that they survive a power cut.
pub(crate) fn create_folder(path: &Path) -> io::Result<()> {
    let is_missing = |folder: &&Path| *folder != Path::new("") && !folder.exists();
    let mut new: Vec<&Path> = path.ancestors().skip(1).take_while(is_missing).collect();
    // It counts as new even if it exists, since a run that was killed may have made it.
    new.push(path);
    fs::create_dir_all(path)?;
    for folder in new {
        sync_folder(folder_of(folder))?;
    }
    Ok(())
}

/// Makes a folder's new names survive a power cut.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(windows) {
        // There a folder cannot be opened as a file.
        return Ok(());
    }
    match sync_file(&File::open(folder)?) {
        // This is how a file system says that it has no such thing as syncing a folder.
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
        synced => synced,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_spares_the_temporary_file_of_one_that_is_under_way() {
        let folder = tempfile::tempdir().unwrap();
        let [outer, inner] = ["outer", "inner"].map(|name| folder.path().join(name));
        write_atomically(&outer, |_| write_atomically(&inner, |_| Ok(()))).unwrap();
        assert!(outer.exists() && inner.exists());
    }

    #[test]
    fn folders_are_made_to_any_depth_and_a_failed_sync_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let deep = folder.path().join("a/b/c");
        assert!(sync_folder(&deep).is_err() || cfg!(windows));
        for _ in 0..2 {
            create_folder(&deep).unwrap();
        }
        sync_folder(&deep).unwrap();
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.txt");
        write_atomically(&path, |out| out.write_all(b"old")).unwrap();
        let failed = write_atomically(&path, |out| {
            out.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failed.unwrap_err().to_string().contains("kept.txt"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
