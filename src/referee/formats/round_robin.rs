//! The round robin: all play all. It is the default, and a sequential test is one between two.

use std::collections::HashSet;

use super::dealt::{Dealt, each_two};
use super::round::Meeting;
use super::stage::{Format, FormatRules, PairingRequest, RoundFormat, Stage};
use super::stage_table::StageTable;

const RULES: FormatRules = FormatRules {
    name: "round-robin",
    keys: &[],
    schedule: |stage| Box::new(Dealt::all_play_all(stage.games)),
    rounds: Some(&RoundRobin),
};

inventory::submit!(RULES);

impl Default for Format {
    fn default() -> Format {
        Format::of(&RULES)
    }
}

/// As a stage it is one round, and another for each time that entries come late.
struct RoundRobin;

impl RoundFormat for RoundRobin {
    fn rounds(&self, _: &Stage, _: usize) -> u64 {
        1
    }

    fn meetings_to_come(&self, table: &StageTable, entrants: usize) -> u64 {
        table.rounds_left() * each_two(entrants).count() as u64
    }

    /// One round of all who have not met yet. `None` if all have.
    fn pair(&self, request: &PairingRequest<'_>) -> Option<Vec<Meeting>> {
        let PairingRequest { field, table, .. } = request;
        let mut met = HashSet::new();
        for score in table.meetings() {
            if let Some(opponent) = &score.opponent {
                met.insert([score.engine.as_str(), opponent]);
                met.insert([opponent, score.engine.as_str()]);
            }
        }
        let mut meetings = Vec::new();
        for [first, second] in each_two(field.len()) {
            if !met.contains(&[field[first], field[second]]) {
                meetings.push(Meeting::new(field[first], Some(field[second])));
            }
        }
        if meetings.is_empty() { None } else { Some(meetings) }
    }
}
