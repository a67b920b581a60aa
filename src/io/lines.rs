//! Reads lines of text, as people and programs really write them, in bounded memory.

use std::io::{self, BufRead, ErrorKind};

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::splitter::{Endings, Line, Splitter};

/// The longest line that is read, in bytes of UTF-8.
pub(crate) const MAX_LINE: usize = 1 << 20;
/// How much of a longer line is kept, to name it by.
const KEPT_WHEN_CUT: usize = 256;

/// The encoding of text that starts so, or `None` if that takes more bytes to tell.
///
/// A mark alone may be noise, so an ASCII character in UTF-16 must follow it.
pub(crate) fn encoding_of(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xFF, 0xFE, 1..=127, 0, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, 0, 1..=127, ..] => Some(UTF_16BE),
        [] | [0xFE | 0xFF] | [0xFF, 0xFE] | [0xFE, 0xFF] => None,
        [0xFF, 0xFE, 1..=127] | [0xFE, 0xFF, 0] => None,
        _ => Some(UTF_8),
    }
}

/// Yields lines that end in LF, CRLF, CR or the end of input, from UTF-8 or marked UTF-16.
pub(crate) struct LineReader<R> {
    source: R,
    /// Bytes that are not yet decoded.
    held: Vec<u8>,
    decoder: Option<Decoder>,
    lines: Splitter,
    ended: bool,
}

impl<R: BufRead> LineReader<R> {
    pub(crate) fn new(source: R) -> LineReader<R> {
        let lines = Splitter::new(Endings::Any, MAX_LINE);
        LineReader { source, held: Vec::new(), decoder: None, lines, ended: false }
    }

    /// Whether the next line has come already, so that reading it cannot block.
    pub(crate) fn has_line_ready(&self) -> bool {
        self.lines.has_line()
    }

    /// Decodes what one read brings.
    fn read(&mut self) -> io::Result<()> {
        let bytes = self.source.fill_buf()?;
        let count = bytes.len();
        self.held.extend_from_slice(bytes);
        self.source.consume(count);
        self.ended = count == 0;
        if self.decoder.is_none() {
            let encoding = encoding_of(&self.held).or(self.ended.then_some(UTF_8));
            self.decoder = encoding.map(Encoding::new_decoder_without_bom_handling);
        }
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        let room = decoder.max_utf8_buffer_length(self.held.len()).ok_or(ErrorKind::OutOfMemory)?;
        let mut text = String::with_capacity(room);
        let _ = decoder.decode_to_string(&self.held, &mut text, self.ended);
        self.held.clear();
        self.lines.unread().extend_from_slice(text.as_bytes());
        Ok(())
    }
}

impl<R: BufRead> Iterator for LineReader<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<io::Result<Line>> {
        let Line { mut text, cut } = loop {
            match self.lines.next_line() {
                Some(line) => break line,
                None if self.ended => break self.lines.last_line()?,
                None => match self.read() {
                    Err(error) if error.kind() != ErrorKind::Interrupted => {
                        return Some(Err(error));
                    }
                    _ => {}
                },
            }
        };
        if cut {
            text.truncate(text.floor_char_boundary(KEPT_WHEN_CUT));
        }
        // Files that were joined end to end have a mark on later lines too.
        Some(Ok(Line { text: text.trim_start_matches('\u{feff}').to_owned(), cut }))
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
