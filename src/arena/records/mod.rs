//! What a match leaves in its folder, and how that is written, resumed and read.

mod archive;
mod manifest;
mod pgn;
mod reader;
mod record;
mod store;

use anyhow::ensure;
use serde::de::DeserializeOwned;

pub(crate) use archive::Archive;
pub(crate) use pgn::Pgn;
pub(crate) use record::{Fault, Record, Termination};
pub(crate) use store::Store;

/// The version of `games.jsonl` and of `match.json`.
const VERSION: u32 = 1;

const GAMES: &str = "games.jsonl";
const MANIFEST: &str = "match.json";

/// Reads a JSON object with a `version`. A newer one is refused as such, whatever its shape.
fn from_json<T: DeserializeOwned>(text: &str, version: fn(&T) -> u32) -> anyhow::Result<T> {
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
