//! Whatever is played round by round: a Swiss, a knockout, or several stages.
//!
//! A round is paired only when every game before it has ended, and is stored before its own begin.

use std::collections::{HashMap, HashSet};

use super::schedule::{Pair, Schedule, Status};
use super::{knockout, swiss};
use crate::settings::{Format, Meeting, Plan, Round, Stage, stage_meetings};
use crate::stats::{Table, Tally};

pub(super) struct Stages {
    stages: Vec<Stage>,
    seed: u64,
    /// The plan's engines, and their places.
    names: Vec<String>,
    places: HashMap<String, usize>,
    /// The pairs that are still to be handed out, the last first. `None` until they are looked up.
    waiting: Option<Vec<Pair>>,
}

impl Schedule for Stages {
    fn next(&mut self, status: &Status<'_>) -> Option<Pair> {
        if self.waiting.is_none() {
            self.waiting = Some(self.unplayed(status.tally));
        }
        self.waiting.as_mut()?.pop()
    }

    fn decide(&mut self, status: &Status<'_>) -> Option<Vec<Round>> {
        let (mut rounds, tables) =
            (status.tally.event.decisions.rounds.clone(), Table::all(status.tally));
        self.waiting = None;
        let has_changed = self.give_walkovers(&mut rounds, &tables)
            || self.lengthen(&mut rounds, &tables, status)
            || add_tiebreaks(&mut rounds, &tables);
        if !has_changed {
            rounds.push(self.next_round(&rounds, &tables, status)?);
        }
        Some(rounds)
    }
}

impl Stages {
    pub(super) fn new(plan: &Plan) -> Stages {
        let names = Vec::from_iter(plan.engines.iter().map(|engine| engine.name.clone()));
        let places = names.iter().cloned().zip(0..).collect();
        Stages { stages: plan.stages(), seed: plan.seed, names, places, waiting: None }
    }

    fn unplayed(&self, tally: &Tally) -> Vec<Pair> {
        let mut unplayed = Vec::new();
        for (meeting, pairs) in tally.event.decisions.rounds.iter().flat_map(Round::pairs) {
            let places = Vec::from_iter(meeting.names().filter_map(|it| self.places.get(it)));
            if let (&[&a, &b], []) = (&places[..], &meeting.absent[..]) {
                unplayed.extend(pairs.iter().map(|&pair| Pair::numbered(pair, [a, b], tally)));
            }
        }
        unplayed.retain(|pair| pair.skip != [true; 2]);
        unplayed.sort_unstable_by_key(|pair| std::cmp::Reverse(pair.round));
        unplayed
    }

    /// Ends the meetings that have games left, and an engine that is withdrawn. Says if there were any.
    fn give_walkovers(&self, rounds: &mut [Round], tables: &[Table]) -> bool {
        let meetings = rounds.iter_mut().flat_map(|round| &mut round.meetings);
        let mut has_changed = false;
        for (meeting, score) in meetings.zip(tables.iter().flat_map(Table::meetings)) {
            if score.games_left > 0 {
                let absent = score.names().filter(|name| !self.places.contains_key(*name));
                meeting.absent = absent.cloned().collect();
                has_changed |= !meeting.absent.is_empty();
            }
        }
        has_changed
    }

    /// Under a budget a round begins with one pair a meeting, and grows into its share of the time.
    fn lengthen(&self, rounds: &mut [Round], tables: &[Table], status: &Status<'_>) -> bool {
        let first = rounds.iter().rfind(|round| round.number == 1).map_or(0, |round| round.games);
        let Some((round, table)) = rounds.last_mut().zip(tables.last()) else { return false };
        let (stage, width) = (&self.stages[round.stage - 1], round.width());
        let own = table.meetings_to_come(stage, table.seeds.len());
        let [later, later_ties] = self.meetings_after(round.stage, table.seeds.len());
        // A tie is allowed one further pair.
        let ties = later_ties + if stage.format == Format::Knockout { width + own } else { 0 };
        let share = |room: u64| {
            (room + round.games * width).saturating_sub(2 * ties) / (width + own + later).max(1)
        };
        // Half of what seems to fit, since the pace may change.
        let games = status.room.map(share).filter(|&share| share < 2 * stage.games);
        let more = games.map_or(stage.games, |games| games.saturating_sub(round.games).div_ceil(2));
        let more = if games == Some(round.games + 2) { 2 } else { more - more % 2 };
        // Or one long round, and the luck of its draw, would outweigh all the others.
        let is_capped = stage.format == Format::Swiss && round.number > 1;
        let games = (round.games + more).min(if is_capped { first } else { stage.games });
        let is_open = round.meetings.iter().all(|meeting| meeting.tiebreaks.is_empty())
            && round.meetings.iter().any(|it| it.opponent.is_some() && it.absent.is_empty());
        is_open && games > round.games && {
            round.games = games;
            true
        }
    }

