//! A transcript's file exactly as it was saved, so that `--bless` changes only what it means to.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use crate::io::{Endings, LineReader, encoding_of};

const LF: u16 = b'\n' as u16;

/// What is to become of one line.
#[derive(Clone, Default)]
pub(super) struct Edit {
    /// The lines that take its place. None if it stays.
    pub(super) replacement: Option<Vec<String>>,
    /// It ends in a comment, which is to have a line of its own before those.
    pub(super) saves_comment: bool,
    /// The lines that come after it.
    pub(super) added: Vec<String>,
}

pub(super) struct Source<'a> {
    /// UTF-8 stands for anything that agrees with ASCII, since the bytes are never decoded.
    encoding: &'static Encoding,
    mark: &'a [u8],
    /// The bytes after the mark, or in UTF-16 the pairs of bytes.
    units: Vec<u16>,
}

impl Source<'_> {
    pub(super) fn new(bytes: &[u8]) -> Source<'_> {
        let encoding = encoding_of(bytes).unwrap_or(UTF_8);
        let marked = Encoding::for_bom(bytes).filter(|&(marked, _)| marked == encoding);
        let (mark, text) = bytes.split_at(marked.map_or(0, |(_, length)| length));
        let unit = if encoding == UTF_16BE { u16::from_be_bytes } else { u16::from_le_bytes };
        let units = if encoding == UTF_8 {
            text.iter().copied().map(u16::from).collect()
        } else {
            text.as_chunks().0.iter().copied().map(unit).collect()
        };
        Source { encoding, mark, units }
    }

    /// The file with an edit made to each line. New lines are indented and ended as that one is.
    pub(super) fn edited(&self, edits: &[Edit]) -> Vec<u8> {
        let (mut out, mut ending) = (Vec::new(), &[LF][..]);
        for ((line, own_ending), edit) in self.lines().zip(edits) {
            if edit.replacement.is_none() && edit.added.is_empty() && own_ending.is_empty() {
                out.extend(line);
                break;
            }
            ending = if own_ending.is_empty() { ending } else { own_ending };
            let indent = &line[..line.iter().take_while(|&&unit| is_blank(unit)).count()];
            let mut put = |indent, text: &[u16]| out.extend([indent, text, ending].concat());
            if edit.replacement.is_none() {
                put(&[], line);
            } else if let Some(comment) = comment(line).filter(|_| edit.saves_comment) {
                put(indent, &line[comment]);
            }
            for text in edit.replacement.iter().flatten().chain(&edit.added) {
                put(indent, &self.encode(text));
            }
        }
        self.bytes(&out)
    }

    /// Each line, and its ending.
    fn lines(&self) -> impl Iterator<Item = (&[u16], &[u16])> {
        let mut rest = &self.units[..];
        std::iter::from_fn(move || {
            let (line, ending) = Endings::Any.first_line(Some(rest).filter(|it| !it.is_empty())?);
            rest = &rest[line.len() + ending.len()..];
            Some((line, ending))
        })
    }

    fn encode(&self, text: &str) -> Vec<u16> {
        if self.encoding == UTF_8 {
            text.bytes().map(u16::from).collect()
        } else {
            text.encode_utf16().collect()
        }
    }

    fn bytes(&self, units: &[u16]) -> Vec<u8> {
        let width = if self.encoding == UTF_8 { 1 } else { 2 };
        let pair = if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        let text = units.iter().flat_map(|&unit| pair(unit).into_iter().take(width));
        self.mark.iter().copied().chain(text).collect()
    }
}

fn is_blank(unit: u16) -> bool {
    matches!(u8::try_from(unit), Ok(b' ' | b'\t'))
}

/// From the first word that starts with `#` to the end of the line.
fn comment(line: &[u16]) -> Option<Range<usize>> {
    let before =
        line.windows(2).position(|pair| is_blank(pair[0]) && pair[1] == u16::from(b'#'))?;
    Some(before + 1..line.len())
}

/// The lines that a file of these bytes is read as.
pub(super) fn lines_of(bytes: &[u8]) -> Vec<String> {
    LineReader::new(bytes).map_while(Result::ok).map(|line| line.text).collect()
}
