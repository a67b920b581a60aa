//! Splits bytes into lines of text, as people and programs really write them, in bounded memory.

use std::collections::VecDeque;
use std::io::{self, BufRead, Chain, ErrorKind, Read};

/// The longest line that is read, in bytes.
pub(crate) const MAX_LINE: usize = 1 << 20;
/// How much of a longer line is kept, to name it by.
const KEPT_WHEN_CUT: usize = 256;

/// A line without its ending or byte-order mark. Bytes that are not text become U+FFFD.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    pub(crate) text: String,
    /// The line was over the limit, and `text` is only its start.
    pub(crate) cut: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

/// Yields lines that end in LF, CRLF, CR or the end of input, from UTF-8 or marked UTF-16.
pub(crate) struct LineReader<R> {
    /// The bytes that were taken to learn the encoding, and then the rest.
    source: Chain<VecDeque<u8>, R>,
    /// Unknown until the first bytes come.
    encoding: Option<Encoding>,
    after_cr: bool,
    line_ready: bool,
}

/// The bytes of a line so far.
#[derive(Default)]
struct Partial {
    bytes: Vec<u8>,
    cut: bool,
}

impl Partial {
    fn push(&mut self, bytes: &[u8]) {
        let room = MAX_LINE - self.bytes.len();
        self.cut |= bytes.len() > room;
        self.bytes.extend_from_slice(&bytes[..bytes.len().min(room)]);
    }

    fn finish(mut self, encoding: Encoding) -> Line {
        if self.cut {
            self.bytes.truncate(KEPT_WHEN_CUT);
        }
        let text = match encoding {
            Encoding::Utf8 => String::from_utf8_lossy(&self.bytes),
            Encoding::Utf16 { big_endian } => {
                let pairs = self.bytes.as_chunks().0.iter();
                let units: Vec<u16> = pairs.map(|&pair| unit(pair, big_endian)).collect();
                String::from_utf16_lossy(&units).into()
            }
        };
        // Files that were joined end to end have a mark on later lines too.
        Line { text: text.trim_start_matches('\u{feff}').to_owned(), cut: self.cut }
    }
}

fn unit(pair: [u8; 2], big_endian: bool) -> u16 {
    if big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) }
}

impl<R: BufRead> LineReader<R> {
    pub(crate) fn new(source: R) -> LineReader<R> {
        LineReader {
            source: VecDeque::new().chain(source),
            encoding: None,
            after_cr: false,
            line_ready: false,
        }
    }

    /// Whether the next line has come already, so that reading it cannot block.
    pub(crate) fn has_line_ready(&self) -> bool {
        self.line_ready
    }

    fn buffer(&mut self) -> io::Result<&[u8]> {
        loop {
            match self.source.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
                Ok([]) => return Ok(&[]),
                Ok(_) => return self.source.fill_buf(),
            }
        }
    }

    fn encoding(&mut self) -> io::Result<Encoding> {
        if let Some(known) = self.encoding {
            return Ok(known);
        }
        // A pipe may bring the mark in pieces, but a short line must not wait for more bytes.
        let ((taken, source), mut start) = (self.source.get_mut(), Vec::new());
        while matches!(start[..], [] | [0xFE | 0xFF] | [0xFF, 0xFE] | [0xFE, 0xFF])
            || matches!(start[..], [0xFF, 0xFE, 1..=127] | [0xFE, 0xFF, 0])
        {
            let Some(byte) = source.bytes().next() else { break };
            start.push(byte?);
        }
        // A mark alone may be noise, so an ASCII character in UTF-16 must follow it.
        let found = match start[..] {
            [0xFF, 0xFE, 1..=127, 0, ..] => Encoding::Utf16 { big_endian: false },
            [0xFE, 0xFF, 0, 1..=127, ..] => Encoding::Utf16 { big_endian: true },
            _ => Encoding::Utf8,
        };
        taken.extend(start);
        Ok(*self.encoding.insert(found))
    }

    /// Reads up to a CR or LF, and returns which it was. `None` is the end of input.
    fn read_utf8(&mut self, line: &mut Partial) -> io::Result<Option<u8>> {
        loop {
            let buffer = self.buffer()?;
            if buffer.is_empty() {
                return Ok(None);
            }
            let is_ending = |byte: &u8| matches!(byte, b'\r' | b'\n');
            let length = buffer.iter().position(is_ending).unwrap_or(buffer.len());
            let ending = buffer.get(length).copied();
            line.push(&buffer[..length]);
            // The byte after this ending may be the LF of a CRLF, which ends no line.
            self.line_ready = buffer.iter().skip(length + 2).any(is_ending);
            self.source.consume(length + usize::from(ending.is_some()));
            if ending.is_some() {
                return Ok(ending);
            }
        }
    }

    /// As `read_utf8`, two bytes at a time.
    fn read_utf16(&mut self, line: &mut Partial, big_endian: bool) -> io::Result<Option<u8>> {
        let mut pair = [0; 2];
        loop {
            match self.source.read_exact(&mut pair) {
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
                other => other?,
            }
            match u8::try_from(unit(pair, big_endian)) {
                Ok(ending @ (b'\r' | b'\n')) => return Ok(Some(ending)),
                _ => line.push(&pair),
            }
        }
    }

    fn read_line(&mut self) -> io::Result<Option<Line>> {
        let encoding = self.encoding()?;
        loop {
            let mut line = Partial::default();
            let ending = match encoding {
                Encoding::Utf8 => self.read_utf8(&mut line)?,
                Encoding::Utf16 { big_endian } => self.read_utf16(&mut line, big_endian)?,
            };
            let after_cr = std::mem::replace(&mut self.after_cr, ending == Some(b'\r'));
            match ending {
                None if line.bytes.is_empty() => return Ok(None),
                Some(b'\n') if after_cr && line.bytes.is_empty() => {}
                _ => return Ok(Some(line.finish(encoding))),
            }
        }
    }
}

impl<R: BufRead> Iterator for LineReader<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<io::Result<Line>> {
        self.read_line().transpose()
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
            [("go\nx\n", true), ("go\r\nx\r", true), ("go\r\n", false), ("go\nx", false)]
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
        assert_eq!(lines, [(MAX_LINE, false), (KEPT_WHEN_CUT, true), (3, false)]);
    }
}
