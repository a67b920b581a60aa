//! Who meets whom, for how long, and where the games go. Each field is a flag and a key.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::{Deserialize, Serialize};

use super::value::{Switch, Within, Written};
use crate::io::Shard;
use crate::referee::formats::{Format, FormatKey, Stage};

const SCHEDULE: &str = "Schedule";
/// In characters.
const MAX_TITLE: usize = 200;
const TIEBREAK_PAIRS: u64 = 3;

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct ScheduleSettings {
    /// The folder for the games, which every match needs. The same command with the same folder resumes
    #[arg(long, help_heading = SCHEDULE, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,

    /// Who meets whom [default: round-robin]
    #[arg(long, help_heading = SCHEDULE, value_parser = format_parser())]
    pub(crate) format: Option<Format>,

    /// Games in each meeting, or on a ladder for each engine [default: 100, or 1000000 with
    /// --sprt, or as many as fit a --budget]
    #[arg(long, help_heading = SCHEDULE, value_name = "N")]
    pub(crate) games: Option<Within<1, { u64::MAX }>>,

    /// Short for --format gauntlet: the first engine plays each of the others
    #[arg(long, help_heading = SCHEDULE, num_args = 0, default_missing_value = "on")]
    pub(crate) gauntlet: Option<Switch>,

    /// The first N engines of a gauntlet play each of the others, and not each other [default: 1]
    #[arg(long, help_heading = SCHEDULE, value_name = "N")]
    pub(crate) heads: Option<Within<1, 65_535>>,

    /// The rounds of a Swiss [default: log2 of the field, rounded up]
    #[arg(long, help_heading = SCHEDULE, value_name = "N")]
    pub(crate) rounds: Option<Within<1, { u64::MAX }>>,

    /// The further pairs that a level knockout tie plays at most, before beans decide it [default: 3]
    #[arg(long, help_heading = SCHEDULE, value_name = "N")]
    pub(crate) tiebreak_pairs: Option<Within<0, 1000>>,

    /// Fit the games to this much playing time in all, such as 2h or "1h 30m"
    #[arg(long, help_heading = SCHEDULE, value_name = "TIME")]
    pub(crate) budget: Option<Written<MatchBudget>>,

    /// The event's name, for the reports and the PGN
    #[arg(long, help_heading = SCHEDULE, value_name = "TEXT")]
    pub(crate) title: Option<Written<Title>>,

    /// Play only part I of N of the match; `gobeta report` merges the parts [default: 1/1]
    #[arg(long, help_heading = SCHEDULE, value_name = "I/N")]
    pub(crate) shard: Option<Written<Shard>>,

    /// Keep each game's traffic and standard error, with times, in DIR/logs
    #[arg(long, help_heading = SCHEDULE, num_args = 0, default_missing_value = "on")]
    pub(crate) log: Option<Switch>,

    /// The size of all logs together [default: 1024]
    #[arg(long, help_heading = SCHEDULE, value_name = "MIB")]
    pub(crate) log_limit: Option<Within<1, { 1 << 30 }>>,
}

/// One `[[stage]]` of a settings file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct StageSettings {
    #[serde(flatten)]
    pub(super) schedule: ScheduleSettings,
    pub(super) best: Option<Within<2, { u64::MAX }>>,
}

/// The playing time of a whole match, over all its runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MatchBudget(pub(crate) Duration);

#[derive(Clone, Debug)]
pub(crate) struct Title(pub(super) String);

impl ScheduleSettings {
    /// These settings, with those `under` them wherever these say nothing.
    pub(super) fn over(self, under: ScheduleSettings) -> ScheduleSettings {
        ScheduleSettings {
            out: self.out.or(under.out),
            format: self.format.or(under.format),
            games: self.games.or(under.games),
            gauntlet: self.gauntlet.or(under.gauntlet),
            heads: self.heads.or(under.heads),
            rounds: self.rounds.or(under.rounds),
            tiebreak_pairs: self.tiebreak_pairs.or(under.tiebreak_pairs),
            budget: self.budget.or(under.budget),
            title: self.title.or(under.title),
            shard: self.shard.or(under.shard),
            log: self.log.or(under.log),
            log_limit: self.log_limit.or(under.log_limit),
        }
    }

    /// The format that was asked for, by either of its flags.
    pub(crate) fn chosen_format(&self) -> anyhow::Result<Option<Format>> {
        if !Switch::is_on(self.gauntlet) {
            return Ok(self.format);
        }
        let format = self.format.unwrap_or(Format::GAUNTLET);
        ensure!(
            format == Format::GAUNTLET,
            "expected one format, found --gauntlet and --format {format}"
        );
        Ok(Some(format))
    }

    /// These settings as a stage, which has so many `games` unless they say otherwise.
    pub(super) fn to_stage(&self, games: Option<u64>) -> anyhow::Result<Stage> {
        Ok(Stage {
            format: self.chosen_format()?.unwrap_or_default(),
            games: self.games.map(Within::get).or(games),
            heads: self.heads.map_or(1, |heads| heads.get() as usize),
            rounds: self.rounds.map(Within::get),
            tiebreak_pairs: self.tiebreak_pairs.map_or(TIEBREAK_PAIRS, Within::get),
            best: None,
        })
    }

    /// Refuses `--heads`, `--rounds` or `--tiebreak-pairs` if it has no effect in any of these
    /// formats.
    pub(super) fn check_heeded_by(&self, formats: &[Format]) -> anyhow::Result<()> {
        let games_tip = "; for the games of a meeting, write --games N";
        for (key, flag, is_given, tip) in [
            (FormatKey::Heads, "--heads", self.heads.is_some(), ""),
            (FormatKey::Rounds, "--rounds", self.rounds.is_some(), games_tip),
            (FormatKey::TiebreakPairs, "--tiebreak-pairs", self.tiebreak_pairs.is_some(), ""),
        ] {
            let is_heeded = formats.iter().any(|format| format.heeds(key));
            if is_given && !is_heeded {
                let heeding = Format::all().into_iter().filter(|format| format.heeds(key));
                let names = Vec::from_iter(heeding.map(Format::name)).join(" or ");
                bail!("{flag} needs --format {names}{tip}");
            }
        }
        Ok(())
    }
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let names = Format::all().into_iter().map(Format::name);
    PossibleValuesParser::new(names).try_map(Format::try_from)
}

impl FromStr for MatchBudget {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<MatchBudget, &'static str> {
        match humantime::parse_duration(text.trim()) {
            Ok(time) if !time.is_zero() => Ok(MatchBudget(time)),
            _ => Err("expected a time with its unit, such as 90s, 45m, 2h or 3days"),
        }
    }
}

impl fmt::Display for MatchBudget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        humantime::format_duration(self.0).fmt(f)
    }
}

impl FromStr for Title {
    type Err = String;

    fn from_str(text: &str) -> Result<Title, String> {
        let title = text.trim();
        if (1..=MAX_TITLE).contains(&title.chars().count()) && !title.contains(char::is_control) {
            Ok(Title(title.to_owned()))
        } else {
            Err(format!("expected a title on one line, of 1 to {MAX_TITLE} characters"))
        }
    }
}

impl fmt::Display for Title {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
