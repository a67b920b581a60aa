//! A child's input and output on Unix. They are polled, so a line costs no hand-over between threads.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionbio;

use super::pipe_error::{MAX_UNREAD, PipeError};

/// What a pipe holds by default, so that one read empties it.
const CHUNK: usize = 1 << 16;

pub(super) struct Pipes {
    input: Option<ChildStdin>,
    output: ChildStdout,
    chunk: Vec<u8>,
}

impl Pipes {
    /// Makes both pipes non-blocking, so that no read or write can outlast a deadline.
    pub(super) fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Pipes> {
        ioctl_fionbio(&input, true)?;
        ioctl_fionbio(&output, true)?;
        Ok(Pipes { input: Some(input), output, chunk: vec![0; CHUNK] })
    }

    /// Writes `bytes`, and on a timeout leaves the rest there.
    ///
    /// The child may be waiting to write too, so its output goes to `unread`.
    pub(super) fn write(
        &mut self,
        bytes: &mut &[u8],
        unread: &mut VecDeque<u8>,
        deadline: Instant,
    ) -> Result<(), PipeError> {
        loop {
            let mut input = self.input.as_ref().ok_or(PipeError::Closed)?;
            match input.write(bytes) {
                Ok(count) if count == bytes.len() => return Ok(()),
                Ok(count) => *bytes = &bytes[count..],
                Err(error) if is_transient(&error) => {}
                Err(_) => return Err(PipeError::Closed),
            }
            if Instant::now() > deadline {
                return Err(PipeError::Timeout);
            }
            let mut is_listening = false;
            if unread.len() < MAX_UNREAD {
                is_listening = self.take(unread) != Err(PipeError::Closed);
            }
            let input = self.input.as_ref().ok_or(PipeError::Closed)?;
            let mut ends = vec![PollFd::new(input, PollFlags::OUT)];
            if is_listening {
                ends.push(PollFd::new(&self.output, PollFlags::IN));
            }
            wait(&mut ends, deadline);
        }
    }

    /// Adds the next output to `unread`. It may give up before the deadline.
    pub(super) fn read(
        &mut self,
        unread: &mut VecDeque<u8>,
        deadline: Instant,
    ) -> Result<(), PipeError> {
        wait(&mut [PollFd::new(&self.output, PollFlags::IN)], deadline);
        self.take(unread)
    }

    /// Adds to `unread` the output that has come, without waiting for any.
    fn take(&mut self, unread: &mut VecDeque<u8>) -> Result<(), PipeError> {
        match self.output.read(&mut self.chunk) {
            Err(error) if is_transient(&error) => Err(PipeError::Timeout),
            Ok(0) | Err(_) => Err(PipeError::Closed),
            Ok(count) => {
                unread.extend(&self.chunk[..count]);
                Ok(())
            }
        }
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// Sleeps until a pipe is ready, the deadline or a signal. The caller finds out which by trying.
fn wait(ends: &mut [PollFd<'_>], deadline: Instant) {
    let left = deadline.saturating_duration_since(Instant::now());
    let _ = poll(ends, Some(&Timespec::try_from(left).unwrap_or_default()));
}
