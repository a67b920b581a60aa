//! Reads a child's standard error all the time, so that the child never blocks on it.

use std::io::{self, BufReader};
use std::process::ChildStderr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, bounded};

use super::traffic::{MAX_LINE, Traffic};
use crate::io::LineBuffer;

pub(super) struct Stderr {
    lines: Arc<Mutex<Traffic>>,
    /// Disconnects at the end of the pipe.
    ended: Receiver<()>,
}

impl Stderr {
    /// Starts a thread that reads the pipe. With `logged`, more than its last few lines are kept.
    pub(super) fn spawn(pipe: ChildStderr, logged: bool) -> io::Result<Stderr> {
        let (running, ended) = bounded(0);
        let lines = Arc::new(Mutex::new(Traffic::new(logged)));
        let shared = Arc::downgrade(&lines);
        thread::Builder::new().name("stderr".into()).spawn(move || {
            read_lines(pipe, &shared);
            drop(running);
        })?;
        Ok(Stderr { lines, ended })
    }

    /// Waits for the last words of a child that has exited. Its own children may hold the pipe open.
    pub(super) fn settle(&self) {
        let _ = self.ended.recv_timeout(Duration::from_millis(500));
    }

    pub(super) fn lines(&self) -> MutexGuard<'_, Traffic> {
        self.lines.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Reads until the pipe ends, or nobody wants the lines.
fn read_lines(pipe: ChildStderr, lines: &Weak<Mutex<Traffic>>) {
    let mut pipe = BufReader::new(pipe);
    let mut buffer = LineBuffer::new(MAX_LINE);
    while let Ok(line) = buffer.read(&mut pipe) {
        let Some(line) = line.or_else(|| buffer.finish()) else { return };
        let Some(lines) = lines.upgrade() else { return };
        lines.lock().unwrap_or_else(PoisonError::into_inner).push('!', &line.text);
    }
}
