//! How much memory some processes hold, as Linux's `/proc` shows it.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

use procfs::process::{
    FDInfo, FDPermissions, FDTarget, MMPermissions, MMapPath, MemoryMap, MemoryMaps, Process,
    Status,
};
use procfs::{Current, FromRead, ProcError, SharedMemorySegments};
use rustix::fs::makedev;

use super::sandbox_usage::SandboxUsage;

/// What a pipe can hold by default.
const PIPE_BYTES: u64 = 64 << 10;
/// The unit of the figures in a process's status.
const KIB: u64 = 1024;
/// The unit in which a file's blocks are counted, on any file system.
const BLOCK_BYTES: u64 = 512;

/// Shared memory is in no process's figures unless it is mapped, and it can outlive its maker.
#[derive(Default)]
pub(super) struct Meter {
    /// Every process that was measured.
    seen: HashSet<i32>,
    /// The files in our `/dev/shm` that they have written to.
    written: HashSet<PathBuf>,
}

/// Memory that is counted once for all the processes.
#[derive(Default)]
struct Shared {
    /// The bytes of each `memfd` that is open, and of each file written in `/dev/shm`, by inode.
    files: HashMap<u64, u64>,
    /// The bytes of each System V segment, by its id.
    segments: HashMap<u64, u64>,
    /// The most bytes that each pipe and socket keeps in pipes, by inode.
    pipes: HashMap<u64, u64>,
    unlisted_files: u64,
    sandbox: Option<SandboxUsage>,
}

impl Meter {
    /// The bytes in use, if that is over `limit` now or has been in any one process.
    ///
    /// Parents come first in `ids`, or a child that ends meanwhile would have its share counted twice.
    pub(super) fn excess(
        &mut self,
        ids: &[i32],
        sandbox: Option<SandboxUsage>,
        limit: u64,
    ) -> Option<u64> {
        self.seen.extend(ids);
        let threads = Vec::from_iter(ids.iter().filter_map(|&id| live_thread(id)));
        let shared = self.shared(&threads, sandbox);
        let peak = threads.iter().filter_map(|thread| thread.vmhwm).max().unwrap_or(0) * KIB;
        // This sum counts a shared page once for each process. The fair one is slow to get.
        let at_most = shared.bytes() + threads.iter().map(resident).sum::<u64>();
        if peak <= limit && at_most <= limit {
            return None;
        }
        let mut sum = shared.bytes();
        for thread in &threads {
            let is_borrower = ids.contains(&thread.ppid) && borrows_memory(thread);
            if !is_borrower {
                sum += fair_share(thread, &shared);
            }
        }
        let used = peak.max(sum);
        if used > limit { Some(used) } else { None }
    }

    /// Measures the files, pipes and segments that these processes hold.
    fn shared(&mut self, threads: &[Status], sandbox: Option<SandboxUsage>) -> Shared {
        let mut shared = Shared { sandbox, ..Shared::default() };
        for thread in threads {
            match Process::new(thread.pid).and_then(|process| process.fd()) {
                Ok(files) => {
                    for file in files.flatten() {
                        self.count_open_file(thread.pid, file, &mut shared);
                    }
                }
                // A process can close its list of files to us, so each is taken to be a pipe.
                Err(ProcError::PermissionDenied(_)) if status_with_memory(thread.pid).is_some() => {
                    shared.unlisted_files += u64::from(thread.fdsize);
                }
                Err(_) => {}
            }
        }
        for path in &self.written {
            shared.add_file(path);
        }
        if let Ok(segments) = SharedMemorySegments::current() {
            for segment in segments.0.iter().filter(|segment| self.seen.contains(&segment.cpid)) {
                shared.segments.insert(segment.shmid, segment.rss + segment.swap);
            }
        }
        shared
    }

    /// Adds to `shared` the memory behind one open file of the process `id`, if it holds any.
    fn count_open_file(&mut self, id: i32, file: FDInfo, shared: &mut Shared) {
        let link = PathBuf::from(format!("/proc/{id}/fd/{}", file.fd));
        let is_written = file.mode().contains(FDPermissions::WRITE);
        let is_sandboxed = shared.sandbox.is_some();
        match file.target {
            FDTarget::MemFD(_) => shared.add_file(&link),
            FDTarget::Pipe(inode) => {
                shared.pipes.insert(inode, PIPE_BYTES);
            }
            FDTarget::Socket(inode) => {
                shared.pipes.insert(inode, files_in_flight(id, file.fd).unwrap_or(0) * PIPE_BYTES);
            }
            // A sandbox's folders are counted whole, but not what a named pipe in them holds.
            FDTarget::Path(_) if is_sandboxed => shared.add_if_named_pipe(&link),
            FDTarget::Path(path) if is_written && path.starts_with("/dev/shm") => {
                shared.add_file(&link);
                self.written.insert(path);
            }
            _ => {}
        }
    }
}

