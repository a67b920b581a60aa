//! The thread that reads input and parses it into commands.

use std::io::{self, BufRead};
use std::thread;
use std::time::Instant;

use crossbeam_channel::{Receiver, bounded};

use crate::protocol::{BadCommand, Command, LineReader, parse_command};

/// How many commands the reader may be ahead by. Few, since each may come from a line of 1 MiB.
const READ_AHEAD: usize = 4;

/// A line that was neither blank nor a comment.
pub(super) struct Incoming {
    pub(super) command: Result<Command, BadCommand>,
    /// The length of the line.
    pub(super) bytes: usize,
}

/// Starts the reader. Each command comes with the time it was read, and the channel closes at the
/// end of input.
pub(super) fn spawn(
    input: impl BufRead + Send + 'static,
) -> io::Result<Receiver<(Incoming, Instant)>> {
    let (sender, commands) = bounded(READ_AHEAD);
    thread::Builder::new().name("reader".into()).spawn(move || {
        for line in LineReader::new(input) {
            let read_at = Instant::now();
            let (command, bytes) = match &line {
                Ok(line) => {
                    log::debug!("> {}", line.text.escape_debug());
                    let Some(command) = parse_command(line) else { continue };
                    (command, line.text.len())
                }
                Err(error) => {
                    let cause = format!("cannot read standard input: {error}");
                    (Err(BadCommand { verb: None, cause }), 0)
                }
            };
            if sender.send((Incoming { command, bytes }, read_at)).is_err() || line.is_err() {
                break;
            }
        }
    })?;
    Ok(commands)
}
