//! The thread that reads input and parses it into commands.

use std::io::{self, BufRead};
use std::thread;
use std::time::Instant;

use crossbeam_channel::{Receiver, bounded};

use super::channel::send;
use crate::engine::protocol::{BadCommand, Command, parse_command};
use crate::io::{LineReader, TextLine};

/// How many batches the reader may be ahead by. Few, since each may hold a line of 1 MiB.
const READ_AHEAD: usize = 2;

/// A line that was neither blank nor a comment.
pub(super) struct Incoming {
    pub(super) command: Result<Command, BadCommand>,
    /// The length of the line.
    pub(super) bytes: usize,
}

/// The commands that one read brought, and when. They cross between threads together.
pub(super) type Batch = (Vec<Incoming>, Instant);

/// Starts the reader. The channel closes at the end of input.
pub(super) fn spawn(input: impl BufRead + Send + 'static) -> io::Result<Receiver<Batch>> {
    let (sender, batches) = bounded(READ_AHEAD);
    thread::Builder::new().name("reader".into()).spawn(move || {
        let mut lines = LineReader::new(input);
        let mut batch = Vec::new();
        while let Some(line) = lines.next() {
            batch.extend(incoming(&line));
            if lines.has_line_ready() || batch.is_empty() {
                continue;
            }
            if send(&sender, (std::mem::take(&mut batch), Instant::now())).is_err() || line.is_err()
            {
                break;
            }
        }
    })?;
    Ok(batches)
}

fn incoming(line: &io::Result<TextLine>) -> Option<Incoming> {
    match line {
        Ok(line) => {
            log::debug!("> {}", line.text.escape_debug());
            Some(Incoming { command: parse_command(line)?, bytes: line.text.len() })
        }
        Err(error) => {
            let cause = format!("cannot read standard input: {error}");
            Some(Incoming { command: Err(BadCommand { verb: None, cause }), bytes: 0 })
        }
    }
}
