//! An entrant's name, which a match takes and which is also a folder's and a file's.

use crate::io::{excerpt, fingerprint};
use crate::referee::contest::entries::text::single_spaced;

/// In characters. A match takes 64, and a file's name 255 bytes.
const MAX_NAME: usize = 60;
/// How much of its hash ends a name that was cut short.
const HASH_DIGITS: usize = 8;

/// The name that builds of format 1 have.
pub(super) fn name_of_format_1(whole: &str) -> String {
    plain_name(&first_characters(&single_spaced(whole), MAX_NAME))
}

/// A name that a match takes. One that is too long ends in a hash, so that it stays distinct.
pub(super) fn entrant_name(written: &str) -> String {
    let whole = single_spaced(written.trim_start_matches(['.', ' ']));
    if whole.chars().count() <= MAX_NAME {
        return plain_name(&whole);
    }
    let hash = fingerprint([whole.clone()]);
    let end = format!("-{}", &hash[hash.len() - HASH_DIGITS..]);
    let start = first_characters(&whole, MAX_NAME - end.len());
    plain_name(&format!("{start}{end}"))
}

fn first_characters(text: &str, count: usize) -> String {
    text.chars().take(count).collect()
}

/// A name that is safe to print, and that as a folder's name leads nowhere else.
pub(super) fn plain_name(name: &str) -> String {
    let name = excerpt(name).replace(['\u{fffd}', '/'], "_");
    let name = if cfg!(windows) { name.replace(['\\', ':'], "_") } else { name };
    if name.trim_matches(['.', ' ']).is_empty() { "_".into() } else { name.trim_end().into() }
}