impl Shared {
    fn add_file(&mut self, path: &Path) {
        if let Ok(file) = fs::metadata(path) {
            self.files.insert(file.ino(), file.blocks() * BLOCK_BYTES);
        }
    }

    fn add_if_named_pipe(&mut self, path: &Path) {
        if let Ok(file) = fs::metadata(path)
            && file.file_type().is_fifo()
        {
            self.pipes.insert(file.ino(), PIPE_BYTES);
        }
    }

    fn bytes(&self) -> u64 {
        let parts = self.files.values().chain(self.segments.values()).chain(self.pipes.values());
        let in_sandbox = self.sandbox.as_ref().map_or(0, |usage| usage.bytes);
        parts.sum::<u64>() + self.unlisted_files * PIPE_BYTES + in_sandbox
    }

    /// Whether the pages of a process's map are counted here.
    fn includes(&self, map: &MemoryMap) -> bool {
        if matches!(map.pathname, MMapPath::Vsys(_)) {
            return self.segments.contains_key(&map.inode);
        }
        let (major, minor) = map.dev;
        let device = makedev(major.cast_unsigned(), minor.cast_unsigned());
        let is_scratch = self.sandbox.as_ref().is_some_and(|usage| usage.devices.contains(&device));
        // A private copy of a page is no part of the file.
        let is_shared = map.perms.contains(MMPermissions::SHARED);
        is_shared && (is_scratch || self.files.contains_key(&map.inode))
    }
}

/// A process's bytes, with each page divided among those that have it.
fn fair_share(thread: &Status, shared: &Shared) -> u64 {
    let Some(maps) = read::<MemoryMaps>(thread.pid, "smaps") else {
        return live_thread(thread.tgid).as_ref().map_or(0, resident);
    };
    let mut bytes = unmapped(thread);
    for map in maps.iter().filter(|map| !shared.includes(map)) {
        for figure in ["Pss", "SwapPss"] {
            bytes += map.extension.map.get(figure).unwrap_or(&0);
        }
    }
    bytes
}

/// The open files that were sent to a socket and are not yet received. Each may be a full pipe.
fn files_in_flight(id: i32, socket: i32) -> Option<u64> {
    let facts = fs::read_to_string(format!("/proc/{id}/fdinfo/{socket}")).ok()?;
    facts.lines().find_map(|line| line.strip_prefix("scm_fds:"))?.trim().parse().ok()
}

/// The status of a thread that shows the process's memory. Its first thread may have ended.
pub(super) fn live_thread(id: i32) -> Option<Status> {
    if let Some(status) = status_with_memory(id) {
        return Some(status);
    }
    let threads = Process::new(id).ok()?.tasks().ok()?;
    threads.flatten().find_map(|thread| status_with_memory(thread.tid))
}

/// The status of a process or a thread. `None` if it has ended, and so shows no memory.
fn status_with_memory(id: i32) -> Option<Status> {
    read::<Status>(id, "status").filter(|status| status.vmrss.is_some())
}

/// A process's bytes in memory and in swap, with each shared page counted in full.
fn resident(status: &Status) -> u64 {
    let kibibytes = status.vmrss.unwrap_or(0) + status.vmswap.unwrap_or(0);
    kibibytes * KIB + unmapped(status)
}

/// The bytes of a process's page tables and reserved huge pages, which the other figures leave out.
fn unmapped(status: &Status) -> u64 {
    (status.vmpte.unwrap_or(0) + status.hugetlbpages.unwrap_or(0)) * KIB
}

/// Whether it has its parent's address space, as from a `vfork` until its `exec`.
fn borrows_memory(child: &Status) -> bool {
    const KCMP_VM: libc::c_long = 1;
    const UNUSED: libc::c_long = 0;
    let own = libc::c_long::from(child.pid);
    let parent = libc::c_long::from(child.ppid);
    // SAFETY: this kind of comparison takes only numbers, and touches none of our memory.
    match unsafe { libc::syscall(libc::SYS_kcmp, own, parent, KCMP_VM, UNUSED, UNUSED) } {
        // Containers often forbid the call.
        -1 => has_parents_sizes(child),
        order => order == 0,
    }
}

/// Whether its memory has exactly the sizes of its parent's, which suggests that they are one.
fn has_parents_sizes(child: &Status) -> bool {
    let sizes = |id| fs::read(format!("/proc/{id}/statm")).ok();
    let own = sizes(child.pid);
    own.is_some() && own == sizes(child.ppid)
}

/// Parses a file of `/proc/ID`. It may hold names that are not UTF-8, on which `procfs` gives up.
fn read<T: FromRead>(id: i32, file: &str) -> Option<T> {
    let bytes = fs::read(format!("/proc/{id}/{file}")).ok()?;
    T::from_read(String::from_utf8_lossy(&bytes).as_bytes()).ok()
}
