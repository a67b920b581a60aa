//! `rulings.jsonl`: results that an arbiter has set. The games' own lines are never touched.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::format::{RULINGS, from_json, timestamp};
use super::record::{Record, Ruling};
use crate::io::{as_text, fingerprint, read_text, write_atomically};
use crate::rules::Outcome;

const VERSION: u32 = 1;
/// The largest file that is read, in MiB.
const MAX_FILE: u64 = 64;

#[derive(PartialEq, Serialize, Deserialize)]
struct Line {
    version: u32,
    game: u64,
    /// Tells the game from one that is played later under its number.
    record: String,
    #[serde(with = "as_text")]
    result: Outcome,
    why: String,
    time: String,
}

/// The last ruling on each game.
#[derive(Default, PartialEq)]
pub(super) struct Rulings(HashMap<u64, Line>);

impl Rulings {
    pub(super) fn read(folder: &Path) -> anyhow::Result<Rulings> {
        let mut rulings = HashMap::new();
        for (number, text) in (1..).zip(lines(folder)?).filter(|(_, it)| !it.trim().is_empty()) {
            let place =
                || format!("{}:{number}: cannot read this ruling", folder.join(RULINGS).display());
            let line = from_json::<Line>(&text, VERSION, |_| ()).with_context(place)?;
            rulings.insert(line.game, line);
        }
        Ok(Rulings(rulings))
    }

    /// Gives the record the result that was ruled, if one was.
    pub(super) fn apply(&self, record: &mut Record) {
        if let Some(line) = self.0.get(&record.game).filter(|line| line.record == identity(record))
        {
            let original = std::mem::replace(&mut record.result, line.result);
            record.ruling =
                Some(Ruling { original, why: line.why.clone(), time: line.time.clone() });
        }
    }

    /// Adds a ruling to those in the folder, which all stay.
    pub(super) fn add(
        folder: &Path,
        record: &Record,
        result: Outcome,
        why: &str,
    ) -> anyhow::Result<()> {
        let (game, record, time) = (record.game, identity(record), timestamp(SystemTime::now()));
        let new = Line { version: VERSION, game, record, result, why: why.to_owned(), time };
        let mut lines = lines(folder)?;
        lines.push(serde_json::to_string(&new)?);
        let fill = |out: &mut dyn io::Write| lines.iter().try_for_each(|it| writeln!(out, "{it}"));
        Ok(write_atomically(&folder.join(RULINGS), fill)?)
    }
}

fn lines(folder: &Path) -> anyhow::Result<Vec<String>> {
    let path = folder.join(RULINGS);
    Ok(if path.exists() { read_text(&path, MAX_FILE)? } else { Vec::new() })
}

fn identity(record: &Record) -> String {
    let game = [record.match_id.clone(), record.started.clone().unwrap_or_default()];
    fingerprint(game.into_iter().chain(record.moves.iter().map(ToString::to_string)))
}
