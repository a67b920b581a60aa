//! What a running sandbox holds that none of its processes shows: files in its folders, and sockets.

use std::fs;
use std::os::unix::fs::MetadataExt;

use rustix::fs::{StatVfsMountFlags, statvfs};

use super::limits::Excess;
use super::sandbox::{FOLDER, MAX_TASKS, Sandbox};

/// What a socket can have sent and not yet read: Linux's default buffer, and one message past it.
const SOCKET_BYTES: u64 = 512 << 10;

#[derive(Default)]
pub(super) struct SandboxUsage {
    pub(super) bytes: u64,
    /// The devices of its scratch folders. What is mapped from them is in `bytes` already.
    pub(super) devices: Vec<u64>,
}

impl SandboxUsage {
    /// What it holds, or the limit that it is over. `ids` are its processes, and its folder started
    /// with `copied_bytes` in it.
    pub(super) fn measure(
        sandbox: Sandbox,
        copied_bytes: u64,
        ids: &[i32],
    ) -> Result<SandboxUsage, Excess> {
        if ids.iter().map(|&id| threads(id)).sum::<u64>() > MAX_TASKS {
            return Err(Excess::Tasks);
        }
        let mut usage = SandboxUsage::default();
        let Some(inner) = ids.iter().find(|&&id| is_inside(id)) else { return Ok(usage) };
        for &folder in sandbox.scratch_folders() {
            let path = format!("/proc/{inner}/root{folder}");
            let Ok(sizes) = statvfs(&path) else { continue };
            // That is the real folder, and its sizes are those of our disk.
            if sizes.f_flag.contains(StatVfsMountFlags::RDONLY) {
                continue;
            }
            if sizes.f_files.saturating_sub(sizes.f_ffree) > sandbox.files {
                return Err(Excess::Files(sandbox.files));
            }
            let bytes = sizes.f_blocks.saturating_sub(sizes.f_bfree) * sizes.f_frsize;
            let at_start = if folder == FOLDER { copied_bytes } else { 0 };
            // Only under an old bubblewrap, which cannot give a folder a size.
            if bytes > at_start + sandbox.scratch_bytes() {
                return Err(Excess::Written(sandbox.scratch));
            }
            usage.bytes += bytes;
            usage.devices.extend(fs::metadata(&path).map(|folder| folder.dev()));
        }
        usage.bytes += sockets(*inner).unwrap_or(0) * SOCKET_BYTES;
        Ok(usage)
    }
}

/// How many threads a process has, or 0 if it has ended.
fn threads(id: i32) -> u64 {
    // A folder has a link for each one in it, and two more.
    fs::metadata(format!("/proc/{id}/task")).map_or(0, |tasks| tasks.nlink().saturating_sub(2))
}

/// Whether a process has the sandbox's root. Bubblewrap's first process stays outside, and its
/// second sees our folders while it sets up.
fn is_inside(id: i32) -> bool {
    let Ok(ours) = fs::metadata("/") else { return false };
    fs::metadata(format!("/proc/{id}/root")).is_ok_and(|root| root.dev() != ours.dev())
}

/// How many sockets a process's network namespace has, even those that no process has open.
fn sockets(id: i32) -> Option<u64> {
    let counts = fs::read_to_string(format!("/proc/{id}/net/sockstat")).ok()?;
    counts.lines().next()?.strip_prefix("sockets: used ")?.parse().ok()
}
