//! Starts a search's extra threads.

use std::thread::{self, Scope, ScopedJoinHandle};

/// Starts a thread away from the caller's core. `None` if the system has no more threads.
///
/// Linux may put a new thread on its parent's core, and leave it there for longer than a move.
pub(super) fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Option<ScopedJoinHandle<'scope, T>> {
    #[cfg(target_os = "linux")]
    let work = away_from_this_core(work);
    let helper = thread::Builder::new().spawn_scoped(scope, work).ok();
    // It cannot leave this core before it has run.
    thread::yield_now();
    helper
}

/// The same work, which first leaves the core that the caller is on now.
#[cfg(target_os = "linux")]
fn away_from_this_core<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    let core = rustix::thread::sched_getcpu();
    move || {
        if let Err(error) = leave(core) {
            log::debug!("a helper stays on core {core}: {error}");
        }
        work()
    }
}

/// Moves this thread off `core`, and leaves it free to go anywhere afterwards.
#[cfg(target_os = "linux")]
fn leave(core: usize) -> rustix::io::Result<()> {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
    if sched_getcpu() != core || core >= CpuSet::MAX_CPU {
        return Ok(());
    }
    let allowed = sched_getaffinity(None)?;
    let mut others = allowed;
    others.unset(core);
    sched_setaffinity(None, &others)?;
    sched_setaffinity(None, &allowed)
}
