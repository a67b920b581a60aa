//! `rulings.jsonl`: what an arbiter has decided. The games' own lines are never touched.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::format::{RULINGS, RULINGS_LOCK, from_json, timestamp};
use super::lock::lock;
use super::manifest::Aliases;
use super::record::{Record, Ruling};
use crate::game::Outcome;
use crate::io::{as_text, fingerprint, read_text, write_atomically};

/// Version 1 had only rulings on games, in the same form.
const VERSION: u32 = 2;
/// The largest file that is read, in MiB.
const MAX_FILE: u64 = 64;
/// The longest reason, in characters.
const MAX_REASON: usize = 1000;

#[derive(Clone, Serialize, Deserialize)]
struct RulingLine {
    version: u32,
    #[serde(flatten)]
    subject: RulingSubject,
    why: String,
    time: String,
}

/// What a ruling is about, and what it says.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a game and its result, or an entrant")]
pub(crate) enum RulingSubject {
    Game {
        game: u64,
        /// Tells the game from one that is played later under its number.
        record: String,
        #[serde(with = "as_text")]
        result: Outcome,
    },
    Entrant {
        entrant: String,
        disqualified: bool,
    },
}

#[derive(Clone, Serialize)]
pub(crate) struct Disqualification {
    pub(crate) name: String,
    pub(crate) why: String,
    pub(crate) time: String,
}

/// The last ruling on each game and on each entrant.
#[derive(Clone, Default)]
pub(crate) struct Rulings {
    games: HashMap<u64, RulingLine>,
    disqualified: BTreeMap<String, Disqualification>,
}

impl RulingSubject {
    /// The subject of a ruling that gives this game this result.
    pub(crate) fn game(record: &Record, result: Outcome) -> RulingSubject {
        RulingSubject::Game { game: record.game, record: identity(record), result }
    }
}

impl Rulings {
    pub(crate) fn read(folder: &Path) -> anyhow::Result<Rulings> {
        let mut rulings = Rulings::default();
        rulings.read_more(folder)?;
        Ok(rulings)
    }

    /// Adds the rulings of a folder to these, as for each shard of a match.
    pub(super) fn read_more(&mut self, folder: &Path) -> anyhow::Result<()> {
        let path = folder.join(RULINGS);
        for (number, text) in (1..).zip(lines(folder)?) {
            if !text.trim().is_empty() {
                let place = || format!("{}:{number}: cannot read this ruling", path.display());
                let no_migration = |_: &mut serde_json::Value| ();
                let line = from_json(&text, VERSION, no_migration).with_context(place)?;
                self.take(line);
            }
        }
        Ok(())
    }

    /// Takes in one ruling, which replaces any earlier one on the same game or entrant.
    fn take(&mut self, line: RulingLine) {
        match line.subject {
            RulingSubject::Game { game, .. } => {
                self.games.insert(game, line);
            }
            RulingSubject::Entrant { entrant, disqualified: true } => {
                let ruling =
                    Disqualification { name: entrant.clone(), why: line.why, time: line.time };
                self.disqualified.insert(entrant, ruling);
            }
            RulingSubject::Entrant { entrant, disqualified: false } => {
                self.disqualified.remove(&entrant);
            }
        }
    }

    /// Takes in a ruling that is made now, and stores nothing.
    #[cfg(test)]
    pub(crate) fn make(&mut self, subject: RulingSubject, why: &str) {
        self.take(RulingLine {
            version: VERSION,
            subject,
            why: why.to_owned(),
            time: String::new(),
        });
    }

    /// Gives the record the result that was ruled, if one was.
    pub(crate) fn apply(&self, record: &mut Record) {
        if let Some(line) = self.games.get(&record.game)
            && let RulingSubject::Game { record: ruled, result, .. } = &line.subject
            && *ruled == identity(record)
        {
            let original = std::mem::replace(&mut record.result, *result);
            record.ruling =
                Some(Ruling { original, why: line.why.clone(), time: line.time.clone() });
        }
    }

