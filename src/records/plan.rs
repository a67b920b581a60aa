//! Everything that decides a match's games. Two runs with the same plan are parts of one match.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::sprt::Sprt;
use crate::io::{as_text, fingerprint};
use crate::process::CommandLine;
use crate::rules::{NotationError, Rules, Start};

/// The longest time that can be set, in milliseconds: over eleven days.
pub(crate) const MAX_MILLIS: u64 = 1_000_000_000;

/// Its JSON is hashed into the match's id. So a new field must be left out while it has its default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) engines: Vec<Entrant>,
    /// For each two engines that meet.
    pub(crate) games: u64,
    /// The first engine meets each of the others, and they do not meet each other.
    pub(crate) gauntlet: bool,
    #[serde(with = "as_text")]
    pub(crate) start: Start,
    #[serde(flatten)]
    pub(crate) rules: Rules,
    /// A fingerprint of the openings, so that their file may move but not change.
    pub(crate) openings: Option<String>,
    pub(crate) in_order: bool,
    pub(crate) seed: u64,
    pub(crate) sprt: Option<Sprt>,
    /// The most live beans at which the referee tries to prove a game's result.
    pub(crate) adjudicate: Option<u8>,
}

/// One engine, as it is entered in a match. Times are in milliseconds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub(crate) name: String,
    #[serde(with = "as_text")]
    pub(crate) command: CommandLine,
    pub(crate) options: BTreeMap<String, String>,
    pub(crate) limit: Limit,
    /// How late a move may be.
    pub(crate) margin: u64,
    /// How long a move may take when `limit` has no time in it.
    pub(crate) timeout: u64,
    /// As p2 it is shown p1's pick, because it cannot read `?`.
    pub(crate) show_pick: bool,
    /// It knows no rules, so it is told the position as it stands and the legal moves.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) simple: bool,
}

/// What an engine is told with each `go`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limit {
    pub(crate) clock: Option<TimeControl>,
    pub(crate) movetime: Option<u64>,
    pub(crate) depth: Option<u64>,
    pub(crate) nodes: Option<u64>,
}

impl Limit {
    pub(crate) fn is_timed(&self) -> bool {
        self.clock.is_some() || self.movetime.is_some()
    }
}

/// A clock for the whole game, in milliseconds. It is written in seconds, as in chess: `10+0.1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct TimeControl {
    pub(crate) base: u64,
    pub(crate) increment: u64,
}

impl FromStr for TimeControl {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<TimeControl, NotationError> {
        let millis = |seconds: &str| {
            let millis = (seconds.trim().parse::<f64>().ok()? * 1000.0).round();
            (0.0..=MAX_MILLIS as f64).contains(&millis).then_some(millis as u64)
        };
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (millis(base), millis(increment)) {
            (Some(base @ 1..), Some(increment)) => Ok(TimeControl { base, increment }),
            _ => Err(NotationError::expected("seconds and an increment, such as 10+0.1", text)),
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.base as f64 / 1000.0, self.increment as f64 / 1000.0)
    }
}

impl TryFrom<String> for TimeControl {
    type Error = NotationError;

    fn try_from(text: String) -> Result<TimeControl, NotationError> {
        text.parse()
    }
}

impl From<TimeControl> for String {
    fn from(control: TimeControl) -> String {
        control.to_string()
    }
}

impl Plan {
    /// Names the match. The number of games is left out, since a longer match only adds to a shorter.
    pub(crate) fn id(&self) -> String {
        fingerprint([serde_json::to_string(&self.of_any_length()).unwrap_or_default()])
    }

    pub(super) fn of_any_length(&self) -> Plan {
        Plan { games: 0, ..self.clone() }
    }

    /// The engines that meet, as places in `engines`.
    pub(crate) fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let firsts = 0..if self.gauntlet { 1 } else { count };
        firsts.flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    /// The games of all pairings and all shards.
    pub(crate) fn total_games(&self) -> u64 {
        self.games.saturating_mul(self.pairings().len() as u64)
    }

    /// The first setting that differs from `other`'s, with our value and then theirs.
    pub(super) fn difference(&self, other: &Plan) -> Option<String> {
        let [ours, theirs] =
            [self, other].map(|plan| serde_json::to_value(plan).unwrap_or_default());
        difference("", &ours, &theirs)
    }
}

fn difference(path: &str, ours: &serde_json::Value, theirs: &serde_json::Value) -> Option<String> {
    use serde_json::Value::{Array, Object};
    match (ours, theirs) {
        _ if ours == theirs => None,
        (Object(a), Object(b)) => a.keys().chain(b.keys()).find_map(|key| {
            difference(&format!("{path} {}", key.escape_debug()), &ours[key], &theirs[key])
        }),
        (Array(a), Array(b)) if a.len() == b.len() => (0..a.len())
            .find_map(|place| difference(&format!("engine {}", place + 1), &a[place], &b[place])),
        (Array(a), Array(b)) => Some(format!("{} engines there, and {} here", a.len(), b.len())),
        _ => {
            let [ours, theirs] = [ours, theirs]
                .map(|value| if value.is_null() { "not set".into() } else { value.to_string() });
            Some(format!("{} is {ours} there, and {theirs} here", path.trim_start()))
        }
    }
}
