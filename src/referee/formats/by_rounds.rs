//! Plays stages round by round, whatever their formats.
//!
//! A round is paired only when every game before it has ended, and is stored before its own begin.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use anyhow::Context;

use super::field::Field;
use super::ledger::Ledger;
use super::ranking::{Merit, RankedBy, Ranking, places};
use super::round::{Meeting, Round};
use super::round_length::{ToCome, games_of, grown_length, length_of_new_round};
use super::schedule::{NextStep, Outlook, Schedule};
use super::score::MeetingScore;
use super::situation::{Load, Pair, Presence, Situation};
use super::stage::{PairingRequest, RoundFormat, Stage};
use super::stage_table::StageTable;
use crate::referee::stats::Fit;

pub(crate) struct ByRounds {
    stages: Vec<PlannedStage>,
    /// The pairs that are still to be handed out, the last first. `None` until they are looked up.
    waiting: Option<Vec<Pair>>,
}

struct PlannedStage {
    settings: Stage,
    format: &'static dyn RoundFormat,
}

impl PlannedStage {
    /// The stage's table after these `rounds`, if it begins with so many `entrants`.
    fn table(&self, rounds: &[Round], entrants: usize, ledger: &Ledger) -> StageTable {
        let planned = self.format.rounds(&self.settings, entrants);
        StageTable::new(self.settings.format.name(), planned, rounds, ledger)
    }

    /// The meetings that it has yet to pair among so many entrants, if it stands as in `table`.
    fn to_come(&self, table: &StageTable, entrants: usize) -> ToCome {
        ToCome {
            meetings: self.format.meetings_to_come(table, entrants),
            most_games: self.settings.games,
            are_ties: self.format.is_bracket(),
        }
    }

    /// Whether a meeting whose games are all played needs another pair.
    fn is_level(&self, score: &MeetingScore) -> bool {
        self.format.is_level(&self.settings, score)
    }
}

impl ByRounds {
    /// Each stage must have passed `Stage::check_for_rounds`.
    pub(crate) fn new(stages: &[Stage]) -> ByRounds {
        let mut planned = Vec::new();
        for &settings in stages {
            if let Some(format) = settings.format.by_rounds() {
                planned.push(PlannedStage { settings, format });
            }
        }
        ByRounds { stages: planned, waiting: None }
    }

    /// The schedule of a match that is one such stage.
    pub(crate) fn alone(stage: Stage) -> Box<dyn Schedule> {
        Box::new(ByRounds::new(&[stage]))
    }

    /// Makes the next decision, and returns all the rounds with that change. In order of priority,
    /// it gives walkovers, adds games to the last round, or pairs a new round. `None` if there is
    /// nothing to decide now.
    fn decide(&self, situation: &Situation<'_>, load: &Load<'_>) -> Option<Vec<Round>> {
        let tables = self.stages(situation);
        let mut rounds = situation.decisions.rounds.clone();
        give_walkovers(&mut rounds, &tables, situation);
        if rounds != situation.decisions.rounds {
            return Some(rounds);
        }
        // Games can be left only if an entrant is waiting.
        let is_played_out = games_left(&tables) == 0;
        if let (Some(round), Some(table)) = (rounds.last_mut(), tables.last()) {
            if round.filling.is_none() {
                self.add_tiebreaks(round, table, situation.free_pair);
            } else if is_played_out {
                self.lengthen_or_close(round, table, situation, load);
            }
        }
        if rounds != situation.decisions.rounds {
            return Some(rounds);
        }
        if !is_played_out || self.has_ended(situation, &tables) {
            return None;
        }
        let current_stage = tables.len().max(1);
        let next_stage = tables.len() + 1;
        let next_round = self
            .next_round(situation, &tables, current_stage, load)
            .or_else(|| self.next_round(situation, &tables, next_stage, load))?;
        rounds.push(next_round);
        Some(rounds)
    }

    /// Gives each meeting of a first round more games, towards the round's share of the time
    /// budget. If the round cannot grow, clears its `filling`, which fixes its length for good.
    fn lengthen_or_close(
        &self,
        round: &mut Round,
        table: &StageTable,
        situation: &Situation<'_>,
        load: &Load<'_>,
    ) {
        let has_games = |meeting: &Meeting| meeting.opponent.is_some() && meeting.absent.is_empty();
        let can_grow = round.filling == load.budget
            && situation.free_pair == round.next_pair()
            && round.meetings.iter().any(has_games);
        let to_come = self.to_come(round.stage, table, table.seeds.len());
        let grown = load.room.map(|room| grown_length(round, &to_come, room));
        match grown {
            Some(games) if can_grow && games > round.games => round.games = games,
            _ => round.filling = None,
        }
    }

