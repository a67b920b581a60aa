//! The names of a match's files, and how a file with a version is read.

use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::ensure;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(super) const GAMES: &str = "games.jsonl";
pub(super) const MANIFEST: &str = "match.json";
pub(super) const PGN: &str = "games.pgn";
pub(super) const RULINGS: &str = "rulings.jsonl";
pub(super) const LOGS: &str = "logs";
pub(super) const LOCK: &str = ".lock";
pub(super) const CONTEST_LOCK: &str = ".contest.lock";
pub(super) const STOP: &str = ".stop";
pub(super) const RULINGS_LOCK: &str = ".rulings.lock";

/// Whether this is a file that `match` or `tune` writes. It must have such a name, and lie beside
/// the lock file that their folders have from the start.
pub(super) fn is_output(path: &Path) -> bool {
    let names =
        [GAMES, MANIFEST, PGN, RULINGS, LOGS, LOCK, STOP, RULINGS_LOCK, "tune.json", "tune.svg"];
    names.iter().any(|name| path.ends_with(name)) && path.with_file_name(LOCK).exists()
}

/// Whether it is a file that is not empty. A device has no length, and may have no end either.
pub(super) fn has_content(path: &Path) -> bool {
    std::fs::metadata(path).is_ok_and(|file| file.len() > 0)
}

/// A time as it is stored: RFC 3339 in UTC, to the millisecond.
pub(super) fn timestamp(time: SystemTime) -> String {
    // The formatter takes only the years from 1970 to 9999.
    let last = UNIX_EPOCH + Duration::from_secs(253_402_300_799);
    humantime::format_rfc3339_millis(time.clamp(UNIX_EPOCH, last)).to_string()
}

/// Reads a JSON object of today's `version`. An older one first goes through `migrate`.
pub(crate) fn from_json<T: DeserializeOwned>(
    text: &str,
    version: u32,
    migrate: impl FnOnce(&mut Value),
) -> anyhow::Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let found = serde_json::from_str::<Versioned>(text)?.version;
    ensure!(found <= version, "expected format version {version}, found {found}; update gobeta");
    if found == version {
        return Ok(serde_json::from_str(text)?);
    }
    // Read as a map, so that a migration can set any key.
    let mut value = Value::Object(serde_json::from_str(text)?);
    migrate(&mut value);
    value["version"] = version.into();
    Ok(serde_json::from_value(value)?)
}

/// Whether any game is stored in a match's folder.
pub(crate) fn has_games(folder: &Path) -> bool {
    has_content(&folder.join(GAMES))
}