    /// The disqualifications that stand, in the order of the entrants' names.
    pub(crate) fn disqualified(&self) -> impl Iterator<Item = &Disqualification> {
        self.disqualified.values()
    }

    pub(crate) fn is_disqualified(&self, name: &str) -> bool {
        self.disqualified.contains_key(name)
    }

    /// Puts each entrant's alias wherever a ruling or its reason has the name.
    pub(super) fn rename(&mut self, aliases: &Aliases) {
        for (name, mut ruling) in std::mem::take(&mut self.disqualified) {
            ruling.name = aliases.get(&name).cloned().unwrap_or(name);
            ruling.why = with_aliases(&ruling.why, aliases);
            self.disqualified.insert(ruling.name.clone(), ruling);
        }
        for line in self.games.values_mut() {
            line.why = with_aliases(&line.why, aliases);
        }
    }

    /// A number that changes with each new ruling in a folder. It is the size of their file, which
    /// only grows.
    pub(crate) fn stamp(folder: &Path) -> u64 {
        folder.join(RULINGS).metadata().map_or(0, |file| file.len())
    }

    /// Adds a ruling to those in the folder, which all stay. An error changes nothing.
    pub(crate) fn add(folder: &Path, subject: RulingSubject, why: &str) -> anyhow::Result<()> {
        let why = why.trim().to_owned();
        ensure!(
            (1..=MAX_REASON).contains(&why.chars().count()) && !why.contains(char::is_control),
            "expected --why with a reason on one line, of 1 to {MAX_REASON} characters"
        );
        let _writing = lock(folder, RULINGS_LOCK)?.with_context(|| {
            format!("another ruling is being made in {}; try again", folder.display())
        })?;
        let new = RulingLine { version: VERSION, subject, why, time: timestamp(SystemTime::now()) };
        let mut lines = lines(folder)?;
        lines.push(serde_json::to_string(&new)?);
        let fill = |out: &mut dyn io::Write| writeln!(out, "{}", lines.join("\n"));
        Ok(write_atomically(&folder.join(RULINGS), fill)?)
    }
}

/// The lines of a folder's file of rulings, or none if there is no such file.
fn lines(folder: &Path) -> anyhow::Result<Vec<String>> {
    let path = folder.join(RULINGS);
    Ok(if path.exists() { read_text(&path, MAX_FILE)? } else { Vec::new() })
}

/// A fingerprint of a game, which another that is played under its number does not share.
fn identity(record: &Record) -> String {
    let game = [record.match_id.clone(), record.started.clone().unwrap_or_default()];
    fingerprint(game.into_iter().chain(record.moves.iter().map(ToString::to_string)))
}

/// The text with an alias for each name that stands in it as whole words, in any ASCII case.
fn with_aliases(text: &str, aliases: &Aliases) -> String {
    let mut new = String::new();
    let mut rest = text;
    let mut is_in_word = false;
    while let Some(first) = rest.chars().next() {
        let length;
        if !is_in_word && let Some((name, alias)) = name_at_start(rest, aliases) {
            new += alias;
            length = name.len();
        } else {
            new.push(first);
            length = first.len_utf8();
        }
        is_in_word = rest[..length].ends_with(char::is_alphanumeric);
        rest = &rest[length..];
    }
    new
}

/// The longest name that the text begins with as whole words, and its alias.
fn name_at_start<'a>(text: &str, aliases: &'a Aliases) -> Option<(&'a String, &'a String)> {
    let begins_with = |name: &str| {
        let Some((start, after)) = text.split_at_checked(name.len()) else { return false };
        start.eq_ignore_ascii_case(name) && !after.starts_with(char::is_alphanumeric)
    };
    let found = aliases.iter().filter(|(name, _)| !name.is_empty() && begins_with(name));
    found.max_by_key(|(name, _)| name.len())
}
