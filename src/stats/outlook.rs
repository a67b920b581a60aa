//! How many games a match is to have, and what it lacks, whatever its format.

use super::table::Table;
use super::tally::Tally;
use crate::settings::{ENDLESS, Format, stage_meetings};

pub(crate) struct Outlook {
    /// Unknown if only time or the user will end it. Results may add to it.
    pub(crate) planned: Option<u64>,
    /// In words.
    pub(super) missing: Option<String>,
}

impl Outlook {
    pub(crate) fn new(tally: &Tally, tables: &[Table]) -> Outlook {
        let (games, end) = (tally.games(), tally.event.decisions.end);
        let (to_come, missing) = match tally.format {
            _ if !tally.stages.is_empty() => of_stages(tally, tables),
            Some(Format::Ladder) if end.is_none() => of_ladder(tally),
            _ if end.is_some() => (Some(0), None),
            _ if tally.is_endless => {
                return Outlook { planned: None, missing: Some("the rest of its budget".into()) };
            }
            _ => return Outlook { planned: tally.extent.planned, missing: tally.missing() },
        };
        let lost = end.map_or(0, |end| end.games.saturating_sub(games));
        let planned = match end {
            Some(end) if missing.is_none() => Some(end.games),
            _ => to_come.map(|more| games.saturating_add(more)),
        };
        let lost = (lost > 0).then(|| format!("{lost} of the games that were played"));
        Outlook { planned, missing: lost.or(missing) }
    }
}

/// A ladder is whole at any moment, unless it was told how many games to play.
fn of_ladder(tally: &Tally) -> (Option<u64>, Option<String>) {
    if tally.quota >= ENDLESS {
        return (None, None);
    }
    let playing = (0..tally.names().len()).filter(|&it| tally.versions.playing(it).is_some());
    let lacks = Vec::from_iter(playing.map(|it| tally.quota.saturating_sub(tally.games_of(it))));
    let most = lacks.iter().copied().max().unwrap_or(0);
    let games = most.max(lacks.iter().sum::<u64>() / 2).next_multiple_of(2);
    (Some(games), (games > 0).then(|| format!("at least {games} games")))
}

fn of_stages(tally: &Tally, tables: &[Table]) -> (Option<u64>, Option<String>) {
    let left: u64 = tables.iter().flat_map(Table::meetings).map(|score| score.games_left).sum();
    let mut to_come = left;
    let mut field = tally.event.entries.iter().filter(|(_, place)| place.is_some()).count();
    if let Some((table, stage)) = tables.iter().zip(&tally.stages).next_back() {
        field = field.min(table.seeds.len());
        let meetings = table.meetings_to_come(stage, field);
        to_come = to_come.saturating_add(stage.games.saturating_mul(meetings));
    }
    for (stage, meetings) in stage_meetings(&tally.stages[tables.len()..], field) {
        to_come = to_come.saturating_add(stage.games.saturating_mul(meetings));
    }
    let is_over = tally.event.decisions.end.is_some() && tables.len() == tally.stages.len();
    let missing = match tables.last() {
        Some(table) if left == 0 && is_over && !table.lacks_winner() => None,
        _ if to_come == 0 && tables.last().is_some_and(Table::lacks_winner) => {
            Some("the final's tie-break".to_owned())
        }
        _ if tally.is_endless || to_come == 0 => Some("the rest of the rounds".to_owned()),
        _ => Some(format!("{to_come} of the planned games")),
    };
    ((!tally.is_endless).then_some(to_come), missing)
}
