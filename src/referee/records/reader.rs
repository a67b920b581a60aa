//! Reads `games.jsonl` a game at a time, so that a file of any size takes the same memory.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::Context;
use serde::de::IgnoredAny;

use super::record::Record;
use crate::io::LineReader;

/// Gives `visit` each game with its line. Returns whether the last line was torn, which means cut
/// short by a crash. Such a line is passed over.
///
/// Damage anywhere else is an error, since no crash of ours can cause it.
pub(super) fn read_games(
    path: &Path,
    mut visit: impl FnMut(Record, &str) -> anyhow::Result<()>,
) -> anyhow::Result<bool> {
    let unreadable = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(unreadable)?;
    let mut torn = None;
    for (number, line) in (1u64..).zip(LineReader::new(BufReader::new(file))) {
        let line = line.with_context(unreadable)?;
        let text = line.text.trim();
        if text.is_empty() {
            continue;
        }
        // Only the last line may be torn.
        if let Some(error) = torn {
            return Err(error);
        }
        match Record::parse(text) {
            Ok(record) => visit(record, text)?,
            Err(error) => {
                let place = format!("{}:{number}", path.display());
                let error = error.context(format!("{place}: cannot read this game"));
                if line.cut || !is_torn(text) {
                    return Err(error);
                }
                torn = Some(error);
            }
        }
    }
    Ok(torn.is_some())
}

/// Whether this is a JSON object that was cut short. A power cut may leave zeros where the rest
/// belongs.
fn is_torn(text: &str) -> bool {
    let written = text.trim_end_matches('\0');
    if written.is_empty() {
        return true;
    }
    let ends_too_soon =
        serde_json::from_str::<IgnoredAny>(written).is_err_and(|error| error.is_eof());
    written.starts_with('{') && ends_too_soon
}
