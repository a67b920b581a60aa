//! The `Tournament` itself: it takes in games, and says how far the match has come.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::activity::{Activity, NoResult};
use super::extent::Extent;
use super::lineup::Lineup;
use super::totals::Totals;
use crate::game::{MAX_BEANS, Outcome, Player};
use crate::io::Shard;
use crate::referee::formats::{
    CountedGame, Dealt, Field, Ledger, Outlook, Pair, Schedule, Situation, StageTable, Status,
};
use crate::referee::records::{Manifest, Record, Rulings, Termination};
use crate::referee::settings::Plan;
use crate::referee::stats::{Evidence, GameResult, Sprt, Tally};

const PLAYERS: [Player; 2] = [Player::P1, Player::P2];
/// A match that would have no result ends once the engine has had so many games without a move.
const GAMES_WITHOUT_A_MOVE: u64 = 10;
/// The games against each reference, where the plan sets no limit to the games.
const MARKING_GAMES: u64 = 4;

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
        let has_references = field.references().next().is_some();
        let needed = if has_references { Vec::new() } else { schedule.needed(field) };
        let first_of_two = match field.entrants() {
            [] => Some(0),
            _ if field.competitors().count() == 2 => {
                field.competitors().next().and_then(|it| it.present)
            }
            _ => None,
        };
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
        let end = history.manifest.decisions.end.map(|end| end.games);
        Tournament {
            planned_at_start: end.or_else(|| history.manifest.plan.schedule().size(2)),
            evidence: first_of_two.map(Evidence::new),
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
        for (engine, player) in engines.into_iter().zip(PLAYERS) {
            history.activity[engine].add(record, player);
        }
        history.ledger.add(record.game, played(record, engines, round, is_mark));
        let result = game_result(record, engines);
        if is_mark {
            history.marks.add(&result);
        } else {
            let pair = history.tally.add(&result);
            let is_current = engines.iter().all(|&engine| history.lineup.field.is_current(engine));
            let planned =
                if history.has_plan { self.planned_at_start } else { history.extent.planned };
            if is_current && let Some(evidence) = &mut self.evidence {
                if let Some(pair) = pair {
                    evidence.add(round, pair);
                }
                if planned == Some(history.ledger.len()) {
                    evidence.finish();
                }
            }
        }
        Some(Counted { engines, is_mark })
    }

    /// A game's engines and its round, unless the roster has no such engines.
    fn identify(&mut self, record: &Record) -> Option<([usize; 2], u64)> {
        let EventHistory { manifest, lineup, activity, has_plan, .. } = &mut self.history;
        if *has_plan {
            let slot = manifest.slot_of(record)?;
            let p1 = lineup.engine(&record.p1, slot.entries[0])?;
            let p2 = lineup.engine(&record.p2, slot.entries[1])?;
            return Some(([p1, p2], slot.round));
        }
        // The engine that was entered first is p1 in the odd games.
        lineup.engine_by_name(if record.game % 2 == 1 { &record.p1 } else { &record.p2 });
        let engines = [&record.p1, &record.p2].map(|name| lineup.engine_by_name(name));
        activity.resize(lineup.field.engines(), Activity::default());
        Some((engines, record.slot.map_or(record.game.div_ceil(2), |slot| slot.round)))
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

    /// For p1 and for p2, whether that entrant's row of the standings counts a game.
    /// A game against a reference counts only in the reference's row.
    pub(crate) fn rows_count(&self, game: Counted) -> [bool; 2] {
        let is_reference = |engine| self.field().owner(engine).is_reference;
        game.engines.map(|engine| game.is_mark == is_reference(engine) && self.is_in_row(engine))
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

    /// The engine that leaves the match without a result, of those that have had so many `games`.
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

    /// No test ends a shard early.
    fn test_has_ended(&self, openings: u64) -> bool {
        let is_whole = !self.is_shard() && !self.history.extent.is_sharded();
        match (self.plan().and_then(|plan| plan.sprt), self.evidence()) {
            (Some(test), Some(evidence)) if is_whole => evidence.has_ended(&test, openings),
            _ => false,
        }
    }

    pub(super) fn stages(&self) -> Vec<StageTable> {
        self.schedule.stages(&self.history.situation())
    }

    /// How many games this run's match or shard is to have, and what the whole match lacks.
    pub(crate) fn outlook(&self) -> Outlook {
        self.outlook_with(&self.stages())
    }

    pub(super) fn outlook_with(&self, stages: &[StageTable]) -> Outlook {
        if !self.history.has_plan {
            return self.outlook_of_loose_games();
        }
        let situation = self.history.situation();
        let mut outlook = self.schedule.outlook(&situation, stages);
        if self.is_shard() {
            outlook.planned = self.schedule.share(&situation);
        }
        if self.test_has_ended(0) {
            outlook.missing = None;
        }
        let pairs_left = self.marks_left().into_iter();
        let marks_left = pairs_left.flat_map(|pair| pair.is_due).filter(|&is_due| is_due).count();
        let marks = self.history.marks.games() + marks_left as u64;
        outlook.planned = outlook.planned.map(|planned| planned.saturating_add(marks));
        if outlook.missing.is_none() && marks_left > 0 {
            outlook.missing = Some(format!("{marks_left} of the games against references"));
        }
        if let Some(lost) = self.games_lost_since_the_end() {
            outlook.planned = outlook.planned.map(|planned| planned.max(self.games() + lost));
            outlook.missing = Some(format!("{lost} of the games that were played"));
        } else if self.schedule.is_dealt() && outlook.planned.is_some() {
            outlook.missing = outlook.missing.map(|count| self.missing_in_detail(Some(count)));
        }
        outlook
    }

    fn outlook_of_loose_games(&self) -> Outlook {
        let planned = self.history.extent.planned;
        let missing = match planned.map(|planned| planned.saturating_sub(self.games())) {
            Some(0) => None,
            lacking => {
                let count = lacking.map(|games| format!("{games} of the planned games"));
                Some(self.missing_in_detail(count))
            }
        };
        Outlook { planned, is_exact: true, missing }
    }

    /// The shards and the games that are missing, around their `count` in words.
    fn missing_in_detail(&self, count: Option<String>) -> String {
        let EventHistory { extent, manifest, has_plan, .. } = &self.history;
        let mut parts = Vec::from_iter(extent.missing_shards());
        parts.extend(count);
        // After a change of roster, the games' numbers have gaps of their own.
        let field = self.field();
        if !field.has_changed && field.entrants().iter().all(|it| it.status == Status::Playing) {
            let pairs_are_whole = *has_plan && manifest.plan.games.is_none_or(|it| it % 2 == 0);
            parts.extend(extent.missing_numbers(pairs_are_whole));
        }
        if !has_plan {
            parts.push("the match's folder, which says where it ended".to_owned());
        }
        parts.join("; ")
    }

    /// How many fewer games there are than when the match ended, if someone has deleted any.
    fn games_lost_since_the_end(&self) -> Option<u64> {
        let end = self.history.manifest.decisions.end?;
        let has_disqualified = self.history.rulings.disqualified().next().is_some();
        let may_count_fewer = self.schedule.is_dealt() && has_disqualified;
        Some(end.games.saturating_sub(self.games())).filter(|&lost| lost > 0 && !may_count_fewer)
    }

    /// The pairs against references that are not stored.
    pub(super) fn marks_left(&self) -> Vec<Pair> {
        let field = self.field();
        if field.references().next().is_none() {
            return Vec::new();
        }
        let EventHistory { manifest, activity, .. } = &self.history;
        let marking = Dealt::marking(manifest.plan.games.unwrap_or(MARKING_GAMES));
        let mut pairs = marking.pairs_left(&self.history.situation());
        // A version that lands after the last round plays nothing, so its entrant's marks stand.
        if self.schedule.carries_results() && manifest.decisions.end.is_some() {
            let is_too_late = |&engine: &usize| {
                let versions = &field.owner(engine).versions;
                activity[engine].games == 0 && versions.iter().any(|&it| activity[it].games > 0)
            };
            pairs.retain(|pair| !pair.engines.iter().any(is_too_late));
        }
        pairs
    }
}

/// p1's half points.
fn halves(result: Outcome) -> usize {
    match result {
        Outcome::Win(Player::P2) => 0,
        Outcome::Draw => 1,
        Outcome::Win(Player::P1) => 2,
    }
}

fn game_result(record: &Record, engines: [usize; 2]) -> GameResult {
    GameResult {
        pair: record.game.div_ceil(2),
        engines,
        halves: halves(record.result),
        opening: hash(record.fen),
        moves: hash(&record.moves),
        forfeited: PLAYERS.map(|player| record.has_forfeited(player)),
        forfeit_stands: PLAYERS.map(|player| record.forfeit_stands(player)),
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

fn played(record: &Record, engines: [usize; 2], round: u64, is_mark: bool) -> CountedGame {
    CountedGame {
        engines,
        round,
        halves: halves(record.result),
        beans: beans(record),
        started: PLAYERS.map(|player| record.has_moved(player) || !record.forfeit_stands(player)),
        has_race: record.fen.is_race(),
        is_mark,
    }
}

/// p1's lead in beans, as it counts in a level tie.
fn beans(record: &Record) -> i64 {
    let sign = halves(record.result) as i64 - 1;
    if record.ruling.as_ref().is_some_and(|ruling| ruling.original != record.result) {
        return sign;
    }
    match (record.termination, record.proof) {
        (Termination::Normal, _) => i64::from(record.score[0]) - i64::from(record.score[1]),
        (Termination::Adjudicated, Some([least, most])) => 0.max(least).min(most).into(),
        (Termination::Adjudicated, None) => sign,
        // Or an engine could limit a loss by crashing.
        _ => sign * i64::from(MAX_BEANS),
    }
}
