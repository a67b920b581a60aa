//! The names and the version of a match's files.

use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::ensure;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::rules::Rules;

pub(super) const GAMES: &str = "games.jsonl";
pub(super) const MANIFEST: &str = "match.json";
pub(super) const PGN: &str = "games.pgn";
pub(super) const RULINGS: &str = "rulings.jsonl";

/// The version of a `match.json` with a roster. A reader that knows none would count every game.
pub(super) const ROSTER_VERSION: u32 = 3;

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
/// A file has the oldest version that can hold its contents, so any later one holds what we do not
/// know. `version` gives the one that it has, and the one that it needs.
pub(crate) fn from_json<T: DeserializeOwned>(
    text: &str,
    version: fn(&T) -> (u32, u32),
) -> anyhow::Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
        #[serde(flatten)]
        rules: Option<Rules>,
        settings: Option<Rules>,
        roster: Option<IgnoredAny>,
    }
    let parsed = serde_json::from_str::<T>(text);
    let (found, known) = match &parsed {
        Ok(value) => version(value),
        Err(_) => serde_json::from_str::<Versioned>(text).map_or((1, 1), |any| {
            let rules = any.rules.or(any.settings).unwrap_or_default();
            (any.version, any.roster.map_or(rules.file_version(), |_| ROSTER_VERSION))
        }),
    };
    ensure!(found <= known, "expected format version {known}, found {found}; update gobeta");
    Ok(parsed?)
}
