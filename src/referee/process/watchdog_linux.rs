//! Holds a child, and all that it starts, to its limits. It needs no privileges.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use rustix::process::{getpid, set_child_subreaper};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::limits::{Cores, Excess, ProcessLimits};
use super::memory::{Meter, live_thread};
use super::sandbox_usage::SandboxUsage;
use super::tree::{GROUP_VARIABLE, ProcessTree};

/// How often the program is looked at.
const PERIOD: Duration = Duration::from_millis(10);
/// How long a program that has been told to stop is waited for.
const MAX_STOPPING: Duration = Duration::from_secs(5);

/// The cores that we may run on, or `None` on a system where no limit can be set.
pub(crate) fn usable_cores() -> Option<Cores> {
    let set = sched_getaffinity(None).ok()?;
    Some(Cores((0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core)).collect()))
}

/// Dropping it kills the whole tree.
pub(super) struct Watchdog(Arc<Watched>);

struct Watched {
    tree: Mutex<ProcessTree>,
    /// It has a lock of its own, since a program could make it slow and so put off being frozen.
    meter: Mutex<Meter>,
    limits: ProcessLimits,
    /// What its sandbox's folder started with.
    copied_bytes: u64,
    excess: OnceLock<Excess>,
}

impl Watchdog {
    /// Sets up the command so that, from its first instruction, the program keeps to its cores and
    /// all that it starts can be traced. `group` is the id of its process group, if that is known
    /// yet.
    pub(super) fn prepare(command: &mut Command, group: Option<u32>, limits: &ProcessLimits) {
        let is_watched = limits.are_watched();
        if !is_watched && limits.cores.is_none() {
            return;
        }
        if let Some(group) = group {
            command.env(GROUP_VARIABLE, group.to_string());
        }
        let cores = limits.cores.as_ref().map(cpu_set);
        let set_up = move || {
            if is_watched {
                // Its orphans become its own children, and so stay in its tree.
                set_child_subreaper(Some(getpid()))?;
            }
            if let Some(cores) = &cores {
                sched_setaffinity(None, cores)?;
            }
            Ok(())
        };
        // SAFETY: between fork and exec this only makes system calls, and neither allocates nor locks.
        unsafe { command.pre_exec(set_up) };
    }

    /// Starts a thread that watches the `child`, if its limits need one.
    pub(super) fn start(
        child: u32,
        group: u32,
        limits: &ProcessLimits,
        copied_bytes: u64,
    ) -> io::Result<Option<Watchdog>> {
        if !limits.are_watched() {
            return Ok(None);
        }
        if limits.memory.is_some() || limits.sandbox.is_some() {
            // If the machine runs out between two looks, the kernel takes the engine and not us.
            let _ = fs::write(format!("/proc/{child}/oom_score_adj"), "1000");
        }
        let watchdog = Watchdog(Arc::new(Watched {
            tree: Mutex::new(ProcessTree::new(child.cast_signed(), group.cast_signed())),
            meter: Mutex::default(),
            limits: limits.clone(),
            copied_bytes,
            excess: OnceLock::new(),
        }));
        let watched = Arc::downgrade(&watchdog.0);
        thread::Builder::new().name("watchdog".into()).spawn(move || keep_watch(&watched))?;
        Ok(Some(watchdog))
    }

    /// The limit that it is over, or has been killed for.
    pub(super) fn excess(&self) -> Option<Excess> {
        self.0.look()
    }

    /// The most memory that the process `id` has held. `None` if it has ended.
    pub(super) fn peak_kibibytes(id: u32) -> Option<u64> {
        live_thread(id.cast_signed())?.vmhwm
    }

    pub(super) fn freeze(&self) {
        lock(&self.0.tree).freeze();
        if self.0.limits.sandbox.is_some() {
            self.await_standstill();
        }
    }

    /// Waits until no thread runs. One in a long system call would take the opponent's core.
    fn await_standstill(&self) {
        let deadline = Instant::now() + MAX_STOPPING;
        let mut pause = Duration::from_micros(50);
        while lock(&self.0.tree).is_running() && Instant::now() < deadline {
            thread::sleep(pause);
            pause = (pause * 2).min(PERIOD);
        }
    }

    pub(super) fn thaw(&self) {
        lock(&self.0.tree).thaw();
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        lock(&self.0.tree).kill();
    }
}

impl Watched {
    /// Kills the program if it is over a limit, and returns that limit from then on.
    fn look(&self) -> Option<Excess> {
        let mut meter = lock(&self.meter);
        if self.excess.get().is_none()
            && let Err(excess) = self.check_limits(&mut meter)
        {
            let _ = self.excess.set(excess);
            lock(&self.tree).kill();
        }
        self.excess.get().copied()
    }

    /// Measures the program once. The error is the limit that it is over.
    fn check_limits(&self, meter: &mut Meter) -> Result<(), Excess> {
        let ids = lock(&self.tree).patrol();
        let usage = match self.limits.sandbox {
            Some(sandbox) => Some(SandboxUsage::measure(sandbox, self.copied_bytes, &ids)?),
            None => None,
        };
        let Some(limit) = self.limits.memory else { return Ok(()) };
        match meter.excess(&ids, usage, limit.saturating_mul(1 << 20)) {
            Some(bytes) => Err(Excess::Memory { used: bytes.div_ceil(1 << 20), limit }),
            None => Ok(()),
        }
    }
}

/// Looks at the program every `PERIOD`, until it is killed for a limit or its watchdog is dropped.
fn keep_watch(watched: &Weak<Watched>) {
    loop {
        thread::sleep(PERIOD);
        let Some(watched) = watched.upgrade() else { return };
        if watched.look().is_some() {
            return;
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn cpu_set(cores: &Cores) -> CpuSet {
    let mut set = CpuSet::new();
    for &core in &cores.0 {
        set.set(core);
    }
    set
}
