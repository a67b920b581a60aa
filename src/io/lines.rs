//! Reads lines of text, as people and programs really write them, in bounded memory.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;

/// The longest line that is read, in bytes of UTF-8.
pub(crate) const MAX_LINE: usize = 1 << 20;

/// A line without its ending. Bytes that are not text become U+FFFD.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TextLine {
    pub(crate) text: String,
    /// The line was over the limit, and `text` is only its start.
    pub(crate) cut: bool,
}

/// Holds a line until its LF comes, and no more of it than `limit` bytes.
pub(crate) struct LineBuffer {
    bytes: Vec<u8>,
    limit: usize,
}

impl LineBuffer {
    pub(crate) fn new(limit: usize) -> LineBuffer {
        LineBuffer { bytes: Vec::new(), limit }
    }

    /// The next line, or `None` if `source` runs out before its ending.
    pub(crate) fn read(&mut self, source: &mut impl BufRead) -> io::Result<Option<TextLine>> {
        while source.take(self.limit as u64).read_until(b'\n', &mut self.bytes)? > 0 {
            if self.bytes.ends_with(b"\n") {
                return Ok(self.finish());
            }
            // Room for a CR, and for one byte that shows the line to be too long.
            self.bytes.truncate(self.limit + 2);
        }
        Ok(None)
    }

    /// The line whose ending has not come yet.
    pub(crate) fn unfinished(&self) -> &[u8] {
        &self.bytes
    }

    /// Empties the buffer, and returns what it held as a line without its ending. `None` if it held
    /// nothing.
    pub(crate) fn finish(&mut self) -> Option<TextLine> {
        let bytes = std::mem::take(&mut self.bytes);
        if bytes.is_empty() {
            return None;
        }
        let line = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let text = String::from_utf8_lossy(&line[..line.len().min(self.limit)]).into_owned();
        Some(TextLine { text, cut: line.len() > self.limit })
    }
}

/// Yields lines that end in LF, CRLF, CR or the end of input, from UTF-8 or marked UTF-16.
pub(crate) struct LineReader<R> {
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    buffer: LineBuffer,
    /// The lines that lone CRs made of the last one read.
    ready: VecDeque<TextLine>,
}

impl<R: Read> LineReader<R> {
    pub(crate) fn new(source: R) -> LineReader<R> {
        let source = BufReader::new(DecodeReaderBytes::new(source));
        LineReader { source, buffer: LineBuffer::new(MAX_LINE), ready: VecDeque::new() }
    }

    /// Whether the next line has come already, so that reading it cannot block.
    pub(crate) fn has_line_ready(&self) -> bool {
        !self.ready.is_empty() || self.source.buffer().contains(&b'\n')
    }

    /// Splits `line` at each CR, and queues the parts as lines. Of a line that was cut, only the
    /// first part is kept.
    fn split_at_lone_crs(&mut self, line: &TextLine) {
        for part in line.text.split('\r') {
            // Files that were joined end to end have a byte-order mark on later lines too.
            let text = part.trim_start_matches('\u{feff}').to_owned();
            self.ready.push_back(TextLine { text, cut: line.cut });
            if line.cut {
                break;
            }
        }
    }
}

impl<R: Read> Iterator for LineReader<R> {
    type Item = io::Result<TextLine>;

    fn next(&mut self) -> Option<io::Result<TextLine>> {
        if self.ready.is_empty() {
            let line = match self.buffer.read(&mut self.source) {
                Ok(Some(line)) => line,
                Ok(None) => self.buffer.finish()?,
                Err(error) => return Some(Err(error)),
            };
            self.split_at_lone_crs(&line);
        }
        self.ready.pop_front().map(Ok)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_ending_reads_the_same_in_pieces_of_any_size() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for ending in ["\n", "\r\n", "\r"] {
            let text = ["\u{feff}go", "", "# à", "stop"].join(ending);
            let forms = [utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes)];
            for bytes in forms.into_iter().chain([text.into_bytes()]) {
                for piece in [1, 2, 3, 64] {
                    let lines = LineReader::new(io::BufReader::with_capacity(piece, &bytes[..]));
                    let lines: Vec<String> = lines.map(|line| line.unwrap().text).collect();
                    assert_eq!(lines, ["go", "", "# à", "stop"], "{bytes:?} by {piece}");
                }
            }
        }
    }

    #[test]
    fn a_line_is_ready_only_if_it_is_whole() {
        for (input, ready) in
            [("ugi\nx\n", true), ("go\rx\n", true), ("go\r\n", false), ("go\nx", false)]
        {
            let mut lines = LineReader::new(input.as_bytes());
            lines.next();
            assert_eq!(lines.has_line_ready(), ready, "{input:?}");
        }
    }

    #[test]
    fn a_line_is_cut_only_past_the_limit() {
        let input = format!("{0}\n{0}x\nend", "x".repeat(MAX_LINE));
        let lines = LineReader::new(input.as_bytes()).map(Result::unwrap);
        let lines: Vec<_> = lines.map(|line| (line.text.len(), line.cut)).collect();
        assert_eq!(lines, [(MAX_LINE, false), (MAX_LINE, true), (3, false)]);
    }
}
