//! The names and the version of a match's files.

use anyhow::ensure;
use serde::de::DeserializeOwned;

/// The newest version of `games.jsonl` and of `match.json`. A file has the oldest that can hold it.
pub(super) const VERSION: u32 = 2;

pub(super) const GAMES: &str = "games.jsonl";
pub(super) const MANIFEST: &str = "match.json";

/// Reads a JSON object with a `version`. A newer one is refused as such, whatever its shape.
pub(super) fn from_json<T: DeserializeOwned>(
    text: &str,
    version: fn(&T) -> u32,
) -> anyhow::Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }
    let parsed = serde_json::from_str::<T>(text);
    let found = match &parsed {
        Ok(value) => version(value),
        Err(_) => serde_json::from_str::<Versioned>(text).map_or(VERSION, |any| any.version),
    };
    ensure!(found <= VERSION, "expected format version {VERSION}, found {found}; update gobeta");
    Ok(parsed?)
}
