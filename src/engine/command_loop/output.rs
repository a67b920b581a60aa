//! The one way out: whole lines, flushed before the engine waits for anything.

use std::io::{self, BufWriter, Write};

use crate::engine::protocol::Reply;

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
