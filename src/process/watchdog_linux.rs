//! Holds a child, and all that it starts, to its limits. It needs no privileges.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use rustix::process::{Signal, getpid, set_child_subreaper};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::limits::{Cores, Limits};
use super::memory::{Meter, live_thread};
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
    /// In MiB, as `excess` is.
    memory: Option<u64>,
    excess: OnceLock<u64>,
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
        let is_watched = limits.memory.is_some() || limits.freeze;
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
        if limits.memory.is_none() && !limits.freeze {
            return Ok(None);
        }
        let tree = Mutex::new(Tree::new(child.cast_signed(), group.cast_signed()));
        let watched = Arc::new(Watched {
            tree,
            meter: Mutex::default(),
            memory: limits.memory,
            excess: OnceLock::new(),
        });
        if limits.memory.is_some() {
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

    /// The MiB that it used, if it is over its limit or has been killed for that.
    pub(super) fn excess(&self) -> Option<u64> {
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

    fn measure(&self) -> Option<u64> {
        let (limit, mut tree) = (self.memory?, self.tree());
        if self.excess.get().is_none() {
            tree.look();
            let mut meter = self.meter.lock().unwrap_or_else(PoisonError::into_inner);
            let used = meter.excess(&tree.ids(), limit.saturating_mul(1 << 20))?;
            let _ = self.excess.set(used.div_ceil(1 << 20));
            tree.kill();
        }
        self.excess.get().copied()
    }
}
