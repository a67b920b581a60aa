//! What the manager asked for. It is stored with the games, and play never changes it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entry::Entry;
use super::schedule_settings::ScheduleSettings;
use super::value::Within;
use crate::game::{Rules, Start};
use crate::io::as_text;
use crate::referee::formats::{ByRounds, Format, FormatKey, Schedule, Stage};
use crate::referee::stats::Sprt;

/// `ScheduleSettings` and `GameSettings` explain most fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Plan {
    pub(crate) engines: Vec<Entry>,
    pub(crate) format: Format,
    /// The games of each meeting, unless only a budget or the manager limits them.
    pub(crate) games: Option<u64>,
    pub(crate) heads: usize,
    pub(crate) rounds: Option<u64>,
    pub(crate) tiebreak_pairs: u64,
    /// Those of a settings file, in place of `format`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) stages: Vec<Stage>,
    #[serde(with = "as_text")]
    pub(crate) start: Start,
    #[serde(flatten)]
    pub(crate) rules: Rules,
    /// A fingerprint of the openings, so that their file may move but not change.
    pub(crate) openings: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) fresh_openings: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) fresh_races: bool,
    pub(crate) in_order: bool,
    pub(crate) seed: u64,
    pub(crate) sprt: Option<Sprt>,
    pub(crate) adjudicate: Option<u8>,
}

/// What a stored plan is taken to have where it says nothing.
impl Default for Plan {
    fn default() -> Plan {
        Plan {
            engines: Vec::new(),
            format: Format::default(),
            games: Some(100),
            heads: 1,
            rounds: None,
            tiebreak_pairs: 3,
            stages: Vec::new(),
            start: Start::default(),
            rules: Rules::default(),
            openings: None,
            fresh_openings: false,
            fresh_races: false,
            in_order: false,
            seed: 1,
            sprt: None,
            adjudicate: None,
        }
    }
}

impl Plan {
    /// A new schedule, which knows nothing yet of what has happened.
    pub(crate) fn schedule(&self) -> Box<dyn Schedule> {
        if !self.stages.is_empty() {
            return Box::new(ByRounds::new(&self.stages));
        }
        let Plan { format, games, heads, rounds, tiebreak_pairs, .. } = *self;
        Stage { format, games, heads, rounds, tiebreak_pairs, best: None }.schedule()
    }

    /// How many stages it has that are played round by round.
    pub(crate) fn stages_by_rounds(&self) -> usize {
        if self.schedule().carries_results() { self.stages.len().max(1) } else { 0 }
    }

    /// The format in which the winner is found.
    pub(crate) fn last_format(&self) -> Format {
        self.stages.last().map_or(self.format, |stage| stage.format)
    }

    /// How many of the first engines are set apart from the others, in a format that has heads.
    pub(crate) fn heads(&self) -> usize {
        if self.format.heeds(FormatKey::Heads) { self.heads } else { 0 }
    }

    /// The part of the plan that must stay the same on resuming, as JSON. What `--extend` may
    /// change is blanked out.
    pub(crate) fn fixed(&self) -> Value {
        // The meetings of a round that was played cannot grow.
        let games = if self.schedule().carries_results() { self.games } else { Some(0) };
        let plan = Plan { engines: Vec::new(), games, rounds: None, ..self.clone() };
        serde_json::to_value(plan).unwrap_or_default()
    }

    /// The settings that ask for its schedule again. Stages are only ever asked for by a file.
    pub(crate) fn schedule_settings(&self) -> ScheduleSettings {
        let mut settings = ScheduleSettings {
            games: self.games.and_then(|games| Within::new(games).ok()),
            ..ScheduleSettings::default()
        };
        if !self.stages.is_empty() {
            return settings;
        }
        settings.format = Some(self.format);
        if self.format.heeds(FormatKey::Heads) {
            settings.heads = Within::new(self.heads as u64).ok();
        }
        if self.format.heeds(FormatKey::Rounds) {
            settings.rounds = self.rounds.and_then(|rounds| Within::new(rounds).ok());
        }
        if self.format.heeds(FormatKey::TiebreakPairs) {
            settings.tiebreak_pairs = Within::new(self.tiebreak_pairs).ok();
        }
        settings
    }

    /// Where this plan sets no number of games, as under a budget, takes the number from the plan
    /// that the match has `begun` with.
    pub(crate) fn keep_games_of(&mut self, begun: &Plan) {
        self.games = self.games.or(begun.games);
        for (stage, as_begun) in self.stages.iter_mut().zip(&begun.stages) {
            stage.games = stage.games.or(as_begun.games);
        }
    }
}
