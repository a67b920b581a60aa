//! Reading the text of people's files, as their editors and spreadsheets save it.

use std::borrow::Cow;

/// Decodes by a byte-order mark, or as UTF-8, or else in the code page of a Western Windows.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if !is_malformed {
        return text;
    }
    let (western, ..) = encoding_rs::WINDOWS_1252.decode(bytes);
    western
}

/// The text up to the first `end`, or all of it if it has none.
pub(crate) fn before(text: &str, end: char) -> &str {
    text.split_once(end).map_or(text, |(start, _)| start)
}

/// The words of a text, with one space between each two.
pub(crate) fn single_spaced(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
