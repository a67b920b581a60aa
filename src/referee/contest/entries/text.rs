//! Text as editors and spreadsheets save it.

use std::borrow::Cow;

/// By its byte-order mark, or as UTF-8, or else in the code page of a Western Windows.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed { encoding_rs::WINDOWS_1252.decode(bytes).0 } else { text }
}
