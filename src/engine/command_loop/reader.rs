//! The thread that reads input and parses it into commands.

use std::io::{self, BufRead};
use std::thread;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, bounded};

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
pub(super) struct CommandBatch {
    pub(super) commands: Vec<Incoming>,
    pub(super) read_at: Instant,
}

/// Starts the reader. The channel closes at the end of input.
pub(super) fn spawn(input: impl BufRead + Send + 'static) -> io::Result<Receiver<CommandBatch>> {
    let (sender, batches) = bounded(READ_AHEAD);
    thread::Builder::new().name("reader".into()).spawn(move || read_batches(input, &sender))?;
    Ok(batches)
}

/// Sends the commands of `input` until it ends or fails, or nobody listens.
fn read_batches(input: impl BufRead, sender: &Sender<CommandBatch>) {
    let mut lines = LineReader::new(input);
    let mut commands = Vec::new();
    while let Some(line) = lines.next() {
        commands.extend(incoming(&line));
        // A batch is sent only when the next read might block, and never empty.
        if lines.has_line_ready() || commands.is_empty() {
            continue;
        }
        let batch =
            CommandBatch { commands: std::mem::take(&mut commands), read_at: Instant::now() };
        if send(sender, batch).is_err() || line.is_err() {
            break;
        }
    }
}

/// Parses a line that was read. `None` for a blank line or a comment. A failure to read becomes a
/// bad command, to be reported.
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
