//! Reads a whole text file as people really save it, up to a stated size.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::lines::{LineReader, MAX_LINE};

/// Why a file could not be read as text.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TextError {
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("{0}: expected a file of at most {1} MiB, found a larger one")]
    TooLarge(PathBuf, u64),
    #[error("{0}:{1}: expected a line of at most {MAX_LINE} bytes, found a longer one")]
    LongLine(PathBuf, usize),
    #[error(
        "{0}:{1}: expected text, found NUL bytes; save the file as UTF-8, and a spreadsheet as CSV"
    )]
    NotText(PathBuf, usize),
}

/// Every line of a file of at most `mebibytes`, blank ones too, so that line N is at N - 1.
pub(crate) fn read_text(path: &Path, mebibytes: u64) -> Result<Vec<String>, TextError> {
    let mut lines = Vec::new();
    text_lines(path, mebibytes, |line| {
        lines.push(line);
        Ok::<(), TextError>(())
    })?;
    Ok(lines)
}

/// As `read_text`, but holds only the line that it gives to `visit`.
pub(crate) fn text_lines<E: From<TextError>>(
    path: &Path,
    mebibytes: u64,
    mut visit: impl FnMut(String) -> Result<(), E>,
) -> Result<(), E> {
    let unreadable = |error| TextError::Unreadable(path.to_owned(), error);
    let too_large = || TextError::TooLarge(path.to_owned(), mebibytes).into();
    let limit = mebibytes << 20;
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > limit {
        return Err(too_large());
    }
    // A pipe has no size to ask for. It is too large if it yields the byte after the limit.
    let mut source = file.take(limit + 1);
    for (number, line) in (1..).zip(LineReader::new(&mut source)) {
        let line = line.map_err(unreadable)?;
        if line.text.contains('\0') {
            return Err(TextError::NotText(path.to_owned(), number).into());
        }
        if line.cut {
            return Err(TextError::LongLine(path.to_owned(), number).into());
        }
        visit(line.text)?;
    }
    if source.limit() == 0 { Err(too_large()) } else { Ok(()) }
}

/// Whether `c` is white space, or a quote or separator that a spreadsheet may put around a cell.
pub(crate) fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<Vec<String>, TextError> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), bytes).unwrap();
        read_text(file.path(), 2)
    }

    #[test]
    fn marks_and_line_endings_make_no_difference() {
        for bytes in [&b"a\n\nb\n"[..], b"\xEF\xBB\xBFa\r\n\r\nb", b"\xFF\xFEa\0\n\0\n\0b\0"] {
            assert_eq!(read(bytes).unwrap(), ["a", "", "b"]);
        }
    }

    #[test]
    fn what_is_not_a_small_text_file_is_refused_with_the_cause() {
        assert!(matches!(read(b"a\nb\0"), Err(TextError::NotText(_, 2))));
        assert!(matches!(read(&vec![b'a'; MAX_LINE + 1]), Err(TextError::LongLine(_, 1))));
        assert!(matches!(read(&vec![b'\n'; (2 << 20) + 1]), Err(TextError::TooLarge(_, 2))));
    }
}
