//! The `Tournament` itself: it takes in games, and says which of them count.

use std::collections::BTreeMap;

use super::activity::{Activity, NoResult};
use super::counting::{counted_game, game_result};
use super::extent::Extent;
use super::lineup::Lineup;
use super::totals::Totals;
use crate::game::Player;
use crate::io::Shard;
use crate::referee::formats::{Field, Ledger, Pair, Schedule, Situation};
use crate::referee::records::{Manifest, Record, Rulings, Termination};
use crate::referee::settings::Plan;
use crate::referee::stats::{Evidence, Observation, Sprt, Tally};

/// A match that would have no result ends once the engine has had so many games without a move.
const GAMES_WITHOUT_A_MOVE: u64 = 10;

pub(crate) struct Tournament {
    pub(super) history: EventHistory,
    pub(super) schedule: Box<dyn Schedule>,
    /// The games against the references that are still to be handed out, the last first.
    /// `None` until they are looked up.
    pub(super) marks_due: Option<Vec<Pair>>,
    /// p1 and p2 of each game that was handed out and has not ended, by its number.
    pub(super) in_play: BTreeMap<u64, [usize; 2]>,
    /// The places in the field of those without whom no game can be played.
    pub(super) needed: Vec<usize>,
    /// What a sequential test goes by. Only two engines have it.
    pub(super) evidence: Option<Evidence>,
    /// The games with which such a test's match is whole.
    planned_at_start: Option<u64>,
}

/// All that has happened.
pub(super) struct EventHistory {
    pub(super) manifest: Manifest,
    /// False for games that are away from their folder. The manifest is then blank.
    pub(super) has_plan: bool,
    pub(super) rulings: Rulings,
    pub(super) lineup: Lineup,
    /// The results of the event, and apart from them, those against the references.
    pub(super) tally: Tally,
    pub(super) marks: Tally,
    pub(super) ledger: Ledger,
    pub(super) totals: Totals,
    pub(super) extent: Extent,
    /// For each engine.
    pub(super) activity: Vec<Activity>,
    /// The highest pair that is stored or in play, whether it counts or not.
    pub(super) last_pair: u64,
}

/// How a game was counted. Each array has p1's value and then p2's.
#[derive(Clone, Copy)]
pub(crate) struct Counted {
    pub(crate) engines: [usize; 2],
    /// It is against a reference, and so no part of the event.
    pub(crate) is_mark: bool,
}

impl EventHistory {
    /// All that a schedule needs to know of it.
    pub(super) fn situation(&self) -> Situation<'_> {
        let Manifest { plan, decisions, shard, .. } = &self.manifest;
        Situation {
            field: &self.lineup.field,
            tally: &self.tally,
            ledger: &self.ledger,
            decisions,
            seed: plan.seed,
            shard: *shard,
            free_pair: decisions.free_pair().max(self.last_pair + 1),
        }
    }
}

impl Tournament {
    /// A match with no games yet. Without a manifest, its engines enter as their games come.
    pub(crate) fn new(manifest: Option<Manifest>, rulings: Rulings) -> Tournament {
        let has_plan = manifest.is_some();
        let manifest = manifest.unwrap_or_else(Manifest::blank);
        let lineup = Lineup::new(&manifest, &rulings);
        let schedule = manifest.plan.schedule();
        let field = &lineup.field;
        let needed = if field.has_references() { Vec::new() } else { schedule.needed(field) };
        let evidence = tested_engine(field).map(Evidence::new);
        let history = EventHistory {
            activity: vec![Activity::default(); field.engines()],
            manifest,
            has_plan,
            rulings,
            lineup,
            tally: Tally::default(),
            marks: Tally::default(),
            ledger: Ledger::default(),
            totals: Totals::default(),
            extent: Extent::default(),
            last_pair: 0,
        };
        // Only a sequential test needs this, and that is between two engines.
        let planned_at_start = match history.manifest.decisions.end {
            Some(end) => Some(end.games),
            None => schedule.size(2),
        };
        Tournament {
            planned_at_start,
            evidence,
            history,
            schedule,
            marks_due: None,
            in_play: BTreeMap::new(),
            needed,
        }
    }

