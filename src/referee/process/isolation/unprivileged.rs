//! When we are root, starts bubblewrap as the user `nobody`, so that it makes the same sandbox as
//! it does for any other user.
//!
//! That user cannot enter root's home, or read private files. So before the child gives up root, it
//! mounts what the sandbox is to show on a stage of its own, with `nobody` in the owner's place.

use std::collections::{BTreeMap, btree_map};
use std::ffi::{CStr, CString};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use rustix::fs::{CWD, FileType, Mode, fchown, fstat, mkdir, mknodat};
use rustix::mount::{
    MountFlags, MountPropagationFlags, MoveMountFlags, OpenTreeFlags, mount, mount_change,
    move_mount, open_tree,
};
use rustix::process::{Gid, Uid, geteuid};
use rustix::stdio::{stderr, stdin, stdout};
use rustix::thread::{
    UnshareFlags, set_thread_groups, set_thread_res_gid, set_thread_res_uid, unshare_unsafe,
};

use crate::io::with_advice;

const NOBODY: u32 = 65534;
/// It hides the real folder from this one child, which needs only the system's files besides.
const STAGE: &CStr = c"/tmp";
const SYSTEM: [&str; 7] = ["/usr", "/etc", "/dev/null", "/bin", "/sbin", "/lib", "/lib64"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FileOwner {
    user: u32,
    group: u32,
}

#[derive(Default)]
pub(super) struct Staging(Vec<Staged>);

struct Staged {
    /// A mount that is not yet attached anywhere.
    tree: OwnedFd,
    is_folder: bool,
    place: CString,
}

impl Staging {
    /// An empty stage if we are root. Any other user needs none.
    pub(super) fn if_root() -> Option<Staging> {
        if geteuid().is_root() { Some(Staging::default()) } else { None }
    }

    /// Puts a file or a folder on the stage. Returns the path by which bubblewrap will find it.
    pub(super) fn add(&mut self, path: &Path) -> io::Result<PathBuf> {
        let metadata = fs::metadata(path)?;
        let flags = OpenTreeFlags::OPEN_TREE_CLONE
            | OpenTreeFlags::OPEN_TREE_CLOEXEC
            | OpenTreeFlags::AT_RECURSIVE;
        let tree = open_tree(CWD, path, flags).map_err(|error| {
            let cause = with_advice(&error.into());
            io::Error::other(format!(
                "cannot mount {} for the user nobody: {cause}",
                path.display()
            ))
        })?;
        let owner = FileOwner { user: metadata.uid(), group: metadata.gid() };
        // This fails on some file systems, such as NFS. What all users may read is still shown.
        if let Err(error) = give_to_nobody(&tree, owner) {
            log::debug!("{} keeps its owner in the sandbox: {error}", path.display());
        }
        let place = format!("{}/{}", STAGE.to_string_lossy(), self.0.len());
        let is_folder = metadata.is_dir();
        self.0.push(Staged { tree, is_folder, place: CString::new(place.as_str())? });
        Ok(place.into())
    }

    /// Mounts the stage and becomes `nobody`, in a child between fork and exec.
    pub(super) fn enter(&self) -> io::Result<()> {
        if !self.0.is_empty() {
            self.mount_all()?;
        }
        let group = Gid::from_raw(NOBODY);
        let user = Uid::from_raw(NOBODY);
        // To open `/dev/stderr` is to open its pipe anew, which only the pipe's owner may.
        for stream in [stdin(), stdout(), stderr()] {
            if FileType::from_raw_mode(fstat(stream)?.st_mode) == FileType::Fifo {
                fchown(stream, Some(user), Some(group))?;
            }
        }
        set_thread_groups(&[])?;
        set_thread_res_gid(group, group, group)?;
        set_thread_res_uid(user, user, user)?;
        Ok(())
    }

    /// Attaches each tree to a new stage, which only this process sees.
    fn mount_all(&self) -> io::Result<()> {
        // SAFETY: the table of open files stays as it is.
        unsafe { unshare_unsafe(UnshareFlags::NEWNS) }?;
        mount_change(c"/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
        mount(c"tmpfs", STAGE, c"tmpfs", MountFlags::NOSUID | MountFlags::NODEV, c"mode=755")?;
        for staged in &self.0 {
            let place = staged.place.as_c_str();
            if staged.is_folder {
                mkdir(place, Mode::RWXU)?;
            } else {
                mknodat(CWD, place, FileType::RegularFile, Mode::RUSR, 0)?;
            }
            move_mount(&staged.tree, c"", CWD, place, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?;
        }
        Ok(())
    }
}

/// Whether it is a part of the system that all users may read, and so needs no stage.
pub(super) fn is_public(real: &Path) -> bool {
    let is_system = SYSTEM.iter().any(|folder| real.starts_with(folder));
    let others_may_read =
        |path: &Path| path.metadata().is_ok_and(|facts| facts.mode() & libc::S_IROTH != 0);
    is_system && real.ancestors().all(others_may_read)
}

/// Makes a read-only, id-mapped mount of `tree`, in which the files of `owner` are `nobody`'s.
fn give_to_nobody(tree: &OwnedFd, owner: FileOwner) -> io::Result<()> {
    static NAMESPACES: Mutex<BTreeMap<FileOwner, File>> = Mutex::new(BTreeMap::new());
    let mut namespaces = NAMESPACES.lock().unwrap_or_else(PoisonError::into_inner);
    let namespace = match namespaces.entry(owner) {
        btree_map::Entry::Occupied(known) => known.into_mut(),
        btree_map::Entry::Vacant(place) => place.insert(mapping_namespace(owner)?),
    };
    let attributes = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_IDMAP | libc::MOUNT_ATTR_RDONLY,
        attr_clr: 0,
        propagation: 0,
        userns_fd: namespace.as_raw_fd().cast_unsigned().into(),
    };
    // SAFETY: the kernel only reads the path and the attributes, which outlive the call.
    let outcome = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            tree.as_raw_fd(),
            c"".as_ptr(),
            libc::AT_EMPTY_PATH,
            &raw const attributes,
            size_of_val(&attributes),
        )
    };
    if outcome == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// A user namespace that maps `owner` to `nobody`. It takes a process to make one.
fn mapping_namespace(owner: FileOwner) -> io::Result<File> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", "read end"]).env_clear().stdin(Stdio::piped());
    // SAFETY: between fork and exec this makes one system call, which leaves open files as they are.
    unsafe { command.pre_exec(|| Ok(unshare_unsafe(UnshareFlags::NEWUSER)?)) };
    let mut holder = command.spawn()?;
    let namespace = map_and_open(holder.id(), owner);
    holder.kill()?;
    holder.wait()?;
    namespace
}

/// Maps `owner` to `nobody` in a process's user namespace, and opens that.
fn map_and_open(process: u32, owner: FileOwner) -> io::Result<File> {
    let FileOwner { user, group } = owner;
    fs::write(format!("/proc/{process}/uid_map"), format!("{user} {NOBODY} 1"))?;
    fs::write(format!("/proc/{process}/gid_map"), format!("{group} {NOBODY} 1"))?;
    File::open(format!("/proc/{process}/ns/user"))
}
