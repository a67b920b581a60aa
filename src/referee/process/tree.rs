//! A child and all that it has started, as Linux's `/proc` shows them.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use procfs::FromRead;
use procfs::process::{Process, Stat};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

/// A variable that holds the id of the child's group. It gives away a process that has left both
/// the group and its parents, as a daemon does.
pub(super) const GROUP_VARIABLE: &str = "GOBETA_GROUP";

pub(super) struct ProcessTree {
    /// Each id with the time that it started, which tells it from a later process with that id.
    members: HashMap<i32, u64>,
    /// The processes known to be outside the tree. `look` does not read them again, which keeps it
    /// cheap.
    strangers: HashSet<i32>,
    group: i32,
    is_frozen: bool,
}

impl ProcessTree {
    /// A tree of only the `child` so far. The id of its process `group` is also that of the group's
    /// leader: our `Guard`, a shell that kills the group if we die. The guard is no part of the
    /// tree, so it is the first of the `strangers`.
    pub(super) fn new(child: i32, group: i32) -> ProcessTree {
        let mut members = HashMap::new();
        if let Some(stat) = stat(child) {
            members.insert(child, stat.starttime);
        }
        ProcessTree { members, strangers: HashSet::from([group]), group, is_frozen: false }
    }

    /// Adds the processes that have joined the tree, and forgets those that ended. Returns whether
    /// any joined.
    fn look(&mut self) -> bool {
        let Some(all) = all_ids() else { return false };
        self.forget_ended(&all);
        let mut new = Vec::new();
        for id in all {
            if !self.members.contains_key(&id) && !self.strangers.contains(&id) {
                new.extend(stat(id));
            }
        }
        let known = self.members.len();
        // Each that joins may be the parent of another.
        while let Some(place) = new.iter().position(|stat| self.is_ours(stat)) {
            let stat = new.swap_remove(place);
            self.members.insert(stat.pid, stat.starttime);
        }
        self.note_strangers(&new);
        self.members.len() > known
    }

    /// Forgets each process that is not among `all` that now exist, or whose id a later one has
    /// taken.
    fn forget_ended(&mut self, all: &HashSet<i32>) {
        self.strangers.retain(|id| all.contains(id));
        // A process that cannot be read just now, as when files run out, has not gone.
        self.members.retain(|id, started| {
            all.contains(id) && stat(*id).is_none_or(|stat| stat.starttime == *started)
        });
    }

    /// Notes which of the `others` need not be read again. One whose parent ended during this look
    /// has another parent by the next, so it is not noted.
    fn note_strangers(&mut self, others: &[Stat]) {
        let read: HashSet<i32> = others.iter().map(|stat| stat.pid).collect();
        for stat in others {
            if stat.ppid == 0 || read.contains(&stat.ppid) || self.strangers.contains(&stat.ppid) {
                self.strangers.insert(stat.pid);
            }
        }
    }

    /// Whether a process belongs in the tree, by its parent, its group or its `GROUP_VARIABLE`.
    fn is_ours(&self, stat: &Stat) -> bool {
        self.members.contains_key(&stat.ppid)
            || stat.pgrp == self.group
            || group_variable(stat.pid) == Some(self.group)
    }

    /// Returns who is in it now, oldest first. If it is frozen, whatever has woken is stopped again.
    pub(super) fn patrol(&mut self) -> Vec<i32> {
        self.look();
        if self.is_frozen {
            self.signal(Signal::STOP);
        }
        let mut ids = Vec::from_iter(self.members.keys().copied());
        ids.sort_by_key(|id| (self.members.get(id), *id));
        ids
    }

    /// Stops all, and then any that were started meanwhile.
    pub(super) fn freeze(&mut self) {
        const MAX_ROUNDS: usize = 100;
        self.is_frozen = true;
        // A look takes time, which those that are known should not get.
        self.signal(Signal::STOP);
        for _ in 0..MAX_ROUNDS {
            if !self.look() {
                break;
            }
            self.signal(Signal::STOP);
        }
    }

    /// Whether any thread is on a core, or waits for one.
    pub(super) fn is_running(&self) -> bool {
        self.members.keys().any(|&id| has_running_thread(id))
    }

    pub(super) fn thaw(&mut self) {
        self.is_frozen = false;
        self.look();
        self.signal(Signal::CONT);
    }

    /// Kills all. It freezes first, since the children of a dead process can no longer be traced.
    pub(super) fn kill(&mut self) {
        self.freeze();
        self.signal(Signal::KILL);
    }

    fn signal(&self, signal: Signal) {
        for id in self.members.keys().filter_map(|&id| Pid::from_raw(id)) {
            // If it leads a group, this also reaches a child that is only now being forked.
            let _ = kill_process_group(id, signal);
            let _ = kill_process(id, signal);
        }
    }
}

/// The id of every process. `procfs::all_processes` would open each, at every look.
fn all_ids() -> Option<HashSet<i32>> {
    let items = fs::read_dir("/proc").ok()?.flatten();
    Some(items.filter_map(|item| item.file_name().to_str()?.parse().ok()).collect())
}

fn has_running_thread(id: i32) -> bool {
    let Ok(threads) = fs::read_dir(format!("/proc/{id}/task")) else { return false };
    let mut stats = threads.flatten().filter_map(|thread| read_stat(thread.path().join("stat")));
    stats.any(|stat| stat.state == 'R')
}

fn stat(id: i32) -> Option<Stat> {
    read_stat(format!("/proc/{id}/stat"))
}

/// Parses a `stat` file. It holds the process's name, which may be any bytes.
fn read_stat(path: impl AsRef<Path>) -> Option<Stat> {
    let bytes = fs::read(path).ok()?;
    Stat::from_read(String::from_utf8_lossy(&bytes).as_bytes()).ok()
}

/// The value of `GROUP_VARIABLE` in a process's environment, if it has one that we may read.
fn group_variable(id: i32) -> Option<i32> {
    let variables = Process::new(id).ok()?.environ().ok()?;
    variables.get(OsStr::new(GROUP_VARIABLE))?.to_str()?.parse().ok()
}
