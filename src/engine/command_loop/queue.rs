//! The commands that wait for a search to end.

use std::collections::VecDeque;

use super::reader::Incoming;

pub(super) const MAX_COMMANDS: usize = 1 << 16;
pub(super) const MAX_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Queue {
    waiting: VecDeque<Incoming>,
    bytes: usize,
}

impl Queue {
    pub(super) fn push(&mut self, incoming: Incoming) {
        self.bytes += incoming.bytes;
        self.waiting.push_back(incoming);
    }

    pub(super) fn pop(&mut self) -> Option<Incoming> {
        let incoming = self.waiting.pop_front()?;
        self.bytes -= incoming.bytes;
        Some(incoming)
    }

    pub(super) fn is_full(&self) -> bool {
        self.waiting.len() >= MAX_COMMANDS || self.bytes >= MAX_BYTES
    }
}
