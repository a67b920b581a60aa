//! Splits bytes into lines as they come, in bounded memory.

use std::mem::take;

/// A line without its ending. Bytes that are not text become U+FFFD.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    pub(crate) text: String,
    /// The line was over the limit, and `text` is only its start.
    pub(crate) cut: bool,
}

/// What ends a line.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Endings {
    /// LF or CRLF.
    Lf,
    /// A lone CR too.
    Any,
}

impl Endings {
    /// The first line of some bytes or UTF-16, and its ending, which is empty if it has none.
    pub(crate) fn first_line<T: PartialEq + From<u8>>(self, text: &[T]) -> (&[T], &[T]) {
        let crlf = [b'\r', b'\n'].map(T::from);
        let is_ending = |unit: &T| *unit == crlf[1] || self == Endings::Any && *unit == crlf[0];
        let (line, rest) = text.split_at(text.iter().position(is_ending).unwrap_or(text.len()));
        (line, &rest[..if rest.starts_with(&crlf) { 2 } else { rest.len().min(1) }])
    }
}

pub(crate) struct Splitter {
    endings: Endings,
    /// The most bytes that are kept of a line.
    limit: usize,
    /// Bytes that are not yet split, from `taken` on.
    unread: Vec<u8>,
    taken: usize,
    /// The line that is being put together.
    partial: Vec<u8>,
    cut: bool,
    /// The last byte was a CR, so an LF now ends no line.
    after_cr: bool,
}

impl Splitter {
    pub(crate) fn new(endings: Endings, limit: usize) -> Splitter {
        let (unread, partial) = (Vec::new(), Vec::new());
        Splitter { endings, limit, unread, taken: 0, partial, cut: false, after_cr: false }
    }

    /// The bytes that are not yet split, to add to.
    pub(crate) fn unread(&mut self) -> &mut Vec<u8> {
        self.unread.drain(..take(&mut self.taken));
        &mut self.unread
    }

    /// After a line, whether the next one is whole too.
    pub(super) fn has_line(&self) -> bool {
        !self.endings.first_line(&self.unread[self.taken..]).1.is_empty()
    }

    /// The next line, if its ending has come.
    pub(crate) fn next_line(&mut self) -> Option<Line> {
        let first = *self.unread.get(self.taken)?;
        self.taken += usize::from(self.after_cr && first == b'\n');
        let (line, ending) = self.endings.first_line(&self.unread[self.taken..]);
        let room = self.limit - self.partial.len();
        self.partial.extend_from_slice(&line[..line.len().min(room)]);
        self.cut |= line.len() > room;
        self.taken += line.len() + ending.len();
        self.after_cr = ending == b"\r";
        (!ending.is_empty()).then(|| self.finish())
    }

    /// The line whose ending has not come yet.
    pub(crate) fn unfinished(&self) -> &[u8] {
        &self.partial
    }

    /// At the end of input, the line that has no ending.
    pub(crate) fn last_line(&mut self) -> Option<Line> {
        (!self.partial.is_empty()).then(|| self.finish())
    }

    fn finish(&mut self) -> Line {
        let bytes = self.partial.strip_suffix(b"\r").unwrap_or(&self.partial);
        let text = String::from_utf8_lossy(bytes).into_owned();
        self.partial.clear();
        Line { text, cut: take(&mut self.cut) }
    }
}