    /// Gives each drawn knockout meeting of the last round one more pair of games. The new pairs
    /// are numbered from `free_pair` on.
    fn add_tiebreaks(&self, round: &mut Round, table: &StageTable, mut free_pair: u64) {
        // Stages are numbered from 1.
        let stage = &self.stages[round.stage - 1];
        let scores = table.rounds.last().into_iter().flatten();
        for (meeting, score) in round.meetings.iter_mut().zip(scores) {
            if stage.is_level(score) {
                meeting.tiebreaks.push(free_pair);
                free_pair += 1;
            }
        }
    }

    /// Pairs the next round of the stage of this `number`, which counts from 1. `None` if there is
    /// no such stage, if it is over, or if it must wait for an entrant.
    fn next_round(
        &self,
        situation: &Situation<'_>,
        tables: &[StageTable],
        number: usize,
        load: &Load<'_>,
    ) -> Option<Round> {
        let stage = self.stages.get(number - 1)?;
        let field = self.field(situation, tables, number);
        let new_table = stage.table(&[], field.len(), situation.ledger);
        let table = tables.get(number - 1).unwrap_or(&new_table);
        if table.rounds.is_empty() && field.len() < 2 {
            return None;
        }
        // Until the manager has mended it, nobody knows whether such an entry is one at all.
        let mut entrants = field.iter().filter_map(|name| situation.field.named(name));
        if entrants.any(|entrant| entrant.present.is_none()) {
            return None;
        }
        let request = PairingRequest {
            stage: &stage.settings,
            field: &field,
            table,
            seed: situation.seed,
            stream: situation.decisions.rounds.len() as u64,
        };
        let meetings = stage.format.pair(&request)?;

        let known: HashSet<&str> = table.seeds.iter().map(String::as_str).collect();
        let newcomers = field.iter().filter(|name| !known.contains(*name));
        let mut round = Round {
            stage: number,
            number: table.rounds.len() as u64 + 1,
            seeds: newcomers.map(|&name| name.to_owned()).collect(),
            first_pair: situation.free_pair,
            games: 2, // One pair, until its length is known.
            filling: None,
            meetings,
        };
        if load.budget.is_some() && situation.decisions.rounds.is_empty() {
            // No pace is known yet, so it is lengthened later.
            round.filling = load.budget;
        } else {
            let to_come = self.to_come(number, table, field.len());
            round.games = length_of_new_round(&round, table, to_come, load.room);
        }
        Some(round)
    }