    /// The meetings of the stages that follow so many, and those of them that are knockout ties.
    fn meetings_after(&self, stages: usize, field: usize) -> [u64; 2] {
        let all = || stage_meetings(&self.stages[stages..], field);
        let ties = all().filter(|(stage, _)| stage.format == Format::Knockout);
        [all().map(|(_, meetings)| meetings).sum(), ties.map(|(_, meetings)| meetings).sum()]
    }

    /// Of this stage if it has another, and else of the next.
    fn next_round(&self, rounds: &[Round], tables: &[Table], status: &Status<'_>) -> Option<Round> {
        let round = |stage: usize, table: Option<&Table>| {
            let field = self.field(&tables[..stage - 1], table);
            let (settings, number) =
                (self.stages.get(stage - 1)?, table.map_or(0, |it| it.rounds.len()) as u64 + 1);
            let field =
                &field[..if table.is_none() { settings.field(field.len()) } else { field.len() }];
            let meetings = match (settings.format, table) {
                (Format::Knockout, Some(table)) => knockout::next_round(table)?,
                _ if field.len() < 2 => return None,
                (Format::Knockout, None) => knockout::first_round(field),
                (Format::Swiss, Some(table)) if number > table.planned_rounds => return None,
                (Format::Swiss, _) => swiss::pair(field, table, [self.seed, rounds.len() as u64])?,
                _ => unmet(field, table)?,
            };
            let known: HashSet<&String> = table.iter().flat_map(|table| &table.seeds).collect();
            let seeds = field.iter().map(|&name| name.to_owned()).filter(|it| !known.contains(it));
            let games = if status.room.is_some() { 2 } else { settings.games };
            let first_pair = rounds.last().map_or(1, Round::next_pair);
            let round =
                Round { stage, number, seeds: seeds.collect(), first_pair, games, meetings };
            // A stage that can be cut short leaves time for those after it.
            let can_be_cut = table.is_some() && settings.format != Format::Knockout;
            let later = if can_be_cut { self.meetings_after(stage, field.len())[0] } else { 0 };
            status.fits(2 * (round.width() + later)).then_some(round)
        };
        let Some(table) = tables.last() else { return round(1, None) };
        round(tables.len(), Some(table))
            .or_else(|| (!table.lacks_winner()).then(|| round(tables.len() + 1, None)).flatten())
    }

    /// Who may play in a stage, the best first, given those `before` it and its `own` rounds so far.
    fn field<'a>(&'a self, before: &'a [Table], own: Option<&'a Table>) -> Vec<&'a str> {
        let names: Vec<&String> = match (before.last(), own) {
            (None, None) => self.names.iter().collect(),
            // Only a first stage takes late entries, and a knockout none.
            (None, Some(own)) if own.format != Format::Knockout => self.names.iter().collect(),
            (_, Some(own)) => own.seeds.iter().collect(),
            (Some(last), None) => last.standings.iter().map(|placing| &placing.name).collect(),
        };
        names.into_iter().filter(|it| self.places.contains_key(*it)).map(String::as_str).collect()
    }
}

/// Gives each level tie of the last round one more pair. Says if there were any.
fn add_tiebreaks(rounds: &mut [Round], tables: &[Table]) -> bool {
    let table = tables.last().filter(|table| table.format == Format::Knockout);
    let Some((round, ties)) = rounds.last_mut().zip(table.and_then(|it| it.rounds.last())) else {
        return false;
    };
    let free = round.next_pair();
    let level = round.meetings.iter_mut().zip(ties).filter(|(_, tie)| tie.winner.is_none());
    level.zip(free..).map(|((meeting, _), pair)| meeting.tiebreaks.push(pair)).count() > 0
}

/// A round robin's stage is one round, and another for each time that entries come late.
fn unmet(field: &[&str], table: Option<&Table>) -> Option<Vec<Meeting>> {
    let meetings = table.iter().flat_map(|table| table.meetings());
    let met: HashSet<_> =
        meetings.filter_map(|it| Some([it.engine.as_str(), it.opponent.as_deref()?])).collect();
    let all = (0..field.len()).flat_map(|it| field[it + 1..].iter().map(move |&b| [field[it], b]));
    let new = all.filter(|&[a, b]| !met.contains(&[a, b]) && !met.contains(&[b, a]));
    Some(Vec::from_iter(new.map(|[a, b]| Meeting::new(a, Some(b))))).filter(|it| !it.is_empty())
}
