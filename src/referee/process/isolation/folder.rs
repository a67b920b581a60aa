//! Lays out a program's folder so that it can write there, while the real one never changes.
//!
//! Old versions of bubblewrap have no overlay, and a whole copy would make a start slow. So the
//! folder is made anew in memory. Small files are copied into it. Large files, and subfolders with
//! many files, are mounted in it read-only.

use std::collections::VecDeque;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

/// The bytes that are copied, besides logs.
const MAX_COPIED: u64 = 2 << 20;
/// A log that the author left in will be written again, so it is copied up to this size.
const MAX_COPIED_LOGS: u64 = 32 << 20;
/// A folder with more than this directly in it is read-only, even the top one.
const MAX_ITEMS: usize = 500;
/// Subfolders are made anew while the work stays under that of copying this many small files.
const MAX_WORK: usize = 150;
/// The work of one mount, on that scale.
const MOUNT_WORK: usize = 6;
/// A file in memory takes whole pages.
const PAGE: u64 = 4096;

/// Each path is from the top of the folder.
#[derive(Default)]
pub(super) struct FolderLayout {
    /// Parents come first.
    pub(super) folders: Vec<PathBuf>,
    pub(super) links: Vec<PathBuf>,
    pub(super) copies: Vec<PathBuf>,
    pub(super) mounts: Vec<PathBuf>,
    pub(super) copied_bytes: u64,
}

struct FolderItem {
    path: PathBuf,
    metadata: Metadata,
}

impl FolderLayout {
    /// Decides what is copied and what is mounted. `None` if the folder can only be shown read-only.
    pub(super) fn of(top: &Path) -> io::Result<Option<FolderLayout>> {
        let Some(items) = list(top, Path::new(""))? else { return Ok(None) };
        let mut layout = FolderLayout::default();
        let mut files = Vec::new();
        let mut work = work_of(&items);
        let mut waiting = VecDeque::from(items);
        while let Some(item) = waiting.pop_front() {
            if item.metadata.is_symlink() {
                layout.links.push(item.path);
            } else if item.metadata.is_file() {
                files.push(item);
            } else if item.metadata.is_dir() {
                match list(top, &item.path) {
                    Ok(Some(items)) if is_affordable(work, &items) => {
                        // The folder itself now costs as much as a file, and no longer a mount.
                        work = work + work_of(&items) + 1 - MOUNT_WORK;
                        waiting.extend(items);
                        layout.folders.push(item.path);
                    }
                    _ => layout.mounts.push(item.path),
                }
            }
        }
        layout.add_files(files);
        Ok(Some(layout))
    }

    /// Copies the smallest files while there is room, and mounts the rest.
    fn add_files(&mut self, mut files: Vec<FolderItem>) {
        files.sort_by_key(|file| file.metadata.len());
        let mut room_for_logs = MAX_COPIED_LOGS;
        let mut room_for_others = MAX_COPIED;
        for file in files {
            let is_log =
                file.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("log"));
            let room = if is_log { &mut room_for_logs } else { &mut room_for_others };
            let bytes = file.metadata.len().next_multiple_of(PAGE);
            if bytes <= *room {
                *room -= bytes;
                self.copied_bytes += bytes;
                self.copies.push(file.path);
            } else {
                self.mounts.push(file.path);
            }
        }
    }
}

/// Whether a subfolder with these items can be made anew, on top of the `work` so far. One with at
/// most one file always can, as it may be meant for logs.
fn is_affordable(work: usize, items: &[FolderItem]) -> bool {
    let more = work_of(items);
    more <= 1 || work + more <= MAX_WORK
}

/// The work of laying out these items. A subfolder is taken to need a mount, until it is looked into.
fn work_of(items: &[FolderItem]) -> usize {
    items.iter().map(|item| if item.metadata.is_dir() { MOUNT_WORK } else { 1 }).sum()
}

/// The items in `folder` under `top`, sorted by name. `None` if there are more than `MAX_ITEMS`.
fn list(top: &Path, folder: &Path) -> io::Result<Option<Vec<FolderItem>>> {
    // One item past the limit is enough to show that there are too many.
    let found = Vec::from_iter(fs::read_dir(top.join(folder))?.take(MAX_ITEMS + 1));
    if found.len() > MAX_ITEMS {
        return Ok(None);
    }
    let mut items = Vec::new();
    for item in found {
        let item = item?;
        items.push(FolderItem { path: folder.join(item.file_name()), metadata: item.metadata()? });
    }
    items.sort_by(|first, second| first.path.cmp(&second.path));
    Ok(Some(items))
}
