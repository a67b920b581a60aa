//! Plays stages round by round, whatever their formats.
//!
//! A round is paired only when every game before it has ended, and is stored before its own begin.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use anyhow::Context;

use super::ledger::Ledger;
use super::ranking::{Merit, RankedBy, Ranking, places};
use super::round::{Meeting, Round};
use super::round_length::Demand;
use super::schedule::{NextStep, Outlook, Schedule};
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

/// Some meetings that are still to be paired, all of one stage.
struct ToCome<'a> {
    stage: &'a PlannedStage,
    meetings: u64,
    are_ties: bool,
}

impl PlannedStage {
    /// How it stands after these rounds. It has at least so many `entrants`.
    fn table(&self, rounds: &[Round], entrants: usize, ledger: &Ledger) -> StageTable {
        let planned = self.format.rounds(&self.settings, entrants);
        StageTable::new(self.settings.format.name(), planned, rounds, ledger)
    }

    /// All its meetings, if it begins with so many entrants.
    fn all_to_come(&self, entrants: usize) -> ToCome<'_> {
        let table = self.table(&[], entrants, &Ledger::default());
        let meetings = self.format.meetings_to_come(&table, entrants);
        ToCome { stage: self, meetings, are_ties: self.format.is_bracket() }
    }
}

impl ByRounds {
    /// Each stage must have passed `Stage::check_for_rounds`.
    pub(crate) fn new(stages: &[Stage]) -> ByRounds {
        let planned = |&settings: &Stage| {
            Some(PlannedStage { settings, format: settings.format.by_rounds()? })
        };
        ByRounds { stages: stages.iter().filter_map(planned).collect(), waiting: None }
    }

    /// The schedule of a match that is one such stage.
    pub(crate) fn alone(stage: Stage) -> Box<dyn Schedule> {
        Box::new(ByRounds::new(&[stage]))
    }

