//! The stages and rounds of a match, in words.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use serde::Serialize;

use crate::io::excerpt;
use crate::settings::Format;
use crate::stats::{Decider, Score, Summary, Table};

/// Where an entrant stands in the last stage that it reached.
#[derive(Clone, Default, Serialize)]
pub(super) struct Place {
    /// A stage, a round of a knockout, or `winner`.
    pub(super) reached: String,
    /// In the last of its stages that went by points.
    pub(super) points: Option<f64>,
    pub(super) buchholz: Option<f64>,
}

/// A heading, and the cell for a place.
type Column = (&'static str, fn(&Place) -> Option<String>);

impl Summary {
    pub(super) fn reached(&self) -> BTreeMap<&str, Place> {
        let mut places = BTreeMap::<_, Place>::new();
        for (number, table) in (1..).zip(&self.stages) {
            for placing in &table.standings {
                let place = places.entry(placing.name.as_str()).or_default();
                if table.format == Format::Knockout {
                    place.reached = round_name(table, placing.rounds_won);
                } else {
                    let (points, buchholz) = (Some(placing.points), Some(placing.buchholz));
                    *place = Place { reached: format!("stage {number}"), points, buchholz };
                }
            }
        }
        places
    }

    fn has_stage(&self, format: Format) -> bool {
        self.stages.iter().any(|table| table.format == format)
    }

    pub(super) fn stage_columns(&self) -> Vec<Column> {
        let all: [(bool, Column); 3] = [
            (
                self.stages.len() > 1 || self.has_stage(Format::Knockout),
                ("Reached", |it| Some(it.reached.clone())),
            ),
            (
                self.has_stage(Format::Swiss) || self.has_stage(Format::RoundRobin),
                ("Points", |it| Some(format!("{:.1}", it.points?))),
            ),
            (
                self.has_stage(Format::Swiss),
                ("Buchholz", |it| Some(format!("{:.1}", it.buchholz?))),
            ),
        ];
        all.into_iter().filter_map(|(is_shown, column)| is_shown.then_some(column)).collect()
    }

    /// What the standings go by.
    pub(super) fn stage_order(&self) -> String {
        let points = "points, then Buchholz, then Sonneborn-Berger";
        match &self.stages[..] {
            [only] if only.format == Format::Knockout => "the round reached".to_owned(),
            [] | [_] => points.to_owned(),
            _ => format!("the stage and round reached, then by that stage's {points}"),
        }
    }

    /// Each Swiss that ended short of its rounds.
    pub(super) fn stage_notes(&self) -> Vec<String> {
        let ended = self.stages.len().saturating_sub((!self.is_over()).into());
        let short = self.stages[..ended].iter().filter_map(|table| {
            let (played, planned) = (table.rounds.len() as u64, table.planned_rounds);
            (played < planned).then(|| {
                format!(
                    "The Swiss ended after {played} of {planned} rounds: no more fitted the budget, \
                     or could be paired without a repeat."
                )
            })
        });
        short.collect()
    }

    pub(super) fn write_rounds(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (stage, table) in (1..).zip(&self.stages) {
            let stage =
                if self.stages.len() > 1 { format!("Stage {stage}, ") } else { String::new() };
            for (place, round) in (0..).zip(&table.rounds) {
                writeln!(f, "\n{stage}{}, {}", table.format, round_name(table, place))?;
                round.iter().try_for_each(|score| writeln!(f, "  {}", result(score)))?;
            }
        }
        Ok(())
    }
}

/// The round that comes after so many.
fn round_name(table: &Table, before: u64) -> String {
    match table.planned_rounds.saturating_sub(before) {
        _ if table.format != Format::Knockout => format!("round {}", before + 1),
        0 => "winner".to_owned(),
        1 => "final".to_owned(),
        2 => "semi-final".to_owned(),
        3 => "quarter-final".to_owned(),
        left => format!("last {}", 1u64 << left.min(63)),
    }
}

fn result(score: &Score) -> String {
    let (engine, [ours, theirs]) = (excerpt(&score.engine), score.points);
    let Some(opponent) = &score.opponent else { return format!("{engine} has a bye") };
    let winner = score.winner.as_deref().map(excerpt).unwrap_or_default();
    let how = match score.decided_by {
        Some(Decider::Walkover) => ", by a walkover".to_owned(),
        Some(Decider::Beans) => format!(", {winner} by {} beans", score.beans.abs()),
        Some(Decider::Seed) => format!(", {winner} as the higher seed"),
        Some(Decider::ResultBeforeRuling) => format!(", but {winner} went on before a ruling"),
        _ if score.games_left > 0 => ", unfinished".to_owned(),
        _ => String::new(),
    };
    format!("{engine} {ours}-{theirs} {}{how}", excerpt(opponent))
}
