//! A transcript's file exactly as it was saved, so that `--bless` changes only what it means to.

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use crate::io::LineReader;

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

/// The file with an edit made to each line, in the encoding that it had.
pub(super) fn edited(file: &[u8], edits: &[Edit]) -> Vec<u8> {
    let (encoding, length) = Encoding::for_bom(file).unwrap_or((UTF_8, 0));
    let (mark, text) = file.split_at(length);
    if encoding == UTF_8 {
        // The bytes are not decoded, so a comment in another encoding survives.
        return [mark, &edit_lines(text, edits)].concat();
    }
    let text = edit_lines(encoding.decode_without_bom_handling(text).0.as_bytes(), edits);
    let pair = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
    mark.iter()
        .copied()
        .chain(String::from_utf8_lossy(&text).encode_utf16().flat_map(pair))
        .collect()
}

/// New lines are indented and ended as the one that they follow.
fn edit_lines(text: &[u8], edits: &[Edit]) -> Vec<u8> {
    let lines = text.chunk_by(|&one, &next| one != b'\n' && (one != b'\r' || next == b'\n'));
    let mut out = Vec::new();
    let mut ending: &[u8] = b"\n";
    for (whole, edit) in lines.zip(edits) {
        let length = whole.iter().take_while(|byte| !b"\r\n".contains(byte)).count();
        let (line, own_ending) = whole.split_at(length);
        ending = if own_ending.is_empty() { ending } else { own_ending };
        let indent = &line[..line.len() - line.trim_ascii_start().len()];
        let comment = line.windows(2).position(|pair| matches!(pair, [b' ' | b'\t', b'#']));
        match (&edit.replacement, comment.filter(|_| edit.saves_comment)) {
            (None, _) if edit.added.is_empty() => out.extend(whole),
            (None, _) => out.extend([line, ending].concat()),
            (Some(_), Some(blank)) => out.extend([indent, &line[blank + 1..], ending].concat()),
            (Some(_), None) => {}
        }
        for text in edit.replacement.iter().flatten().chain(&edit.added) {
            out.extend([indent, text.as_bytes(), ending].concat());
        }
    }
    out
}

/// The lines that a file of these bytes is read as.
pub(super) fn lines_of(bytes: &[u8]) -> Vec<String> {
    LineReader::new(bytes).map_while(Result::ok).map(|line| line.text).collect()
}
