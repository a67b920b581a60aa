//! How much memory some processes hold, as Linux's `/proc` shows it.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use procfs::process::{FDPermissions, FDTarget, MMapPath, MemoryMaps, Process, Status};
use procfs::{Current, FromRead, SharedMemorySegments};

/// Shared memory is in no process's figures unless it is mapped, and it can outlive its maker.
#[derive(Default)]
pub(super) struct Meter {
    /// Every process that was measured.
    seen: HashSet<i32>,
    /// The files in `/dev/shm` that they have written to.
    files: HashSet<PathBuf>,
}

impl Meter {
    /// The bytes in use, if that is over `limit` now or has been in any one process.
    ///
    /// Parents come first in `ids`, or a child that ends meanwhile would have its share counted twice.
    pub(super) fn excess(&mut self, ids: &[i32], limit: u64) -> Option<u64> {
        self.seen.extend(ids);
        let threads = Vec::from_iter(ids.iter().filter_map(|&id| live_thread(id)));
        let (files, segments) = (self.memory_files(&threads), self.segments());
        let shared: u64 = files.values().chain(segments.values()).sum();
        let peak = threads.iter().filter_map(|it| it.vmhwm).max().unwrap_or(0) << 10;
        // This sum counts a shared page once for each process. The fair one is slow to get.
        if peak <= limit && shared + threads.iter().map(resident).sum::<u64>() <= limit {
            return None;
        }
        let share = |thread: &Status| {
            let Some(maps) = read::<MemoryMaps>(thread.pid, "smaps") else {
                return live_thread(thread.tgid).as_ref().map_or(0, resident);
            };
            let own = maps.iter().filter(|map| match map.pathname {
                MMapPath::Vsys(_) => !segments.contains_key(&map.inode),
                // A private copy of a page is no part of the file.
                _ => !(files.contains_key(&map.inode) && map.perms.as_str().ends_with('s')),
            });
            let sizes = own.flat_map(|map| ["Pss", "SwapPss"].map(|it| map.extension.map.get(it)));
            sizes.flatten().sum::<u64>() + unmapped(thread)
        };
        let owners = threads.iter().filter(|it| !(ids.contains(&it.ppid) && borrows_memory(it)));
        Some(peak.max(shared + owners.map(share).sum::<u64>())).filter(|&used| used > limit)
    }

    /// The bytes of each `memfd` that is open, and of each file written in `/dev/shm`, by inode.
    fn memory_files(&mut self, threads: &[Status]) -> HashMap<u64, u64> {
        let mut open = Vec::new();
        for id in threads.iter().map(|thread| thread.pid) {
            for file in Process::new(id).and_then(|it| it.fd()).into_iter().flatten().flatten() {
                let is_written = file.mode().contains(FDPermissions::WRITE);
                match file.target {
                    FDTarget::MemFD(_) => {}
                    FDTarget::Path(path) if is_written && path.starts_with("/dev/shm") => {
                        self.files.insert(path);
                    }
                    _ => continue,
                }
                open.push(PathBuf::from(format!("/proc/{id}/fd/{}", file.fd)));
            }
        }
        let files = open.iter().chain(&self.files).flat_map(fs::metadata);
        files.map(|file| (file.ino(), file.blocks() * 512)).collect()
    }

    /// The bytes of each System V segment that they made, by its id.
    fn segments(&self) -> HashMap<u64, u64> {
        let all = SharedMemorySegments::current().into_iter().flat_map(|segments| segments.0);
        let theirs = all.filter(|segment| self.seen.contains(&segment.cpid));
        theirs.map(|segment| (segment.shmid, segment.rss + segment.swap)).collect()
    }
}

/// A process whose first thread has ended shows its memory only through another.
pub(super) fn live_thread(id: i32) -> Option<Status> {
    let status = |id| read::<Status>(id, "status").filter(|status| status.vmrss.is_some());
    status(id).or_else(|| Process::new(id).ok()?.tasks().ok()?.find_map(|it| status(it.ok()?.tid)))
}

fn resident(status: &Status) -> u64 {
    ((status.vmrss.unwrap_or(0) + status.vmswap.unwrap_or(0)) << 10) + unmapped(status)
}

/// Page tables and reserved huge pages, which the other figures leave out.
fn unmapped(status: &Status) -> u64 {
    (status.vmpte.unwrap_or(0) + status.hugetlbpages.unwrap_or(0)) << 10
}

/// Whether it has its parent's address space, as from a `vfork` until its `exec`.
fn borrows_memory(child: &Status) -> bool {
    const KCMP_VM: libc::c_long = 1;
    const UNUSED: libc::c_long = 0;
    let [first, second] = [child.pid, child.ppid].map(libc::c_long::from);
    let sizes = |id| fs::read(format!("/proc/{id}/statm")).ok();
    // SAFETY: this kind of comparison takes only numbers, and touches none of our memory.
    match unsafe { libc::syscall(libc::SYS_kcmp, first, second, KCMP_VM, UNUSED, UNUSED) } {
        // Containers often forbid the call.
        -1 => sizes(child.pid).is_some_and(|own| Some(own) == sizes(child.ppid)),
        order => order == 0,
    }
}

/// These files hold names, which may be any bytes, and `procfs` gives up on all but UTF-8.
fn read<T: FromRead>(id: i32, file: &str) -> Option<T> {
    let bytes = fs::read(format!("/proc/{id}/{file}")).ok()?;
    T::from_read(String::from_utf8_lossy(&bytes).as_bytes()).ok()
}
