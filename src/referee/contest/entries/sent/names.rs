//! An entrant's name, which a match takes and which is also a folder's and a file's.

use crate::io::{excerpt, fingerprint};

/// In characters. A match takes 64, and a file's name 255 bytes.
const MAX_NAME: usize = 60;

/// The name that builds of format 1 have.
pub(super) fn name_of_format_1(whole: &str) -> String {
    plain_name(&first_characters(whole, MAX_NAME))
}

/// A name that a match takes. One that is too long ends in a hash, so that it stays distinct.
pub(super) fn entrant_name(whole: &str) -> String {
    let whole = first_characters(whole.trim_start_matches(['.', ' ']), usize::MAX);
    if whole.chars().count() <= MAX_NAME {
        return plain_name(&whole);
    }
    let start = first_characters(&whole, MAX_NAME - 9);
    plain_name(&format!("{start}-{}", &fingerprint([whole])[8..]))
}

/// With single spaces between its words.
fn first_characters(text: &str, count: usize) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ").chars().take(count).collect()
}

/// It is also the name of a folder, so it must lead nowhere else.
pub(super) fn plain_name(name: &str) -> String {
    let name = excerpt(name).replace(['\u{fffd}', '/'], "_");
    let name = if cfg!(windows) { name.replace(['\\', ':'], "_") } else { name };
    if name.trim_matches(['.', ' ']).is_empty() { "_".into() } else { name.trim_end().into() }
}