    /// The rounds as they are to be from now on, if anything is left to decide.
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
                self.fill(round, table, situation, load);
            }
        }
        if rounds != situation.decisions.rounds {
            return Some(rounds);
        }
        if !is_played_out || self.has_ended(situation, &tables) {
            return None;
        }
        let next_of_stage = self.pair(situation, &tables, tables.len().max(1), load);
        rounds
            .push(next_of_stage.or_else(|| self.pair(situation, &tables, tables.len() + 1, load))?);
        Some(rounds)
    }

    /// Lengthens a first round towards its share of the budget, or else closes it for good.
    fn fill(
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
        let demand = demand(round.width(), table.is_bracket, &to_come);
        let most = self.stages[round.stage - 1].settings.games;
        match load.room.map(|room| demand.grown(room, round.games, most)) {
            Some(games) if can_grow && games > round.games => round.games = games,
            _ => round.filling = None,
        }
    }

    /// Gives each level tie of the last round one more pair.
    fn add_tiebreaks(&self, round: &mut Round, table: &StageTable, mut free_pair: u64) {
        let stage = &self.stages[round.stage - 1];
        let scores = table.rounds.last().into_iter().flatten();
        for (meeting, score) in round.meetings.iter_mut().zip(scores) {
            if stage.format.is_level(&stage.settings, score) {
                meeting.tiebreaks.push(free_pair);
                free_pair += 1;
            }
        }
    }

    /// The next round of the stage of this number, if that stage has one.
    fn pair(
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
        let is_unknown =
            |name: &&str| situation.field.named(name).is_some_and(|it| it.present.is_none());
        if field.iter().any(is_unknown) {
            return None;
        }
        let lot = [situation.seed, situation.decisions.rounds.len() as u64];
        let request = PairingRequest { stage: &stage.settings, field: &field, table, lot };
        let meetings = stage.format.pair(&request)?;

        let known: HashSet<&str> = table.seeds.iter().map(String::as_str).collect();
        let seeds = field.iter().filter(|name| !known.contains(*name));
        let mut round = Round {
            stage: number,
            number: table.rounds.len() as u64 + 1,
            seeds: seeds.map(|&name| name.to_owned()).collect(),
            first_pair: situation.free_pair,
            games: 2,
            filling: None,
            meetings,
        };
        if load.budget.is_some() && situation.decisions.rounds.is_empty() {
            round.filling = load.budget;
        } else {
            round.games = self.length(&round, table, field.len(), load);
        }
        Some(round)
    }

    /// The games of each meeting in a new round of the stage that stands as in `table`.
    fn length(&self, round: &Round, table: &StageTable, entrants: usize, load: &Load<'_>) -> u64 {
        let stage = &self.stages[round.stage - 1];
        let is_bracket = stage.format.is_bracket();
        let mut to_come = self.to_come(round.stage, table, entrants);
        to_come[0].meetings = to_come[0].meetings.saturating_sub(round.width());
        let share =
            load.room.map(|room| demand(round.width(), is_bracket, &to_come).share(room, 0));
        // Where points add up, one long round and the luck of its draw would outweigh all the others.
        let first_round = if is_bracket { None } else { table.games.first().copied() };
        [stage.settings.games, share, first_round].into_iter().flatten().min().unwrap_or(2)
    }

    /// Who may play in the stage of this number, the best first.
    fn field<'a>(
        &self,
        situation: &Situation<'a>,
        tables: &'a [StageTable],
        number: usize,
    ) -> Vec<&'a str> {
        let stage = &self.stages[number - 1];
        let own = tables.get(number - 1);
        // Only a first stage takes late entries, and a bracket takes none.
        if number == 1 && own.is_none_or(|own| !own.is_bracket) {
            return situation.field.competitors().map(|entrant| entrant.name.as_str()).collect();
        }
        if let Some(own) = own {
            let seeds = own.seeds.iter().map(String::as_str);
            return seeds.filter(|name| situation.field.competes(name)).collect();
        }
        let before = tables.last().into_iter().flat_map(|table| &table.standings);
        let mut field = Vec::from_iter(before.map(|placing| placing.name.as_str()));
        field.retain(|name| situation.presence_of(name) == Presence::Present);
        field.truncate(stage.settings.qualifiers(field.len()));
        field
    }

    /// What is to be paired in the stage of this number, and then in each stage after it.
    fn to_come(&self, number: usize, table: &StageTable, entrants: usize) -> Vec<ToCome<'_>> {
        let stage = &self.stages[number - 1];
        let meetings = stage.format.meetings_to_come(table, entrants);
        let mut all = vec![ToCome { stage, meetings, are_ties: stage.format.is_bracket() }];
        all.extend(self.stages_to_come(number, entrants));
        all
    }

    /// The same for the stages after the first `begun`, which leave so many entrants.
    fn stages_to_come(&self, begun: usize, mut entrants: usize) -> Vec<ToCome<'_>> {
        let mut all = Vec::new();
        for stage in &self.stages[begun..] {
            entrants = stage.settings.qualifiers(entrants);
            all.push(stage.all_to_come(entrants));
        }
        all
    }

    /// Whether an earlier run ended the event, and no ruling has since opened it again.
    fn has_ended(&self, situation: &Situation<'_>, tables: &[StageTable]) -> bool {
        let (Some(table), Some(_)) = (tables.last(), situation.decisions.end) else {
            return false;
        };
        let stage = &self.stages[tables.len() - 1];
        let last_round = table.rounds.last().map_or(&[][..], Vec::as_slice);
        let has_level_tie = last_round.iter().any(|it| stage.format.is_level(&stage.settings, it));
        let has_ties_to_pair = table.is_bracket
            && table.rounds_left() > 0
            && last_round.iter().any(|tie| tie.winner.is_some());
        let has_next_stage = tables.len() < self.stages.len()
            && self.field(situation, tables, tables.len() + 1).len() >= 2;
        games_left(tables) == 0 && !has_level_tie && !has_ties_to_pair && !has_next_stage
    }
}

fn games_left(tables: &[StageTable]) -> u64 {
    tables.iter().flat_map(StageTable::meetings).map(|score| score.games_left).sum()
}

