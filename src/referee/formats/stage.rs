//! The list of formats, what each must provide, and a stage: a format with its settings.

use std::fmt;
use std::str::FromStr;

use anyhow::{bail, ensure};
use serde::{Deserialize, Serialize};

use super::round::Meeting;
use super::schedule::Schedule;
use super::score::MeetingScore;
use super::situation::Situation;
use super::stage_table::StageTable;
use crate::io::expected;

/// What a format's file registers, with `inventory::submit!`.
pub(crate) struct FormatRules {
    /// As `--format` takes it.
    pub(crate) name: &'static str,
    /// The settings that only this format heeds.
    pub(crate) keys: &'static [FormatKey],
    /// Its schedule, when it is the whole of a match.
    pub(crate) schedule: fn(Stage) -> Box<dyn Schedule>,
    /// How it is played round by round, if it can be a stage among others.
    pub(crate) rounds: Option<&'static dyn RoundFormat>,
}

inventory::collect!(FormatRules);

/// A setting that not every format has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FormatKey {
    Heads,
    Rounds,
    TiebreakPairs,
}

/// One of the registered formats.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Format(&'static FormatRules);

/// A format and its settings. A match is one stage, or several that are played round by round.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub(crate) format: Format,
    /// The games of each meeting, unless only a budget or the manager limits them.
    pub(crate) games: Option<u64>,
    #[serde(skip)]
    pub(crate) heads: usize,
    pub(crate) rounds: Option<u64>,
    pub(crate) tiebreak_pairs: u64,
    /// So many of the stage before go on to this one, or else all do.
    pub(crate) best: Option<u64>,
}

/// What a round is paired from.
pub(crate) struct PairingRequest<'a> {
    pub(crate) stage: &'a Stage,
    /// Who may play, the best seed first.
    pub(crate) field: &'a [&'a str],
    /// The stage so far. Before its first round it has none.
    pub(crate) table: &'a StageTable,
    /// With the `stream`, it fixes whatever is drawn by lot.
    pub(crate) seed: u64,
    pub(crate) stream: u64,
}

/// A format that is played round by round. By default it ranks by points.
pub(crate) trait RoundFormat: Sync {
    /// Its rounds, if it begins with so many entrants.
    fn rounds(&self, stage: &Stage, entrants: usize) -> u64;

    /// The meetings that are still to be paired, among so many entrants.
    fn meetings_to_come(&self, table: &StageTable, entrants: usize) -> u64;

    /// The next round, or `None` if the stage is over.
    fn pair(&self, request: &PairingRequest<'_>) -> Option<Vec<Meeting>>;

    /// Refuses a field that could not play the rounds that are left.
    fn check(&self, _request: &PairingRequest<'_>) -> anyhow::Result<()> {
        Ok(())
    }

    /// Works out the standings, in a table whose meetings are scored and whose points are added up.
    fn settle(&self, _stage: &Stage, table: &mut StageTable, _situation: &Situation<'_>) {
        table.weigh_opponents();
    }

    /// Whether losers leave it.
    fn is_bracket(&self) -> bool {
        false
    }

    /// Whether a meeting whose games are all played needs another pair.
    fn is_level(&self, _stage: &Stage, _score: &MeetingScore) -> bool {
        false
    }
}

impl Format {
    /// Every registered format, in the order of their names.
    pub(crate) fn all() -> Vec<Format> {
        let mut all = Vec::from_iter(inventory::iter::<FormatRules>.into_iter().map(Format));
        all.sort_by_key(|format| format.name());
        all
    }

    pub(super) const fn of(rules: &'static FormatRules) -> Format {
        Format(rules)
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.name
    }

    /// Whether this format has that setting.
    pub(crate) fn heeds(self, key: FormatKey) -> bool {
        self.0.keys.contains(&key)
    }

    /// How it is played round by round. `None` if it cannot be.
    pub(super) fn by_rounds(self) -> Option<&'static dyn RoundFormat> {
        self.0.rounds
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Format, String> {
        let all = Format::all();
        let found = all.iter().find(|format| format.name().eq_ignore_ascii_case(text.trim()));
        found.copied().ok_or_else(|| expected(&names(&all), text))
    }
}

fn names(formats: &[Format]) -> String {
    Vec::from_iter(formats.iter().map(|format| format.name())).join(", ")
}

impl TryFrom<String> for Format {
    type Error = String;

    fn try_from(text: String) -> Result<Format, String> {
        text.parse()
    }
}

impl From<Format> for String {
    fn from(format: Format) -> String {
        format.name().to_owned()
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Format) -> bool {
        self.name() == other.name()
    }
}

impl Stage {
    /// The schedule of a match that is this stage alone.
    pub(crate) fn schedule(self) -> Box<dyn Schedule> {
        (self.format.0.schedule)(self)
    }

    /// How many go on to this stage, if the one before has so many `entrants`.
    pub(super) fn qualifiers(&self, entrants: usize) -> usize {
        self.best.map_or(entrants, |best| best.min(entrants as u64) as usize)
    }

    /// Refuses a stage that cannot be played round by round.
    pub(crate) fn check_for_rounds(&self, is_first: bool) -> anyhow::Result<()> {
        let format = self.format;
        if format.by_rounds().is_none() {
            let mut possible = Format::all();
            possible.retain(|format| format.by_rounds().is_some());
            bail!("expected a stage of {}, found {format}", names(&possible));
        }
        if let Some(games) = self.games {
            ensure!(games % 2 == 0, "expected an even --games for a {format}, found {games}");
        }
        ensure!(self.best.is_none() || !is_first, "best needs a stage before it");
        Ok(())
    }
}
