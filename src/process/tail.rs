//! The last lines that went to and from a child, kept to explain a failure.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::ChildStderr;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, bounded};

use super::journal::{Entry, Journal};
use crate::io::{Endings, Splitter, sanitise};

const LINES: usize = 20;
/// In bytes. A `position` with the moves of an ordinary game fits.
const WIDTH: usize = 400;
const STDERR_BYTES: usize = 1 << 12;

#[derive(Default)]
pub(super) struct Tail(VecDeque<String>);

impl Tail {
    pub(super) fn push(&mut self, mark: &str, line: &str) {
        let oldest = if self.0.len() == LINES { self.0.pop_front() } else { None };
        let mut kept = oldest.unwrap_or_default();
        let end = (0..=WIDTH.min(line.len())).rfind(|&end| line.is_char_boundary(end));
        let (start, rest) = line.split_at(end.unwrap_or(0));
        kept.clear();
        kept.extend([mark, start, if rest.is_empty() { "" } else { "..." }]);
        self.0.push_back(kept);
    }

    /// Control characters are replaced, so that no line can steer a terminal.
    pub(super) fn lines(&self) -> Vec<String> {
        self.0.iter().map(sanitise).collect()
    }
}

/// Reads standard error all the time, so that the child never blocks on it, and keeps the end.
pub(super) struct Drain {
    heard: Arc<Mutex<Heard>>,
    /// Disconnects at the end of the pipe.
    ended: Receiver<()>,
}

struct Heard {
    bytes: Vec<u8>,
    journal: Option<(Splitter, Journal)>,
}

impl Drain {
    /// With `logged`, it also keeps a journal.
    pub(super) fn spawn(mut pipe: ChildStderr, logged: bool) -> io::Result<Drain> {
        let (running, ended) = bounded(0);
        let journal = logged.then(|| (Splitter::new(Endings::Lf, 1 << 16), Journal::default()));
        let heard = Arc::new(Mutex::new(Heard { bytes: Vec::new(), journal }));
        let shared = Arc::downgrade(&heard);
        thread::Builder::new().name("stderr".into()).spawn(move || {
            let _running = running;
            let mut chunk = [0; 4 * STDERR_BYTES];
            while let Ok(count @ 1..) = pipe.read(&mut chunk)
                && let Some(heard) = shared.upgrade()
            {
                if log::log_enabled!(log::Level::Debug) {
                    String::from_utf8_lossy(&chunk[..count])
                        .lines()
                        .for_each(|line| log::debug!("! {}", line.escape_debug()));
                }
                heard.lock().unwrap_or_else(PoisonError::into_inner).add(&chunk[..count]);
            }
        })?;
        Ok(Drain { heard, ended })
    }

    /// Waits for the last words of a child that has exited. Its own children may hold the pipe open.
    pub(super) fn settle(&self) {
        let _ = self.ended.recv_timeout(Duration::from_millis(500));
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let heard = self.heard.lock().unwrap_or_else(PoisonError::into_inner);
        let mut tail = Tail::default();
        String::from_utf8_lossy(&heard.bytes).lines().for_each(|line| tail.push("", line));
        tail.lines()
    }

    pub(super) fn take_journal(&self) -> Vec<Entry> {
        let mut heard = self.heard.lock().unwrap_or_else(PoisonError::into_inner);
        let Some((lines, journal)) = &mut heard.journal else { return Vec::new() };
        lines.last_line().iter().for_each(|line| journal.push('!', &line.text));
        journal.take()
    }
}

impl Heard {
    fn add(&mut self, chunk: &[u8]) {
        self.bytes.extend_from_slice(chunk);
        self.bytes.drain(..self.bytes.len().saturating_sub(STDERR_BYTES));
        if let Some((lines, journal)) = &mut self.journal {
            lines.unread().extend_from_slice(chunk);
            while let Some(line) = lines.next_line() {
                journal.push('!', &line.text);
            }
        }
    }
}
