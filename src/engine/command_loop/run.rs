//! Starts the threads of the command loop.

use std::io::{self, BufRead, ErrorKind, Write};

use anyhow::Context;

use super::dispatcher::Dispatcher;
use super::output::Output;
use super::reader;
use super::session::Session;
use super::worker::Worker;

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