    /// Takes in a game, and gives it the result that was ruled, if one was.
    /// Returns `None` if it does not count, or has been counted already.
    pub(crate) fn add(&mut self, record: &mut Record) -> Option<Counted> {
        self.in_play.remove(&record.game);
        let pair = record.game.div_ceil(2);
        self.history.last_pair = self.history.last_pair.max(pair);
        let (engines, round) = self.identify(record)?;
        if !self.schedule.counts(self.field(), engines) {
            return None;
        }
        let is_mark = engines.iter().any(|&engine| self.field().owner(engine).is_reference);
        let history = &mut self.history;
        if !history.extent.add(record) {
            history.totals.repeats += 1;
            return None;
        }
        history.rulings.apply(record);
        history.totals.add(record);
        for (engine, player) in engines.into_iter().zip(Player::BOTH) {
            history.activity[engine].add(record, player);
        }
        history.ledger.add(record.game, counted_game(record, engines, round, is_mark));
        let result = game_result(record, engines);
        if is_mark {
            history.marks.add(&result);
        } else {
            let completed_pair = history.tally.add(&result);
            if engines.iter().all(|&engine| self.field().is_current(engine)) {
                self.add_evidence(round, completed_pair);
            }
        }
        Some(Counted { engines, is_mark })
    }

    /// Tells the sequential test of a game in this round, and of the pair that it completed, if
    /// any.
    fn add_evidence(&mut self, round: u64, completed_pair: Option<[Observation; 2]>) {
        let Some(evidence) = &mut self.evidence else { return };
        if let Some(pair) = completed_pair {
            evidence.add(round, pair);
        }
        let history = &self.history;
        let planned = if history.has_plan { self.planned_at_start } else { history.extent.planned };
        if planned == Some(history.ledger.len()) {
            evidence.finish();
        }
    }

    /// A game's engines, p1 first, and its round. `None` if the roster has no such engines. In a
    /// match without a roster, this adds any new name to the field.
    fn identify(&mut self, record: &Record) -> Option<([usize; 2], u64)> {
        let EventHistory { manifest, lineup, activity, has_plan, .. } = &mut self.history;
        if *has_plan {
            let slot = manifest.slot_of(record)?;
            let p1 = lineup.engine(&record.p1, slot.entries[0])?;
            let p2 = lineup.engine(&record.p2, slot.entries[1])?;
            return Some(([p1, p2], slot.round));
        }
        // The engine that was entered first is p1 in the odd games.
        let entered_first = if record.game % 2 == 1 { &record.p1 } else { &record.p2 };
        lineup.engine_by_name(entered_first);
        let engines = [&record.p1, &record.p2].map(|name| lineup.engine_by_name(name));
        activity.resize(lineup.field.engines(), Activity::default());
        let round = record.slot.map_or(record.game.div_ceil(2), |slot| slot.round);
        Some((engines, round))
    }

    /// Absent for games that are away from their folder.
    pub(crate) fn manifest(&self) -> Option<&Manifest> {
        if self.history.has_plan { Some(&self.history.manifest) } else { None }
    }

    pub(crate) fn plan(&self) -> Option<&Plan> {
        self.manifest().map(|manifest| &manifest.plan)
    }

    pub(crate) fn field(&self) -> &Field {
        &self.history.lineup.field
    }

    /// The results of the event, without those against references.
    pub(crate) fn tally(&self) -> &Tally {
        &self.history.tally
    }

    /// What a sequential test goes by, unless more than two compete.
    pub(crate) fn evidence(&self) -> Option<&Evidence> {
        let evidence = self.evidence.as_ref()?;
        if self.field().competitors().count() <= 2 { Some(evidence) } else { None }
    }

    /// All the games that count.
    pub(crate) fn games(&self) -> u64 {
        self.history.ledger.len()
    }