    /// Who may play in the stage of this `number`, which counts from 1. The best come first.
    fn field<'a>(
        &self,
        situation: &Situation<'a>,
        tables: &'a [StageTable],
        number: usize,
    ) -> Vec<&'a str> {
        let stage = &self.stages[number - 1];
        let own_table = tables.get(number - 1);
        let is_begun_bracket = own_table.is_some_and(|table| table.is_bracket);
        // Only a first stage takes late entries, and a bracket takes none.
        if number == 1 && !is_begun_bracket {
            return situation.field.competitors().map(|entrant| entrant.name.as_str()).collect();
        }
        if let Some(table) = own_table {
            let seeds = table.seeds.iter().map(String::as_str);
            return seeds.filter(|name| situation.field.competes(name)).collect();
        }
        // It has not begun, so it takes the best of the stage before.
        let Some(before) = tables.last() else { return Vec::new() };
        let mut field =
            Vec::from_iter(before.standings.iter().map(|placing| placing.name.as_str()));
        field.retain(|name| situation.presence_of(name) == Presence::Present);
        field.truncate(stage.settings.qualifiers(field.len()));
        field
    }

    /// What is to be paired in the stage of this `number`, from 1, and then in each later stage.
    fn to_come(&self, number: usize, table: &StageTable, entrants: usize) -> Vec<ToCome> {
        let mut all = vec![self.stages[number - 1].to_come(table, entrants)];
        all.extend(self.stages_to_come(number, entrants));
        all
    }

    /// What is to be paired in each stage after the first `begun`, which leave so many entrants.
    fn stages_to_come(&self, begun: usize, mut entrants: usize) -> Vec<ToCome> {
        let mut all = Vec::new();
        for stage in &self.stages[begun..] {
            entrants = stage.settings.qualifiers(entrants);
            let empty_table = stage.table(&[], entrants, &Ledger::default());
            all.push(stage.to_come(&empty_table, entrants));
        }
        all
    }

    /// Whether an earlier run ended the event, and no ruling has since opened it again.
    fn has_ended(&self, situation: &Situation<'_>, tables: &[StageTable]) -> bool {
        if situation.decisions.end.is_none() {
            return false;
        }
        let Some(table) = tables.last() else { return false };
        let stage = &self.stages[tables.len() - 1];
        let last_round = table.rounds.last().map_or(&[][..], Vec::as_slice);
        let has_level_tie = last_round.iter().any(|tie| stage.is_level(tie));
        let has_ties_to_pair = table.is_bracket
            && table.rounds_left() > 0
            && last_round.iter().any(|tie| tie.winner.is_some());
        let has_next_stage = tables.len() < self.stages.len()
            && self.field(situation, tables, tables.len() + 1).len() >= 2;
        games_left(tables) == 0 && !has_level_tie && !has_ties_to_pair && !has_next_stage
    }
}

/// The games of the stored rounds that are still to be played.
fn games_left(tables: &[StageTable]) -> u64 {
    tables.iter().flat_map(StageTable::meetings).map(|score| score.games_left).sum()
}

/// Marks as absent those who no longer compete, in each meeting that has games left. That ends the
/// meeting as a walkover.
fn give_walkovers(rounds: &mut [Round], tables: &[StageTable], situation: &Situation<'_>) {
    let meetings = rounds.iter_mut().flat_map(|round| &mut round.meetings);
    for (meeting, score) in meetings.zip(tables.iter().flat_map(StageTable::meetings)) {
        if score.games_left > 0 {
            let gone = score.names().filter(|name| !situation.field.competes(name));
            meeting.absent = gone.cloned().collect();
        }
    }
}

/// The pairs of the stored rounds that have a game to play now, the last first.
fn unplayed_pairs(situation: &Situation<'_>) -> Vec<Pair> {
    let mut unplayed = Vec::new();
    for round in &situation.decisions.rounds {
        for (place, (meeting, pairs)) in round.pairs().into_iter().enumerate() {
            let Some(engines) = ready_engines(meeting, situation.field) else { continue };
            for (turn, number) in pairs.into_iter().enumerate() {
                // The race alternates by round, by meeting, and within a meeting.
                let has_race = (round.number as usize + place + turn).is_multiple_of(2);
                unplayed.push(situation.numbered_pair(number, engines, has_race));
            }
        }
    }
    unplayed.retain(|pair| pair.is_due.contains(&true));
    unplayed.sort_unstable_by_key(|pair| Reverse(pair.number));
    unplayed
}

/// The two engines of a meeting, if it is no bye or walkover and both can play now.
fn ready_engines(meeting: &Meeting, field: &Field) -> Option<[usize; 2]> {
    if !meeting.absent.is_empty() {
        return None;
    }
    let first = field.named(&meeting.engine)?;
    let second = field.named(meeting.opponent.as_ref()?)?;
    if !first.competes() || !second.competes() {
        return None;
    }
    Some([first.ready_engine()?, second.ready_engine()?])
}

/// What each entrant that has a row is ranked by: the last stage that it reached, and how it
/// stands there.
fn merits(situation: &Situation<'_>, tables: &[StageTable]) -> Vec<Merit> {
    let mut last_placings = HashMap::new();
    for (number, table) in (1..).zip(tables) {
        for placing in &table.standings {
            last_placings.insert(placing.name.as_str(), (number, table, placing));
        }
    }
    let mut merits = Vec::new();
    for (place, entrant) in situation.field.entrants().iter().enumerate() {
        let last_placing = last_placings.get(entrant.name.as_str());
        let has_row = entrant.competes() || last_placing.is_some();
        if !has_row || entrant.is_reference {
            continue;
        }
        let presence = situation.presence(entrant, &entrant.versions);
        let mut merit = Merit { entrant: place, presence, main: [0, 0], tie_breaks: Vec::new() };
        if let Some(&(number, table, placing)) = last_placing {
            merit.main = [number, table.merit(placing)];
            merit.tie_breaks = table.tie_breaks(placing);
        }
        merits.push(merit);
    }
    merits
}