/// The games of these meetings, unless a stage has no limit.
fn games_of(to_come: &[ToCome<'_>]) -> Option<u64> {
    let mut games = 0u64;
    for ToCome { stage, meetings, .. } in to_come {
        games = games.saturating_add(stage.settings.games?.saturating_mul(*meetings));
    }
    Some(games)
}

fn demand(width: u64, is_bracket: bool, to_come: &[ToCome<'_>]) -> Demand {
    let later = to_come.iter().map(|it| it.meetings).sum();
    let later_ties: u64 = to_come.iter().filter(|it| it.are_ties).map(|it| it.meetings).sum();
    let ties_now = if is_bracket { width } else { 0 };
    Demand { width, later, ties: later_ties + ties_now }
}

/// Ends each meeting that has games left, and an entrant who no longer competes.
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
    let ready = |name: &String| {
        situation.field.named(name).filter(|entrant| entrant.competes())?.ready_engine()
    };
    let mut unplayed = Vec::new();
    for round in &situation.decisions.rounds {
        for (place, (meeting, pairs)) in round.pairs().into_iter().enumerate() {
            let engines = Vec::from_iter(meeting.names().filter_map(ready));
            let (&[first, second], []) = (&engines[..], &meeting.absent[..]) else { continue };
            for (turn, number) in pairs.into_iter().enumerate() {
                let has_race = (round.number as usize + place + turn).is_multiple_of(2);
                unplayed.push(situation.numbered_pair(number, [first, second], has_race));
            }
        }
    }
    unplayed.retain(|pair| pair.is_due != [false; 2]);
    unplayed.sort_unstable_by_key(|pair| Reverse(pair.number));
    unplayed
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
        let mut reached = HashMap::new();
        for (number, table) in (1..).zip(tables) {
            for placing in &table.standings {
                let merit = ([number, table.merit(placing)], table.tie_breaks(placing));
                reached.insert(placing.name.as_str(), merit);
            }
        }
        let mut merits = Vec::new();
        for (place, entrant) in situation.field.entrants().iter().enumerate() {
            let has_row = entrant.competes() || reached.contains_key(entrant.name.as_str());
            if has_row && !entrant.is_reference {
                let (main, tie_breaks) = reached.remove(entrant.name.as_str()).unwrap_or_default();
                let presence = situation.presence(entrant, &entrant.versions);
                merits.push(Merit { entrant: place, presence, main, tie_breaks });
            }
        }
        let has_winner = tables.last().is_some_and(|table| {
            let first = if table.is_bracket {
                table.last_tie().and_then(|tie| tie.winner.as_ref())
            } else {
                table.standings.first().map(|placing| &placing.name)
            };
            first.is_some_and(|name| situation.presence_of(name) == Presence::Present)
        });
        let order = match tables {
            [] => "the rounds that are to come".to_owned(),
            [only] => only.order().to_owned(),
            _ => "the stage reached, then by that stage's own order".to_owned(),
        };
        Ranking { places: places(merits), ranked_by: RankedBy::Stages, order, has_winner }
    }

    fn stages(&self, situation: &Situation<'_>) -> Vec<StageTable> {
        let begun = situation.decisions.rounds.chunk_by(|a, b| a.stage == b.stage);
        let mut tables = Vec::new();
        for (rounds, stage) in begun.zip(&self.stages) {
            let mut table = stage.table(rounds, rounds[0].seeds.len(), situation.ledger);
            stage.format.settle(&stage.settings, &mut table, situation);
            table.sort_standings(situation);
            tables.push(table);
        }
        tables
    }

    fn check(&self, situation: &Situation<'_>) -> anyhow::Result<()> {
        let tables = self.stages(situation);
        let current = tables.len().max(1);
        let mut field = self.field(situation, &tables, current);
        for (number, stage) in (current..).zip(&self.stages[current - 1..]) {
            field.truncate(stage.settings.qualifiers(field.len()));
            let new_table = stage.table(&[], field.len(), situation.ledger);
            let table = tables.get(number - 1).unwrap_or(&new_table);
            let lot = [situation.seed, 0];
            let request = PairingRequest { stage: &stage.settings, field: &field, table, lot };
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