    pub(crate) fn forfeits(&self) -> u64 {
        self.history.totals.forfeits
    }

    /// The test that the match was played under, if any.
    pub(crate) fn own_test(&self) -> Option<Sprt> {
        self.plan().map_or(self.history.extent.sprt, |plan| plan.sprt)
    }

    /// Whether it is being played as one shard, which sees only its own games.
    pub(crate) fn is_shard(&self) -> bool {
        self.history.manifest.shard != Shard::WHOLE
    }

    /// Whether this engine's results are in its entrant's row of the standings.
    pub(crate) fn is_in_row(&self, engine: usize) -> bool {
        self.schedule.carries_results() || self.field().owner(engine).present == Some(engine)
    }

    /// For p1 and for p2, whether that entrant's row of the standings counts this game. A game
    /// against a reference counts only in the reference's row.
    pub(crate) fn rows_count(&self, game: Counted) -> [bool; 2] {
        game.engines.map(|engine| {
            let is_reference = self.field().owner(engine).is_reference;
            let is_for_its_row = if game.is_mark { is_reference } else { !is_reference };
            is_for_its_row && self.is_in_row(engine)
        })
    }

    /// An entrant's name, with the version's number if another version has the entrant's row.
    pub(crate) fn label(&self, engine: usize) -> String {
        let owner = self.field().owner(engine);
        if self.is_in_row(engine) || owner.versions.len() == 1 {
            owner.name.clone()
        } else {
            format!("{} (v{})", owner.name, self.field().version_number(engine))
        }
    }

    /// Whether later pairings were made from this game's result.
    pub(crate) fn rests_on(&self, game: u64) -> bool {
        let is_of_event = self.history.ledger.game(game).is_some_and(|game| !game.is_mark);
        is_of_event && self.schedule.rests_on(&self.history.situation(), game.div_ceil(2))
    }

    /// The engine to blame, if the match has no result because one has had so many `games` without
    /// making a move. `None` if the match has a result.
    pub(super) fn no_result(&self, games: u64) -> Option<NoResult> {
        let EventHistory { activity, has_plan, totals, .. } = &self.history;
        if totals.terminations.keys().all(|&how| how == Termination::Normal) {
            return None;
        }
        let field = self.field();
        let can_count = |&engine: &usize| field.is_current(engine) || activity[engine].games > 0;
        let engines = Vec::from_iter((0..field.engines()).filter(can_count));
        let needed = if *has_plan {
            self.needed.iter().filter_map(|&place| field.entrants()[place].present).collect()
        } else {
            let plays_all = |&engine: &usize| activity[engine].games == self.games();
            Vec::from_iter(engines.iter().copied().filter(plays_all))
        };
        NoResult::find(field, activity, &engines, &needed, games)
    }

    /// Whether more games are pointless: its test is decided or can learn nothing more from so many
    /// `openings`, or an engine that the match needs does not move.
    pub(crate) fn has_ended(&self, openings: u64) -> bool {
        self.no_result(GAMES_WITHOUT_A_MOVE).is_some() || self.test_has_ended(openings)
    }

    /// Whether its test is decided, or can learn nothing more from so many `openings`.
    /// No test ends a shard early.
    pub(super) fn test_has_ended(&self, openings: u64) -> bool {
        let is_whole = !self.is_shard() && !self.history.extent.is_sharded();
        match (self.plan().and_then(|plan| plan.sprt), self.evidence()) {
            (Some(test), Some(evidence)) if is_whole => evidence.has_ended(&test, openings),
            _ => false,
        }
    }
}

/// The engine whose lead a sequential test would judge: the first of two competitors.
fn tested_engine(field: &Field) -> Option<usize> {
    // Without a roster, the engines are yet to enter.
    if field.entrants().is_empty() {
        return Some(0);
    }
    let competitors = Vec::from_iter(field.competitors());
    match competitors[..] {
        [first, _] => first.present,
        _ => None,
    }
}
