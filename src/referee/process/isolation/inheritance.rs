//! Keeps from a sandbox what a process would inherit from our caller's shell: open files, limits on
//! resources, ignored signals and the umask.

use std::io;
use std::os::fd::OwnedFd;

use rustix::fs::Mode;
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, umask};

use crate::referee::process::sandbox::{MAX_TASKS, Sandbox};

/// The kernel stops a flood of forks at this, between two looks of the watchdog.
const MAX_FORKS: u64 = 2 * MAX_TASKS;
/// Linux's own default.
const STACK: u64 = 8 << 20;

/// A program may raise none of these past its value. The first two would give it priority.
const FIXED: [(Resource, u64); 6] = [
    (Resource::Nice, 0),
    (Resource::Rtprio, 0),
    (Resource::Core, 0),
    (Resource::Memlock, 64 << 10),
    (Resource::Msgqueue, 800 << 10),
    (Resource::Sigpending, 1024),
];
/// These are lifted. `Nproc` and `Nofile` are set again inside the sandbox.
const LIFTED: [Resource; 10] = [
    Resource::As,
    Resource::Cpu,
    Resource::Data,
    Resource::Fsize,
    Resource::Locks,
    Resource::Nofile,
    Resource::Nproc,
    Resource::Rss,
    Resource::Rttime,
    Resource::Stack,
];
/// With a hard limit under these an entry would fail through no fault of its own.
const NEEDED: [(Resource, u64, &str); 3] = [
    (Resource::Stack, STACK, "the stack (ulimit -s)"),
    (Resource::Nproc, MAX_FORKS, "processes (ulimit -u)"),
    (Resource::Nofile, Sandbox::FOR_PLAY.open_files, "open files (ulimit -n)"),
];

/// The limits that bubblewrap is started with, and those that are set inside it.
pub(super) struct ResourceLimits {
    outside: Vec<(Resource, Rlimit)>,
    open_files: u64,
}

impl ResourceLimits {
    /// The resource limits for a sandbox of this kind. Fails if a hard limit of ours is too low for
    /// an entry.
    pub(super) fn for_sandbox(sandbox: Sandbox) -> io::Result<ResourceLimits> {
        for (resource, needed, name) in NEEDED {
            let highest = highest(resource, Some(needed)).unwrap_or(u64::MAX);
            if highest < needed {
                return Err(io::Error::other(format!(
                    "this shell has a hard limit of {highest} on {name}, and an entry is due \
                     {needed}. Use a shell without that limit"
                )));
            }
        }
        let mut outside = Vec::new();
        for resource in LIFTED {
            let maximum = highest(resource, None);
            let current = if resource == Resource::Stack { Some(STACK) } else { maximum };
            outside.push((resource, Rlimit { current, maximum }));
        }
        for (resource, value) in FIXED {
            let most = highest(resource, Some(value)).unwrap_or(u64::MAX);
            let fixed = Some(value.min(most));
            outside.push((resource, Rlimit { current: fixed, maximum: fixed }));
        }
        let most_files = getrlimit(Resource::Nofile).maximum.unwrap_or(u64::MAX);
        Ok(ResourceLimits { outside, open_files: sandbox.open_files.min(most_files) })
    }

    /// The command that sets the other limits inside the sandbox. Set outside, the limit on
    /// processes would count all the user's.
    pub(super) fn inside(&self, file_size: Option<u64>) -> Vec<String> {
        let mut words = vec![
            "/usr/bin/prlimit".to_owned(),
            format!("--nproc={MAX_FORKS}"),
            format!("--nofile={}", self.open_files),
        ];
        let most_bytes = getrlimit(Resource::Fsize).maximum.unwrap_or(u64::MAX);
        if let Some(bytes) = file_size {
            words.push(format!("--fsize={}", bytes.min(most_bytes)));
        }
        words.push("--".to_owned());
        words
    }
}

/// Our hard limit, after a try to raise it to `wanted`, which takes a privilege. `None` is no limit.
fn highest(resource: Resource, wanted: Option<u64>) -> Option<u64> {
    let ours = getrlimit(resource);
    let is_enough = ours.maximum.unwrap_or(u64::MAX) >= wanted.unwrap_or(u64::MAX);
    if !is_enough && setrlimit(resource, Rlimit { maximum: wanted, ..ours }).is_ok() {
        return wanted;
    }
    ours.maximum
}

/// Resets a child between fork and exec. It keeps only its three streams and the `passed` files.
pub(super) fn disinherit(limits: &ResourceLimits, passed: &[OwnedFd]) -> io::Result<()> {
    close_others_at_exec()?;
    for file in passed {
        fcntl_setfd(file, FdFlags::empty())?;
    }
    for &(resource, limit) in &limits.outside {
        setrlimit(resource, limit)?;
    }
    umask(Mode::from_raw_mode(0o022));
    reset_signals();
    Ok(())
}

/// Marks every open file but the three standard streams to be closed at exec.
fn close_others_at_exec() -> io::Result<()> {
    let after_stderr: libc::c_uint = 3;
    let flags = libc::CLOSE_RANGE_CLOEXEC;
    // SAFETY: the call takes only numbers, and with this flag it closes nothing yet.
    match unsafe { libc::syscall(libc::SYS_close_range, after_stderr, libc::c_uint::MAX, flags) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Gives every signal its default action, and unblocks them all.
fn reset_signals() {
    const LAST_SIGNAL: libc::c_int = 64;
    for signal in 1..=LAST_SIGNAL {
        // SAFETY: the default action runs none of our code. For a fixed signal the call only fails.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    // SAFETY: a set of all zeros is the empty set, and it outlives the call.
    unsafe {
        let none: libc::sigset_t = std::mem::zeroed();
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}
