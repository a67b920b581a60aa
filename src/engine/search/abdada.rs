//! Simplified ABDADA: which nodes some thread is searching, so that the others can defer them.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

const SLOTS: usize = 1024;

/// A wrong answer only changes the order of the work.
pub(super) struct InProgress([AtomicU32; SLOTS]);

impl InProgress {
    pub(super) fn new() -> InProgress {
        InProgress([const { AtomicU32::new(0) }; SLOTS])
    }

    /// A hash's slot, and the mark that stands for it there. No mark is 0, which is an empty slot.
    fn place(&self, hash: u64) -> (&AtomicU32, u32) {
        (&self.0[hash as usize % SLOTS], (hash >> 32) as u32 | 1)
    }

    /// Whether some thread seems to be searching the node with this hash.
    pub(super) fn contains(&self, hash: u64) -> bool {
        let (slot, mark) = self.place(hash);
        slot.load(Relaxed) == mark
    }

    /// Notes that this thread starts on a node.
    pub(super) fn enter(&self, hash: u64) {
        let (slot, mark) = self.place(hash);
        slot.store(mark, Relaxed);
    }

    /// Notes that this thread is done with a node.
    pub(super) fn leave(&self, hash: u64) {
        let (slot, _) = self.place(hash);
        slot.store(0, Relaxed);
    }
}
