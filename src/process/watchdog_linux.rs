//! Holds a child, and all that it starts, to its limits. It needs no privileges.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{fs, io, thread};

use rustix::fs::statvfs;
use rustix::process::{Signal, getpid, set_child_subreaper};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::limits::{Cores, Excess, Limits};
use super::memory::{Meter, live_thread};
use super::sandbox::{MAX_TASKS, SCRATCH, Sandbox};
use super::tree::{GROUP_VARIABLE, Tree};

/// How often memory is measured.
const PERIOD: Duration = Duration::from_millis(10);

/// The cores that we may run on, or `None` on a system where no limit can be set.
pub(crate) fn usable_cores() -> Option<Cores> {
    let set = sched_getaffinity(None).ok()?;
    Some(Cores((0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core)).collect()))
}

/// Dropping it kills the whole tree.
pub(super) struct Watchdog(Arc<Watched>);

struct Watched {
    tree: Mutex<Tree>,
    meter: Mutex<Meter>,
    limits: Limits,
    excess: OnceLock<Excess>,
}

impl Watchdog {
    /// Sets what must hold from the program's first instruction.
    pub(super) fn prepare(command: &mut Command, group: Option<u32>, limits: &Limits) {
        if *limits == Limits::default() {
            return;
        }
        command.envs(group.map(|id| (GROUP_VARIABLE, id.to_string())));
        let cores = limits.cores.as_ref().map(|cores| {
            let mut set = CpuSet::new();
            cores.0.iter().for_each(|&core| set.set(core));
            set
        });
        let is_watched = limits.are_measured() || limits.freeze;
        let set_up = move || {
            if is_watched {
                // Its orphans become its own children, and so stay in its tree.
                set_child_subreaper(Some(getpid()))?;
            }
            Ok(cores.iter().try_for_each(|cores| sched_setaffinity(None, cores))?)
        };
        // SAFETY: between fork and exec this only makes system calls, and neither allocates nor locks.
        unsafe { command.pre_exec(set_up) };
    }

    pub(super) fn start(child: u32, group: u32, limits: &Limits) -> io::Result<Option<Watchdog>> {
        if !limits.are_measured() && !limits.freeze {
            return Ok(None);
        }
        let tree = Mutex::new(Tree::new(child.cast_signed(), group.cast_signed()));
        let watched = Arc::new(Watched {
            tree,
            meter: Mutex::default(),
            limits: limits.clone(),
            excess: OnceLock::new(),
        });
        if limits.are_measured() {
            // If the machine runs out between two looks, the kernel takes the engine and not us.
            let _ = std::fs::write(format!("/proc/{child}/oom_score_adj"), "1000");
            let weak = Arc::downgrade(&watched);
            thread::Builder::new().name("memory".into()).spawn(move || {
                while weak.upgrade().is_some_and(|watched| watched.measure().is_none()) {
                    thread::sleep(PERIOD);
                }
            })?;
        }
        Ok(Some(Watchdog(watched)))
    }

    /// The limit that it is over, or has been killed for.
    pub(super) fn excess(&self) -> Option<Excess> {
        self.0.measure()
    }

    pub(super) fn peak_kibibytes(id: u32) -> Option<u64> {
        live_thread(id.cast_signed())?.vmhwm
    }

    pub(super) fn freeze(&self) {
        self.0.tree().freeze();
    }

    pub(super) fn thaw(&self) {
        let mut tree = self.0.tree();
        tree.look();
        tree.signal(Signal::CONT);
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.0.tree().kill();
    }
}

impl Watched {
    fn tree(&self) -> MutexGuard<'_, Tree> {
        self.tree.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn measure(&self) -> Option<Excess> {
        let mut tree = self.tree();
        if self.excess.get().is_none() && self.limits.are_measured() {
            tree.look();
            let ids = tree.ids();
            let in_sandbox = self.limits.sandbox.and_then(|it| sandbox_excess(it, &ids));
            let _ = self.excess.set(in_sandbox.or_else(|| self.memory_excess(&ids))?);
            tree.kill();
        }
        self.excess.get().copied()
    }

    fn memory_excess(&self, ids: &[i32]) -> Option<Excess> {
        let limit = self.limits.memory?;
        let mut meter = self.meter.lock().unwrap_or_else(PoisonError::into_inner);
        let used = meter.excess(ids, limit.saturating_mul(1 << 20))?;
        Some(Excess::Memory { used: used.div_ceil(1 << 20), limit })
    }
}

/// The kernel does not limit root's processes, and bubblewrap cannot limit a folder's files.
fn sandbox_excess(sandbox: Sandbox, ids: &[i32]) -> Option<Excess> {
    // A folder has a link for each one in it, and two more.
    let threads =
        |id| Some(fs::metadata(format!("/proc/{id}/task")).ok()?.nlink().saturating_sub(2));
    if ids.iter().filter_map(threads).sum::<u64>() > MAX_TASKS {
        return Some(Excess::Tasks);
    }
    // The second is bubblewrap's own process in the sandbox. While it sets up, it sees our folders.
    let inner = ids.get(1)?;
    let scratch = SCRATCH.iter().flat_map(|it| statvfs(format!("/proc/{inner}/root{it}")));
    let mut own = scratch.filter(|it| it.f_blocks * it.f_frsize == sandbox.scratch << 20);
    own.any(|it| it.f_files.saturating_sub(it.f_ffree) > sandbox.files)
        .then_some(Excess::Files(sandbox.files))
}
