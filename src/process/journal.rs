//! All the lines of one stream with their times, or of a flood its start and its end.

use std::collections::VecDeque;
use std::time::Instant;

/// The bytes that are kept of the start, and of the end.
const HALF: usize = 128 << 10;
/// The longest line that is kept whole, in bytes.
const WIDTH: usize = 1 << 12;
/// What a line takes in a log besides its text, at most.
const OVERHEAD: usize = 24;

pub(crate) struct Entry {
    pub(crate) time: Instant,
    /// `>` was sent, `<` was heard and `!` came on standard error.
    pub(crate) mark: char,
    /// Safe to print.
    pub(crate) text: String,
}

#[derive(Default)]
pub(super) struct Journal {
    start: Vec<Entry>,
    end: VecDeque<Entry>,
    /// The bytes in `start` and in `end`.
    sizes: [usize; 2],
    dropped: u64,
}

impl Journal {
    pub(super) fn push(&mut self, mark: char, line: &str) {
        let mut text = crate::io::sanitise(&line[..line.floor_char_boundary(WIDTH)]);
        if line.len() > WIDTH {
            text += "...";
        }
        let (size, entry) = (text.len() + OVERHEAD, Entry { time: Instant::now(), mark, text });
        if self.end.is_empty() && self.sizes[0] + size <= HALF {
            self.sizes[0] += size;
            return self.start.push(entry);
        }
        self.sizes[1] += size;
        self.end.push_back(entry);
        while self.sizes[1] + WIDTH > HALF
            && let Some(oldest) = self.end.pop_front()
        {
            self.sizes[1] -= oldest.text.len() + OVERHEAD;
            self.dropped += 1;
        }
    }

    /// The lines so far. It starts anew.
    pub(super) fn take(&mut self) -> Vec<Entry> {
        let Journal { mut start, end, dropped, .. } = std::mem::take(self);
        if let Some(next) = end.front().filter(|_| dropped > 0) {
            let text = format!("{dropped} lines are left out");
            start.push(Entry { time: next.time, mark: '#', text });
        }
        start.extend(end);
        start
    }
}
