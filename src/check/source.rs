//! A transcript's file exactly as it was saved, so that `--bless` changes only what it means to.

use std::ops::Range;

use crate::io::LineReader;

const CR: u16 = b'\r' as u16;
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

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    /// UTF-8, or anything else that agrees with ASCII.
    Bytes,
    Utf16Little,
    Utf16Big,
}

pub(super) struct Source {
    encoding: Encoding,
    mark: &'static [u8],
    /// The bytes after the mark, or in UTF-16 the pairs of bytes.
    units: Vec<u16>,
}

impl Source {
    pub(super) fn new(bytes: &[u8]) -> Source {
        let (mark, encoding): (&[u8], _) = match bytes {
            [0xFF, 0xFE, 1..=127, 0, ..] => (b"\xFF\xFE", Encoding::Utf16Little),
            [0xFE, 0xFF, 0, 1..=127, ..] => (b"\xFE\xFF", Encoding::Utf16Big),
            [0xEF, 0xBB, 0xBF, ..] => (b"\xEF\xBB\xBF", Encoding::Bytes),
            _ => (b"", Encoding::Bytes),
        };
        let text = &bytes[mark.len()..];
        let pairs = text.as_chunks().0.iter().copied();
        let units = match encoding {
            Encoding::Bytes => text.iter().copied().map(u16::from).collect(),
            Encoding::Utf16Little => pairs.map(u16::from_le_bytes).collect(),
            Encoding::Utf16Big => pairs.map(u16::from_be_bytes).collect(),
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
            let length = rest.iter().take_while(|&&unit| unit != CR && unit != LF).count();
            let (line, after) = Some(rest).filter(|rest| !rest.is_empty())?.split_at(length);
            let ending = if after.starts_with(&[CR, LF]) { 2 } else { after.len().min(1) };
            rest = &after[ending..];
            Some((line, &after[..ending]))
        })
    }

    fn encode(&self, text: &str) -> Vec<u16> {
        match self.encoding {
            Encoding::Bytes => text.bytes().map(u16::from).collect(),
            Encoding::Utf16Little | Encoding::Utf16Big => text.encode_utf16().collect(),
        }
    }

    fn bytes(&self, units: &[u16]) -> Vec<u8> {
        let (mut bytes, units) = (self.mark.to_vec(), units.iter().copied());
        match self.encoding {
            Encoding::Bytes => bytes.extend(units.map(|unit| unit as u8)),
            Encoding::Utf16Little => bytes.extend(units.flat_map(u16::to_le_bytes)),
            Encoding::Utf16Big => bytes.extend(units.flat_map(u16::to_be_bytes)),
        }
        bytes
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
