//! The rounds of a match, as text.

use std::fmt::{self, Formatter};

use crate::io::excerpt;
use crate::referee::formats::{Decider, MeetingScore, StageTable};

/// Writes each round of each stage, with a line for each meeting.
pub(super) fn write_rounds(f: &mut Formatter<'_>, stages: &[StageTable]) -> fmt::Result {
    for (number, table) in (1..).zip(stages) {
        let stage = if stages.len() > 1 { format!("Stage {number}, ") } else { String::new() };
        for (name, round) in table.round_names.iter().zip(&table.rounds) {
            writeln!(f, "\n{stage}{}, {name}", table.format)?;
            for meeting in round {
                writeln!(f, "  {}", result(meeting))?;
            }
        }
    }
    Ok(())
}

/// A meeting's score in one line, with how it was decided if not by points.
fn result(score: &MeetingScore) -> String {
    let engine = excerpt(&score.engine);
    let Some(opponent) = &score.opponent else { return format!("{engine} has a bye") };
    let winner = score.winner.as_deref().map(excerpt).unwrap_or_default();
    let how = match score.decided_by {
        Some(Decider::Walkover) => ", by a walkover".to_owned(),
        Some(Decider::Beans) => format!(", {winner} by {} beans", score.beans.abs()),
        Some(Decider::Seed) => format!(", {winner} as the higher seed"),
        Some(Decider::ResultBeforeRuling) => format!(", but {winner} went on before a ruling"),
        Some(Decider::Nobody) => ", and neither goes on".to_owned(),
        _ if score.games_left > 0 => ", unfinished".to_owned(),
        _ => String::new(),
    };
    let [ours, theirs] = score.points;
    format!("{engine} {ours}-{theirs} {}{how}", excerpt(opponent))
}
