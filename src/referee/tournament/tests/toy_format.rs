//! All that a new format takes: one file like this, and the line that declares it.

use serde_json::json;

use super::simulation::Simulation;
use crate::referee::formats::{
    ByRounds, FormatRules, Meeting, PairingRequest, RoundFormat, Stage, StageTable,
};

inventory::submit!(FormatRules {
    name: "ring",
    keys: &[],
    schedule: |stage| Box::new(ByRounds::new(&[stage])),
    rounds: Some(&Ring),
});

/// In one round, each entrant meets the next.
struct Ring;

impl RoundFormat for Ring {
    fn rounds(&self, _: &Stage, _: usize) -> u64 {
        1
    }

    fn meetings_to_come(&self, table: &StageTable, entrants: usize) -> u64 {
        if table.rounds.is_empty() { entrants as u64 } else { 0 }
    }

    fn pair(
        &self,
        PairingRequest { field, table, .. }: &PairingRequest<'_>,
    ) -> Option<Vec<Meeting>> {
        let meeting =
            |place: usize| Meeting::new(field[place], Some(field[(place + 1) % field.len()]));
        table.rounds.is_empty().then(|| (0..field.len()).map(meeting).collect())
    }
}

#[test]
fn a_format_of_one_file_is_played_resumed_ranked_and_printed() {
    let mut event = Simulation::new(json!({ "format": "ring", "games": 2 }), 5);
    event.truth[3] = 5000.0;
    assert_eq!(event.play(3).planned, Some(10));
    let view = event.finish();
    assert!(view.standings.iter().all(|row| row.games == 4));
    assert_eq!(view.winner.as_deref(), Some("3"));
    assert!(format!("{view:#}").contains("\nring, round 1\n"));
}
