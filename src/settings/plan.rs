//! The settings that decide a match's games. They are stored, and may not change on resuming.

use std::collections::BTreeMap;

use clap::builder::ArgPredicate;
use clap::value_parser;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entry::Entry;
use super::layer::Layer;
use super::scoring::Anchor;
use super::sprt::Sprt;
use crate::io::as_text;
use crate::rules::{MAX_BEANS, Rules, Start};

pub(super) const SCHEDULE: &str = "Schedule";
pub(super) const GAMES: &str = "Games";

/// Each field is a flag and a key. One with `arg(skip)` is made from others, by `Settings::read`.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Plan {
    #[arg(skip)]
    pub(crate) engines: Vec<Entry>,

    /// Games between each two engines. With --sprt, the default is 1000000
    #[arg(long, help_heading = SCHEDULE, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    #[arg(default_value_t = 100, default_value_if("sprt", ArgPredicate::IsPresent, "1000000"))]
    pub(crate) games: u64,

    /// The first engine plays each of the others, instead of all playing all
    #[arg(long, help_heading = SCHEDULE)]
    pub(crate) gauntlet: bool,

    /// simultaneous or alternating
    #[arg(long, help_heading = GAMES, default_value_t)]
    #[serde(with = "as_text")]
    pub(crate) start: Start,

    #[arg(skip)]
    #[serde(flatten)]
    pub(crate) rules: Rules,

    /// A fingerprint of the openings, so that their file may move but not change.
    #[arg(skip)]
    pub(crate) openings: Option<String>,

    /// Make a level opening for each pair from the seed, so that no game shows another's
    #[arg(long, help_heading = GAMES)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) fresh_openings: bool,

    /// Take the openings in the file's order, instead of shuffling them
    #[arg(long, help_heading = GAMES)]
    pub(crate) in_order: bool,

    /// Decides the order of the openings, and all else that is left to chance
    #[arg(long, help_heading = GAMES, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,

    #[arg(skip)]
    pub(crate) sprt: Option<Sprt>,

    /// End a game once its result is proved, trying from this many live beans down
    #[arg(long, help_heading = GAMES, value_name = "BEANS")]
    #[arg(value_parser = value_parser!(u8).range(1..=i64::from(MAX_BEANS)))]
    pub(crate) adjudicate: Option<u8>,

    #[arg(skip)]
    #[serde(skip)]
    pub(crate) event: Event,
}

/// What a match's folder knows of it besides the settings.
#[derive(Clone, Debug, Default)]
pub(crate) struct Event {
    pub(crate) id: String,
    pub(crate) title: Option<String>,
    /// The engines that were once in the roster, and are not now.
    pub(crate) withdrawn: Vec<String>,
    /// The engines of which another version has played.
    pub(crate) replaced: Vec<String>,
    pub(crate) contest: Contest,
}

/// What a contest adds to the standings of its match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Contest {
    /// The entrants that do not play, each with a reason that may be published.
    pub(crate) left_out: BTreeMap<String, String>,
    /// The engines that every entrant is marked against.
    pub(crate) references: Vec<String>,
    /// Fixes the ratings, unless a report asks for another.
    pub(crate) anchor: Option<Anchor>,
}

impl Contest {
    pub(crate) fn is_none(&self) -> bool {
        *self == Contest::default()
    }
}

impl Default for Plan {
    fn default() -> Plan {
        Layer::default().parse().expect("the declared defaults are valid")
    }
}

impl Plan {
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

    /// What is stored of it, but for the engines and the games, which `--extend` may change.
    pub(crate) fn fixed(&self) -> Value {
        let plan = Plan { engines: Vec::new(), games: 0, ..self.clone() };
        serde_json::to_value(plan).unwrap_or_default()
    }
}

pub(crate) fn pairings(engines: usize, gauntlet: bool) -> Vec<[usize; 2]> {
    let firsts = 0..if gauntlet { 1 } else { engines };
    firsts.flat_map(|first| (first + 1..engines).map(move |second| [first, second])).collect()
}

/// The first of the `differences`.
pub(crate) fn difference(there: &impl Serialize, here: &impl Serialize) -> Option<String> {
    differences(there, here).into_iter().next()
}

/// Each setting that differs between two plans, engines or lists of engines, in words.
pub(crate) fn differences(there: &impl Serialize, here: &impl Serialize) -> Vec<String> {
    let [there, here] = [serde_json::to_value(there), serde_json::to_value(here)];
    within("", &there.unwrap_or_default(), &here.unwrap_or_default())
}

fn within(path: &str, there: &Value, here: &Value) -> Vec<String> {
    match (there, here) {
        _ if there == here => Vec::new(),
        (Value::Object(a), Value::Object(b)) => {
            let key = |key: &String| {
                within(&format!("{path} {}", key.escape_debug()), &there[key], &here[key])
            };
            a.keys().chain(b.keys()).flat_map(key).collect()
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            let engine = |(number, (a, b))| within(&format!("engine {number}"), a, b);
            (1..).zip(a.iter().zip(b)).flat_map(engine).collect()
        }
        (Value::Array(a), Value::Array(b)) => {
            vec![format!("{} engines there, and {} here", a.len(), b.len())]
        }
        _ => {
            let text = |it: &Value| if it.is_null() { "not set".into() } else { it.to_string() };
            vec![format!("{} is {} there, and {} here", path.trim_start(), text(there), text(here))]
        }
    }
}
