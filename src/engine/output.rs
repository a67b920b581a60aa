//! The one way out: whole lines, flushed before the engine waits for anything.

use std::io::{self, BufWriter, Write};

use crate::protocol::Reply;

pub(super) struct Output<W: Write> {
    sink: BufWriter<W>,
    line: Vec<u8>,
}

impl<W: Write> Output<W> {
    pub(super) fn new(sink: W) -> Output<W> {
        Output { sink: BufWriter::new(sink), line: Vec::new() }
    }

    pub(super) fn send(&mut self, reply: &Reply) -> io::Result<()> {
        log::trace!("< {reply}");
        // The buffer takes a line in one piece, so it never spills half of one.
        self.line.clear();
        writeln!(self.line, "{reply}")?;
        self.sink.write_all(&self.line)
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

/// Ends the process when nobody reads standard output any more.
///
/// A failed write shows that too, but a deep search or an idle engine may not write for hours.
#[cfg(unix)]
pub(crate) fn exit_when_stdout_closes() {
    use rustix::event::{PollFd, PollFlags, poll};

    let watch = || {
        let stdout = io::stdout();
        // With no event asked for, only an error or a hang-up ends the wait.
        let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
        while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
        if watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP) {
            log::info!("standard output was closed");
            std::process::exit(0);
        }
    };
    if let Err(error) = std::thread::Builder::new().name("watch".into()).spawn(watch) {
        log::warn!("cannot watch standard output: {error}");
    }
}

/// Elsewhere the next write finds it out.
#[cfg(not(unix))]
pub(crate) fn exit_when_stdout_closes() {}
