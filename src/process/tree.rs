//! A child and all that it has started, as Linux's `/proc` shows them.

use std::collections::{HashMap, HashSet};
use std::fs;

use rustix::process::{Pid, Signal, kill_process};

pub(super) struct Tree {
    /// Each id with the time that it started, which tells it from a later process with that id.
    members: HashMap<i32, u64>,
    /// These are read only once, which makes a look cheap.
    strangers: HashSet<i32>,
    group: Option<i32>,
}

struct Stat {
    parent: i32,
    group: i32,
    started: u64,
}

impl Tree {
    /// `guard` leads the child's group, and is no part of the tree.
    pub(super) fn new(child: i32, guard: Option<i32>) -> Tree {
        let members = stat(child).map(|stat| (child, stat.started)).into_iter().collect();
        Tree { members, strangers: guard.into_iter().collect(), group: guard }
    }

    /// Finds who has come and gone. Returns whether anyone came.
    pub(super) fn look(&mut self) -> bool {
        let Ok(entries) = fs::read_dir("/proc") else { return false };
        let all: HashSet<i32> =
            entries.flatten().filter_map(|it| it.file_name().to_str()?.parse().ok()).collect();
        self.strangers.retain(|id| all.contains(id));
        // A process that cannot be read just now, as when files run out, has not gone.
        self.members.retain(|id, started| {
            all.contains(id) && stat(*id).is_none_or(|stat| stat.started == *started)
        });
        let is_new = |id: &i32| !self.members.contains_key(id) && !self.strangers.contains(id);
        let new = all.into_iter().filter(is_new).filter_map(|id| Some((id, stat(id)?)));
        let (mut new, known) = (Vec::from_iter(new), self.members.len());
        while let Some(place) = new.iter().position(|(_, stat)| {
            Some(stat.group) == self.group || self.members.contains_key(&stat.parent)
        }) {
            let (id, stat) = new.swap_remove(place);
            self.members.insert(id, stat.started);
        }
        // One whose parent ended during this look has another parent by the next.
        let read: HashSet<i32> = new.iter().map(|(id, _)| *id).collect();
        for (id, Stat { parent, .. }) in new {
            if parent == 0 || read.contains(&parent) || self.strangers.contains(&parent) {
                self.strangers.insert(id);
            }
        }
        self.members.len() > known
    }

    /// Signals those that the last look found.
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

    /// The memory in use, in KiB, if that is over `limit` now or has been in any one process.
    pub(super) fn excess(&self, limit: u64) -> Option<u64> {
        let statuses = self.members.keys().filter_map(|&id| Some((id, read(id, "status")?)));
        let (mut peak, mut sizes) = (0, Vec::new());
        for (id, status) in statuses {
            peak = peak.max(sum(&status, &["VmHWM:"]));
            sizes.push((id, sum(&status, &["VmRSS:", "VmSwap:"])));
        }
        if peak <= limit && sizes.iter().map(|(_, size)| size).sum::<u64>() <= limit {
            return None;
        }
        // Parents go first. A child that ends in between would have its share counted twice.
        sizes.sort_by_key(|&(id, _)| (self.members.get(&id).copied(), id));
        let is_borrowed = |id| {
            let parent = stat(id).map(|stat| stat.parent);
            parent.is_some_and(|parent| self.members.contains_key(&parent) && is_shared(id, parent))
        };
        // That sum counts a shared page once for each process. The fair one is slow to get.
        let share = |(id, size)| {
            if is_borrowed(id) {
                return 0;
            }
            let gone = || read(id, "status").is_none_or(|status| !status.contains("VmRSS:"));
            match read(id, "smaps_rollup") {
                Some(text) => sum(&text, &["Pss:", "SwapPss:"]),
                None if gone() => 0,
                None => size,
            }
        };
        Some(peak.max(sizes.into_iter().map(share).sum())).filter(|&used| used > limit)
    }
}

/// Whether two processes have one address space, as from a `vfork` until its `exec`.
fn is_shared(one: i32, other: i32) -> bool {
    const KCMP_VM: libc::c_long = 1;
    const UNUSED: libc::c_long = 0;
    let [first, second] = [one, other].map(libc::c_long::from);
    // SAFETY: this kind of comparison takes only numbers, and touches none of our memory.
    match unsafe { libc::syscall(libc::SYS_kcmp, first, second, KCMP_VM, UNUSED, UNUSED) } {
        // Containers often forbid the call.
        -1 => read(one, "statm").is_some_and(|sizes| Some(sizes) == read(other, "statm")),
        order => order == 0,
    }
}

/// The sum of the numbers after these labels.
fn sum(text: &str, labels: &[&str]) -> u64 {
    let number = |line: &str| {
        let rest = labels.iter().find_map(|label| line.strip_prefix(label))?;
        rest.split_whitespace().next()?.parse::<u64>().ok()
    };
    text.lines().filter_map(number).sum()
}

/// A process's name is in these files, and may be any bytes.
fn read(id: i32, file: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(format!("/proc/{id}/{file}")).ok()?).into_owned())
}

fn stat(id: i32) -> Option<Stat> {
    let text = read(id, "stat")?;
    let fields = Vec::from_iter(text.rsplit_once(')')?.1.split_whitespace());
    Some(Stat {
        parent: fields.get(1)?.parse().ok()?,
        group: fields.get(2)?.parse().ok()?,
        started: fields.get(19)?.parse().ok()?,
    })
}
