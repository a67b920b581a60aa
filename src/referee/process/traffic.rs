//! The lines that went to and from a child: the last few to explain a failure, and more for a log.

use std::collections::VecDeque;
use std::mem::take;
use std::time::Instant;

use crate::io::sanitise;

/// The longest line that is read in full, in bytes. The rest of a longer one is dropped.
pub(super) const MAX_LINE: usize = 1 << 16;
const TAIL_LINES: usize = 20;
/// In bytes. A `position` with the moves of an ordinary game fits.
const TAIL_WIDTH: usize = 400;
const LOG_WIDTH: usize = 1 << 12;
/// The bytes that a log keeps of a flood's start, and of its end.
const LOG_HALF: usize = 124 << 10;
/// The most bytes that a log adds to a line, with its time and its mark.
const LOG_PREFIX: usize = 24;

pub(crate) struct LogLine {
    pub(crate) time: Instant,
    /// `>` was sent, `<` was heard and `!` came on standard error.
    pub(crate) mark: char,
    /// Safe to print.
    pub(crate) text: String,
}

impl LogLine {
    /// The most that it takes in a log, with its time.
    fn size(&self) -> usize {
        self.text.len() + LOG_PREFIX
    }
}

pub(super) struct Traffic {
    /// The last lines, each after its mark, which is as in a `LogLine`.
    tail: VecDeque<(char, String)>,
    log: Option<Log>,
}

#[derive(Default)]
struct Log {
    start: Vec<LogLine>,
    end: VecDeque<LogLine>,
    start_bytes: usize,
    end_bytes: usize,
    dropped: u64,
}

impl Traffic {
    pub(super) fn new(logged: bool) -> Traffic {
        let log = if logged { Some(Log::default()) } else { None };
        Traffic { tail: VecDeque::new(), log }
    }

    /// Notes a line, with a `mark` as in a `LogLine`, among the last few and in the log if one is
    /// kept.
    pub(super) fn push(&mut self, mark: char, line: &str) {
        log::debug!("{mark} {}", line.escape_debug());
        if self.tail.len() == TAIL_LINES {
            self.tail.pop_front();
        }
        self.tail.push_back((mark, shortened(line, TAIL_WIDTH)));
        if let Some(log) = &mut self.log {
            let text = sanitise(shortened(line, LOG_WIDTH));
            log.push(LogLine { time: Instant::now(), mark, text });
        }
    }

    /// The last lines with their marks, shortened and safe to print.
    pub(super) fn tail(&self) -> impl Iterator<Item = (char, String)> {
        self.tail.iter().map(|(mark, line)| (*mark, sanitise(line)))
    }

    /// Takes the lines logged so far, with a note where some were dropped. It is empty if no log is
    /// kept.
    pub(super) fn take_log(&mut self) -> Vec<LogLine> {
        let Some(log) = &mut self.log else { return Vec::new() };
        let Log { mut start, end, dropped, .. } = take(log);
        if dropped > 0
            && let Some(next) = end.front()
        {
            let text = format!("{dropped} lines are left out");
            start.push(LogLine { time: next.time, mark: '#', text });
        }
        start.extend(end);
        start
    }
}

impl Log {
    /// Adds a line to the start while that has room, and then to the end, which drops its oldest.
    fn push(&mut self, line: LogLine) {
        if self.end.is_empty() && self.start_bytes + line.size() <= LOG_HALF {
            self.start_bytes += line.size();
            self.start.push(line);
            return;
        }
        self.end_bytes += line.size();
        self.end.push_back(line);
        while self.end_bytes > LOG_HALF
            && let Some(oldest) = self.end.pop_front()
        {
            self.end_bytes -= oldest.size();
            self.dropped += 1;
        }
    }
}

fn shortened(line: &str, width: usize) -> String {
    let (start, rest) = line.split_at(line.floor_char_boundary(width));
    if rest.is_empty() { start.to_owned() } else { format!("{start}...") }
}
