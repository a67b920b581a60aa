//! Who meets whom: the formats of a match, and the stages that it may be played in.

use std::fmt;

use anyhow::ensure;
use clap::value_parser;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Format {
    RoundRobin,
    Gauntlet,
    Swiss,
    Knockout,
    Ladder,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A part of a match that is played round by round. A Swiss or a knockout alone is one stage.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub(crate) format: Format,
    /// In each meeting.
    pub(crate) games: u64,
    pub(crate) rounds: Option<u64>,
    pub(crate) tiebreak_pairs: u64,
    /// So many of the stage before go on to this one, or else all do.
    pub(crate) best: Option<u64>,
}

/// The key that only a `[[stage]]` has. Its others are the plan's.
#[derive(clap::Args)]
pub(super) struct Qualifiers {
    #[arg(long, value_parser = value_parser!(u64).range(2..))]
    pub(super) best: Option<u64>,
}

impl Stage {
    /// Its rounds, if it begins with so many entrants.
    pub(crate) fn rounds(&self, field: usize) -> u64 {
        // So many leave at most one entrant who has won every meeting.
        let halvings = field.next_power_of_two().ilog2().into();
        match self.format {
            Format::Swiss => {
                self.rounds.unwrap_or(halvings).min((field + field % 2).max(1) as u64 - 1)
            }
            Format::Knockout => halvings,
            _ => 1,
        }
    }

    /// Its meetings among so many entrants, in so many rounds or to the end of a knockout.
    pub(crate) fn meetings(&self, field: usize, rounds: u64) -> u64 {
        let field = field as u64;
        match self.format {
            Format::Swiss => field / 2 * rounds,
            Format::Knockout => field.saturating_sub(1),
            _ => field * field.saturating_sub(1) / 2 * rounds,
        }
    }

    /// How many of a field go on to it.
    pub(crate) fn field(&self, before: usize) -> usize {
        self.best.map_or(before, |best| best.min(before as u64) as usize)
    }

    pub(super) fn check(&self, is_first: bool) -> anyhow::Result<()> {
        let Stage { format, games, best, .. } = *self;
        ensure!(
            matches!(format, Format::RoundRobin | Format::Swiss | Format::Knockout),
            "expected a stage of round-robin, swiss or knockout, found {format}"
        );
        ensure!(games.is_multiple_of(2), "expected an even --games for a {format}, found {games}");
        ensure!(best.is_none() || !is_first, "best needs a stage before it");
        Ok(())
    }
}

/// Each of the stages that follow on from a field, with its meetings.
pub(crate) fn stage_meetings(
    stages: &[Stage],
    field: usize,
) -> impl Iterator<Item = (&Stage, u64)> {
    stages.iter().scan(field, |field, stage| {
        *field = stage.field(*field);
        Some((stage, stage.meetings(*field, stage.rounds(*field))))
    })
}