impl Schedule for ByRounds {
    fn next(&mut self, situation: &Situation<'_>, load: &Load<'_>) -> NextStep {
        let waiting = self.waiting.get_or_insert_with(|| unplayed_pairs(situation));
        if let Some(pair) = waiting.pop() {
            return NextStep::Play(pair);
        }
        if !load.in_play.is_empty() {
            return NextStep::Wait;
        }
        self.waiting = None;
        self.decide(situation, load).map_or(NextStep::Wait, NextStep::Decide)
    }

    fn outlook(&self, situation: &Situation<'_>, tables: &[StageTable]) -> Outlook {
        let played = situation.tally.games();
        let is_exact = self.stages.iter().all(|stage| !stage.format.is_bracket());
        if self.has_ended(situation, tables) {
            return Outlook { planned: Some(played), is_exact, missing: None };
        }
        let to_come = match tables.last() {
            Some(table) => {
                let entrants = self.field(situation, tables, tables.len()).len();
                self.to_come(tables.len(), table, entrants)
            }
            None => self.stages_to_come(0, situation.field.competitors().count()),
        };
        let lacking = games_of(&to_come).map(|games| games.saturating_add(games_left(tables)));
        let missing = match lacking {
            Some(games @ 1..) => format!("{games} of the planned games"),
            _ => "the rest of the rounds".to_owned(),
        };
        let planned = lacking.map(|games| games.saturating_add(played));
        Outlook { planned, is_exact, missing: Some(missing) }
    }

    fn size(&self, entrants: usize) -> Option<u64> {
        games_of(&self.stages_to_come(0, entrants))
    }

    /// By the last stage that each entrant reached, and how it stands there.
    fn rank(&self, situation: &Situation<'_>, tables: &[StageTable], _: &Fit) -> Ranking {
        let leader = tables.last().and_then(StageTable::leader);
        let has_winner =
            leader.is_some_and(|name| situation.presence_of(name) == Presence::Present);
        let order = match tables {
            [] => "the rounds that are to come".to_owned(),
            [only] => only.order().to_owned(),
            _ => "the stage reached, then by that stage's own order".to_owned(),
        };
        let places = places(merits(situation, tables));
        Ranking { places, ranked_by: RankedBy::Stages, order, has_winner }
    }

    fn stages(&self, situation: &Situation<'_>) -> Vec<StageTable> {
        let rounds_by_stage = situation.decisions.rounds.chunk_by(|a, b| a.stage == b.stage);
        let mut tables = Vec::new();
        for (rounds, stage) in rounds_by_stage.zip(&self.stages) {
            let mut table = stage.table(rounds, rounds[0].seeds.len(), situation.ledger);
            stage.format.settle(&stage.settings, &mut table, situation);
            table.sort_standings(situation);
            tables.push(table);
        }
        tables
    }

    /// Refuses the event if the current stage, or a later one, could not be played by its field.
    fn check(&self, situation: &Situation<'_>) -> anyhow::Result<()> {
        let tables = self.stages(situation);
        let current = tables.len().max(1);
        let mut field = self.field(situation, &tables, current);
        for (number, stage) in (current..).zip(&self.stages[current - 1..]) {
            field.truncate(stage.settings.qualifiers(field.len()));
            let new_table = stage.table(&[], field.len(), situation.ledger);
            let table = tables.get(number - 1).unwrap_or(&new_table);
            let request = PairingRequest {
                stage: &stage.settings,
                field: &field,
                table,
                seed: situation.seed,
                stream: 0,
            };
            let checked = stage.format.check(&request);
            if self.stages.len() > 1 {
                checked.with_context(|| format!("stage {number}"))?;
            } else {
                checked?;
            }
        }
        Ok(())
    }

    fn carries_results(&self) -> bool {
        true
    }

    fn rests_on(&self, situation: &Situation<'_>, pair: u64) -> bool {
        situation.decisions.rounds.last().is_some_and(|round| pair < round.first_pair)
    }
}
