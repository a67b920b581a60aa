//! A game that is to be played: its engines, its number and its opening.

use std::sync::Arc;

use crate::game::rules_line;
use crate::game::{Position, Start};
use crate::io::Shard;
use crate::referee::formats::by_lot;
use crate::referee::openings::Opening;
use crate::referee::records::{Manifest, Record, Slot, Version};
use crate::referee::settings::{Entry, MatchSettings};

pub(crate) struct Fixture {
    /// As yet with no moves.
    pub(super) record: Record,
    /// p1 and p2.
    pub(super) contestants: [Contestant; 2],
    /// If its opening is made afresh, whether that is a board for the race.
    pub(super) has_race: bool,
}

/// An engine, as it plays one game.
#[derive(Clone)]
pub(crate) struct Contestant {
    pub(crate) entry: Entry,
    /// Its files as the match knows them. A game counts only if they are still the same.
    pub(super) version: Arc<Version>,
    /// If it does not get ready the match must end, since forfeits would hand out the result.
    pub(super) is_needed: bool,
}

/// Makes the fixtures of one match.
pub(crate) struct Fixtures<'a> {
    settings: &'a MatchSettings,
    match_id: String,
    /// The openings' places, in the order of play.
    order: Vec<usize>,
    /// The games of the whole match, by which a file of its games shows that it is whole.
    pub(super) planned: Option<u64>,
}

impl Contestant {
    /// One for each of the plan's engines. `is_needed` is asked of each one's place in the plan.
    pub(crate) fn all(manifest: &Manifest, is_needed: impl Fn(usize) -> bool) -> Vec<Contestant> {
        let mut contestants = Vec::new();
        for (place, entry) in manifest.plan.engines.iter().enumerate() {
            contestants.push(Contestant {
                entry: entry.clone(),
                version: Arc::new(manifest.roster.version(place).clone()),
                is_needed: is_needed(place),
            });
        }
        contestants
    }
}

impl<'a> Fixtures<'a> {
    pub(crate) fn new(settings: &'a MatchSettings, manifest: &Manifest) -> Fixtures<'a> {
        let count = settings.openings.as_ref().map_or(1, |openings| openings.len());
        let plan = &settings.plan;
        let order = if plan.in_order { (0..count).collect() } else { by_lot(count, plan.seed, 0) };
        Fixtures { settings, match_id: manifest.id.clone(), order, planned: None }
    }

    /// The game of this number and slot. Its round decides its opening.
    pub(crate) fn make(
        &self,
        game: u64,
        slot: Slot,
        contestants: [Contestant; 2],
        has_race: bool,
    ) -> Fixture {
        let MatchSettings { plan, shard, .. } = self.settings;
        let names = contestants.each_ref().map(|contestant| contestant.entry.name.as_str());
        let mut record = Record::new(plan, game, names, self.opening(slot.round));
        record.match_id.clone_from(&self.match_id);
        record.slot = Some(slot);
        record.planned = self.planned;
        record.shard = if *shard == Shard::WHOLE { None } else { Some(*shard) };
        Fixture { record, contestants, has_race }
    }

    /// Rounds count from 1, and go round the openings. With none, it is the plan's start.
    fn opening(&self, round: u64) -> Opening {
        let place_in_order = (round - 1) % self.order.len() as u64;
        let place_in_list = self.order[place_in_order as usize];
        if let Some(openings) = &self.settings.openings
            && let Some(opening) = openings.get(place_in_list)
        {
            return opening;
        }
        Opening { line: None, position: Position::start(self.settings.plan.start) }
    }
}

/// Warns of openings that would waste games: there are too few, or they are for other rules.
pub(crate) fn opening_warnings(settings: &MatchSettings) -> Vec<String> {
    const REPEATS: &str =
        "so games may repeat, and add nothing; see --openings builtin, and 'gobeta openings'";
    let MatchSettings { plan, openings, .. } = settings;
    let mut warnings = Vec::new();
    let Some(openings) = openings else {
        let has_one_start = !plan.fresh_openings && plan.start == Start::Alternating;
        if has_one_start && plan.games.is_none_or(|games| games > 2) {
            warnings.push(format!("every game has the same start, {REPEATS}"));
        }
        return warnings;
    };
    let different_games = 2 * openings.len() as u64;
    // A test ends by itself, long before its limit or soon after the openings run out.
    if plan.sprt.is_none() && plan.games.is_some_and(|games| games > different_games) {
        warnings.push(format!("the openings run out after {different_games} games, {REPEATS}"));
    }
    if !openings.has_rules
        && let Some(line) = rules_line(plan.rules)
    {
        warnings.push(format!(
            "the openings name no rules, so they are of the default game and may not be level in \
             this one; make new ones, or add the line '{line}'"
        ));
    }
    warnings
}
