//! The kinds of sandbox, and their sizes. `isolation` makes them.

#![cfg_attr(
    not(all(target_os = "linux", target_pointer_width = "64", target_endian = "little")),
    allow(dead_code)
)]

/// The most processes and threads in one sandbox. The watchdog ends a program that has more.
pub(super) const MAX_TASKS: u64 = 256;
/// Where the program's own folder is.
pub(super) const FOLDER: &str = "/bot";
pub(super) const HOME: &str = "/tmp";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sandbox {
    pub(super) purpose: Purpose,
    /// What may be written in each scratch folder, in MiB.
    pub(super) scratch: u64,
    /// The most files in each. Even an empty one takes the kernel's memory.
    pub(super) files: u64,
    /// The most files that one process may have open.
    pub(super) open_files: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    /// The program may write in its folder, and is denied all that would give it an edge in a game.
    Play,
    /// Its folder is read-only. It has no opponent, and build tools need more of the system.
    Build,
}

impl Sandbox {
    pub(crate) const FOR_PLAY: Sandbox =
        Sandbox { purpose: Purpose::Play, scratch: 64, files: 10_000, open_files: 256 };
    pub(crate) const FOR_BUILDS: Sandbox =
        Sandbox { purpose: Purpose::Build, scratch: 1024, files: 100_000, open_files: 4096 };

    /// The folders that can be written. Each is in memory, and is gone when the program ends.
    pub(super) fn scratch_folders(self) -> &'static [&'static str] {
        match self.purpose {
            Purpose::Play => &[HOME, "/dev/shm", FOLDER],
            Purpose::Build => &[HOME, "/dev/shm"],
        }
    }

    pub(super) fn scratch_bytes(self) -> u64 {
        self.scratch << 20
    }
}
