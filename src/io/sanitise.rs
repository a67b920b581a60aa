//! Makes text from users and other programs safe to print.

use std::fmt::Display;

/// The text as one line that cannot steer a terminal.
pub(crate) fn sanitise(text: impl Display) -> String {
    text.to_string().replace('\t', " ").replace(char::is_control, "\u{fffd}")
}

/// The start of some untrusted text, made safe to quote on one line.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 64;
    let is_unsafe = |c: char| c.is_control() || (c.is_whitespace() && c != ' ');
    let start: String = text.chars().take(LONGEST).collect();
    let ellipsis = if start.len() < text.len() { "..." } else { "" };
    start.replace(is_unsafe, "\u{fffd}") + ellipsis
}

/// An error's text: what belongs somewhere, and the first word of what was `found` there.
pub(crate) fn expected(what: &str, found: &str) -> String {
    match found.split_whitespace().next() {
        Some(word) => format!("expected {what}, found '{}'", excerpt(word)),
        None => format!("expected {what}, found nothing"),
    }
}

/// Escapes text that has no control characters. U+FFFE and U+FFFF are replaced, since XML allows
/// them in no form.
pub(crate) fn escape_xml(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
