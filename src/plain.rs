//! Makes text from users and other programs safe to print.

use std::fmt::Display;

/// The text as one line that cannot steer a terminal.
pub(crate) fn plain(text: impl Display) -> String {
    text.to_string().replace('\t', " ").replace(char::is_control, "\u{fffd}")
}
