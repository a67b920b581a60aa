//! A child's input and output where pipes cannot be polled. A thread blocks on each in our place.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::thread;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, bounded};

use super::pipe_error::{MAX_UNREAD, PipeError};

const CHUNK: usize = 1 << 12;
/// How many writes may wait for the child to read them.
const WAITING_WRITES: usize = 16;

pub(super) struct Pipes {
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
}

impl Pipes {
    pub(super) fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Pipes> {
        let (sender, writes) = bounded::<Vec<u8>>(WAITING_WRITES);
        let (reads, receiver) = bounded(MAX_UNREAD / CHUNK);
        thread::Builder::new().spawn(move || keep_writing(input, &writes))?;
        thread::Builder::new().spawn(move || keep_reading(output, &reads))?;
        Ok(Pipes { input: Some(sender), output: receiver })
    }

    /// Hands `bytes` to the writing thread. The reading thread holds the output meanwhile.
    pub(super) fn write(
        &mut self,
        bytes: &mut &[u8],
        _unread: &mut VecDeque<u8>,
        deadline: Instant,
    ) -> Result<(), PipeError> {
        let input = self.input.as_ref().ok_or(PipeError::Closed)?;
        input
            .send_deadline(bytes.to_vec(), deadline)
            .map_err(|error| pipe_error(error.is_timeout()))
    }

    /// Adds the next output to `unread`.
    pub(super) fn read(
        &mut self,
        unread: &mut VecDeque<u8>,
        deadline: Instant,
    ) -> Result<(), PipeError> {
        let bytes = self.output.recv_deadline(deadline);
        unread.extend(bytes.map_err(|error| pipe_error(error.is_timeout()))?);
        Ok(())
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }
}

fn keep_writing(mut input: ChildStdin, writes: &Receiver<Vec<u8>>) {
    for bytes in writes {
        if input.write_all(&bytes).is_err() {
            return;
        }
    }
}

fn keep_reading(mut output: ChildStdout, reads: &Sender<Vec<u8>>) {
    let mut chunk = [0; CHUNK];
    while let Ok(count @ 1..) = output.read(&mut chunk) {
        if reads.send(chunk[..count].to_vec()).is_err() {
            return;
        }
    }
}

fn pipe_error(timed_out: bool) -> PipeError {
    if timed_out { PipeError::Timeout } else { PipeError::Closed }
}
