//! Everything that decides a match's games. Two runs with the same plan are parts of one match.

use serde::{Deserialize, Serialize};

use super::entrant::Entrant;
use super::sprt::Sprt;
use crate::io::{as_text, fingerprint};
use crate::rules::{Rules, Start};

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
    #[serde(skip)]
    pub(crate) event: Event,
}

/// What a match's folder knows of it besides the settings.
#[derive(Clone, Debug, Default)]
pub(crate) struct Event {
    /// The id that it began with, which a change of roster leaves alone.
    pub(super) id: Option<String>,
    pub(crate) title: Option<String>,
    /// The engines that were once in the roster, and are not now.
    pub(crate) withdrawn: Vec<String>,
    /// The engines of which another version has played.
    pub(crate) replaced: Vec<String>,
}

impl Plan {
    /// Names the match. The number of games is left out, since a longer match only adds to a shorter.
    pub(crate) fn id(&self) -> String {
        let hash =
            || fingerprint([serde_json::to_string(&self.of_any_length()).unwrap_or_default()]);
        self.event.id.clone().unwrap_or_else(hash)
    }

    pub(super) fn of_any_length(&self) -> Plan {
        Plan { games: 0, ..self.clone() }
    }

    /// The engines that meet, as places in `engines`.
    pub(crate) fn pairings(&self) -> Vec<[usize; 2]> {
        pairings(self.engines.len(), self.gauntlet)
    }

    /// Whether no game can be played without this engine.
    pub(crate) fn plays_every_game(&self, engine: usize) -> bool {
        self.engines.len() == 2 || self.gauntlet && engine == 0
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

pub(super) fn pairings(engines: usize, gauntlet: bool) -> Vec<[usize; 2]> {
    let firsts = 0..if gauntlet { 1 } else { engines };
    firsts.flat_map(|first| (first + 1..engines).map(move |second| [first, second])).collect()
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
