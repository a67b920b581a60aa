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
    let (encoding, mark_length) = Encoding::for_bom(file).unwrap_or((UTF_8, 0));
    let (byte_order_mark, text) = file.split_at(mark_length);
    let mut out = byte_order_mark.to_vec();
    if encoding == UTF_8 {
        // The bytes are not decoded, so a comment in another encoding survives.
        out.extend(edit_lines(text, edits));
        return out;
    }
    // Any other mark is one of UTF-16.
    let (decoded, _) = encoding.decode_without_bom_handling(text);
    let new_text = edit_lines(decoded.as_bytes(), edits);
    for unit in String::from_utf8_lossy(&new_text).encode_utf16() {
        out.extend(if encoding == UTF_16BE { unit.to_be_bytes() } else { unit.to_le_bytes() });
    }
    out
}

/// The text with an edit made to each line. New lines are indented and ended as the one that they
/// follow.
fn edit_lines(text: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut out = Vec::new();
    // A last line with no ending gets that of the line before, if lines are to follow it.
    let mut ending: &[u8] = b"\n";
    for (whole, edit) in lines_with_endings(text).zip(edits) {
        let length = whole.iter().take_while(|byte| !b"\r\n".contains(byte)).count();
        let (line, own_ending) = whole.split_at(length);
        if !own_ending.is_empty() {
            ending = own_ending;
        }
        let indent = &line[..line.len() - line.trim_ascii_start().len()];
        if let Some(replacement) = &edit.replacement {
            if edit.saves_comment
                && let Some(comment) = trailing_comment(line)
            {
                out.extend([indent, comment, ending].concat());
            }
            for new_line in replacement {
                out.extend([indent, new_line.as_bytes(), ending].concat());
            }
        } else if edit.added.is_empty() {
            out.extend(whole);
        } else {
            out.extend([line, ending].concat());
        }
        for new_line in &edit.added {
            out.extend([indent, new_line.as_bytes(), ending].concat());
        }
    }
    out
}

/// Splits the text after each LF, CRLF or lone CR.
fn lines_with_endings(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|&byte, &next| {
        let ends_line = byte == b'\n' || (byte == b'\r' && next != b'\n');
        !ends_line
    })
}

/// The rest of the line from the first `#` that follows a space or a tab.
fn trailing_comment(line: &[u8]) -> Option<&[u8]> {
    let blank = line.windows(2).position(|pair| matches!(pair, [b' ' | b'\t', b'#']))?;
    Some(&line[blank + 1..])
}

/// The lines that a file of these bytes is read as.
pub(super) fn lines_of(bytes: &[u8]) -> Vec<String> {
    LineReader::new(bytes).map_while(Result::ok).map(|line| line.text).collect()
}
