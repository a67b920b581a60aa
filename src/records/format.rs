//! The names and the version of a match's files.

use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::ensure;
use serde::de::DeserializeOwned;

use crate::rules::Rules;

pub(super) const GAMES: &str = "games.jsonl";
pub(super) const MANIFEST: &str = "match.json";
pub(super) const PGN: &str = "games.pgn";
pub(super) const RULINGS: &str = "rulings.jsonl";

/// A device has no length, and may have no end either.
pub(super) fn has_content(path: &Path) -> bool {
    std::fs::metadata(path).is_ok_and(|file| file.len() > 0)
}

/// A time as it is stored: RFC 3339 in UTC, to the millisecond.
pub(super) fn timestamp(time: SystemTime) -> String {
    // The formatter takes only the years from 1970 to 9999.
    let last = UNIX_EPOCH + Duration::from_secs(253_402_300_799);
    humantime::format_rfc3339_millis(time.clamp(UNIX_EPOCH, last)).to_string()
}

/// Reads a JSON object with a `version`. A newer one is refused as such, whatever its shape.
///
/// A file has the oldest version that can hold its rules, so any later one holds what we do not know.
pub(crate) fn from_json<T: DeserializeOwned>(
    text: &str,
    version: fn(&T) -> (u32, Rules),
) -> anyhow::Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
        #[serde(flatten)]
        rules: Option<Rules>,
        settings: Option<Rules>,
    }
    let parsed = serde_json::from_str::<T>(text);
    let (found, rules) = match &parsed {
        Ok(value) => version(value),
        Err(_) => serde_json::from_str::<Versioned>(text).map_or((1, Rules::default()), |any| {
            (any.version, any.rules.or(any.settings).unwrap_or_default())
        }),
    };
    let known = rules.file_version();
    ensure!(found <= known, "expected format version {known}, found {found}; update gobeta");
    Ok(parsed?)
}
