//! A child and all that it has started, as Linux's `/proc` shows them.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;

use procfs::process::{Process, Stat};
use rustix::process::{Pid, Signal, kill_process};

/// A variable that holds the id of the child's group. It gives away a process that has left both
/// the group and its parents, as a daemon does.
pub(super) const GROUP_VARIABLE: &str = "GOBETA_GROUP";

pub(super) struct Tree {
    /// Each id with the time that it started, which tells it from a later process with that id.
    members: HashMap<i32, u64>,
    /// These are read only once, which makes a look cheap.
    strangers: HashSet<i32>,
    group: i32,
}

impl Tree {
    /// The leader of the child's `group` is no part of the tree.
    pub(super) fn new(child: i32, group: i32) -> Tree {
        let members = stat(child).map(|stat| (child, stat.starttime)).into_iter().collect();
        Tree { members, strangers: HashSet::from([group]), group }
    }

    /// Finds who has come and gone. Returns whether anyone came.
    pub(super) fn look(&mut self) -> bool {
        // `procfs::all_processes` would open every process on the machine, at every look.
        let Ok(entries) = fs::read_dir("/proc") else { return false };
        let all: HashSet<i32> =
            entries.flatten().filter_map(|it| it.file_name().to_str()?.parse().ok()).collect();
        self.strangers.retain(|id| all.contains(id));
        // A process that cannot be read just now, as when files run out, has not gone.
        self.members.retain(|id, started| {
            all.contains(id) && stat(*id).is_none_or(|stat| stat.starttime == *started)
        });
        let is_new = |id: &i32| !self.members.contains_key(id) && !self.strangers.contains(id);
        let mut new = Vec::from_iter(all.into_iter().filter(is_new).filter_map(stat));
        let known = self.members.len();
        while let Some(place) = new.iter().position(|stat| self.is_ours(stat)) {
            let stat = new.swap_remove(place);
            self.members.insert(stat.pid, stat.starttime);
        }
        // One whose parent ended during this look has another parent by the next.
        let read: HashSet<i32> = new.iter().map(|stat| stat.pid).collect();
        for Stat { pid, ppid, .. } in new {
            if ppid == 0 || read.contains(&ppid) || self.strangers.contains(&ppid) {
                self.strangers.insert(pid);
            }
        }
        self.members.len() > known
    }

    fn is_ours(&self, stat: &Stat) -> bool {
        let group = || {
            let variables = Process::new(stat.pid).ok()?.environ().ok()?;
            variables.get(OsStr::new(GROUP_VARIABLE))?.to_str()?.parse().ok()
        };
        self.members.contains_key(&stat.ppid)
            || stat.pgrp == self.group
            || group() == Some(self.group)
    }

    /// Those that the last look found, oldest first.
    pub(super) fn ids(&self) -> Vec<i32> {
        let mut ids = Vec::from_iter(self.members.keys().copied());
        ids.sort_by_key(|id| (self.members.get(id), *id));
        ids
    }

    pub(super) fn signal(&self, signal: Signal) {
        for id in self.members.keys().filter_map(|&id| Pid::from_raw(id)) {
            let _ = kill_process(id, signal);
        }
    }

    /// Stops all, and then any that were started meanwhile.
    pub(super) fn freeze(&mut self) {
        const MAX_ROUNDS: usize = 100;
        self.look();
        for _ in 0..MAX_ROUNDS {
            self.signal(Signal::STOP);
            if !self.look() {
                break;
            }
        }
    }

    /// Freezes first, since the children of a process that has died can no longer be traced.
    pub(super) fn kill(&mut self) {
        self.freeze();
        self.signal(Signal::KILL);
    }
}

fn stat(id: i32) -> Option<Stat> {
    Process::new(id).ok()?.stat().ok()
}
