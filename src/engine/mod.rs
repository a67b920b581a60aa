//! The engine behind the pipes: commands in, replies out.
//!
//! Three threads are joined by channels. The reader parses lines, the worker searches, and the
//! dispatcher between them keeps the order and is the only one that writes.

mod channel;
mod dispatcher;
mod game;
mod help;
mod output;
mod queue;
mod reader;
mod session;
#[cfg(test)]
mod tests;
mod worker;

use std::io::{self, BufRead, ErrorKind, Write};

use anyhow::Context;

use dispatcher::Dispatcher;
use output::Output;
pub(crate) use output::exit_when_stdout_closes;
use session::Session;
use worker::Worker;

/// Runs the engine until `quit`, the end of `input`, or the closing of `output`.
pub(crate) fn run(input: impl BufRead + Send + 'static, output: impl Write) -> anyhow::Result<()> {
    let session = Session::new().context("cannot make the search table")?;
    let worker = Worker::spawn().context("cannot start the search thread")?;
    let batches = reader::spawn(input).context("cannot start the input thread")?;
    let ended: io::Result<()> = Dispatcher::new(session, worker, Output::new(output)).run(&batches);
    match ended {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}
