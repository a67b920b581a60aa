//! A schedule whose meetings are all known in advance.
//!
//! A round is one pair for each meeting, so any start of the schedule is about fair to everyone.
//! Shards never talk, and one may miss a change of roster that the others saw. So a pair's shard
//! and sides depend only on the names, the round and the first roster.

use std::collections::HashMap;

use super::field::Field;
use super::lot::by_lot;
use super::schedule::{NextStep, Outlook, Schedule};
use super::situation::{Load, Pair, Situation};
use super::stage_table::StageTable;
use crate::io::{Shard, fingerprint};

/// Says whether the entrants at two places of a roster meet. The lower place comes first.
type Meets = Box<dyn Fn([usize; 2]) -> bool + Send>;

pub(crate) struct Dealt {
    /// The games of each meeting, unless only a budget limits them.
    games: Option<u64>,
    meets: Meets,
    /// It deals the games against the references, and not those of the event.
    is_marking: bool,
    /// Made when the first pair is asked for.
    deal: Option<Deal>,
}

/// The order of play, and how far it has come.
struct Deal {
    pairings: Vec<DealtPairing>,
    /// How many pairs have been dealt, to any shard.
    dealt: u64,
    /// The last round and part that had a game when this run began.
    begun: RoundPart,
}

/// A part of a round. They compare in the order of play.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct RoundPart {
    round: u64,
    part: usize,
}

#[derive(Clone, Copy)]
struct DealtPairing {
    /// Places in the field. The first is p1 in the first game of each pair.
    entrants: [usize; 2],
    /// Its place among all pairs in the first round, and how far that moves on in each round.
    start: u64,
    step: u64,
    /// A budget may end the first round after any part, as each gives everyone as many games.
    part: usize,
}

/// Each two of so many places, the lower first.
pub(super) fn each_two(places: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..places).flat_map(move |first| (first + 1..places).map(move |second| [first, second]))
}

impl Dealt {
    /// A schedule of so many `games` for each two places of the roster that `meets` accepts.
    pub(super) fn new(
        games: Option<u64>,
        meets: impl Fn([usize; 2]) -> bool + Send + 'static,
    ) -> Dealt {
        Dealt { games, meets: Box::new(meets), is_marking: false, deal: None }
    }

    pub(crate) fn all_play_all(games: Option<u64>) -> Dealt {
        Dealt::new(games, |_| true)
    }

    /// Each competitor plays each reference so many games.
    pub(crate) fn marking(games: u64) -> Dealt {
        Dealt { is_marking: true, ..Dealt::all_play_all(Some(games)) }
    }

    /// Who meets, as places in the field.
    fn meetings(&self, field: &Field) -> impl Iterator<Item = [usize; 2]> {
        let entrants = field.entrants();
        each_two(entrants.len()).filter(move |&places| {
            let [first, second] = places.map(|place| &entrants[place]);
            if self.is_marking {
                first.is_in() && second.is_in() && first.is_reference != second.is_reference
            } else {
                first.competes() && second.competes() && (self.meets)(places)
            }
        })
    }

    /// The pairs of this shard that have a game left to play, whatever the budget.
    pub(crate) fn pairs_left(&self, situation: &Situation<'_>) -> Vec<Pair> {
        let Some(games) = self.games else { return Vec::new() };
        let pairings = self.pairings(situation);
        let mut pairs = Vec::new();
        for round in 1..=games.div_ceil(2) {
            for &pairing in pairings.iter() {
                pairs.extend(self.pair(situation, pairing, round));
            }
        }
        pairs
    }

    /// Who meets, with each meeting's sides and its place in the order of play.
    ///
    /// The meetings of the first roster keep the places that they had then, and a later one gets
    /// its place from a hash of its names. So shards agree, whichever changes of roster they saw.
    fn pairings(&self, situation: &Situation<'_>) -> Vec<DealtPairing> {
        let field = situation.field;
        let name_at = |place: usize| &field.entrants()[place].name;
        let first_roster: HashMap<&String, usize> = field.first_names.iter().zip(0..).collect();
        // Late entries come after the whole of the first roster.
        let seniority =
            |place: usize| first_roster.get(name_at(place)).copied().unwrap_or(usize::MAX);
        let first_meetings =
            each_two(field.first_names.len()).filter(|&places| (self.meets)(places));
        let first_starts: HashMap<[usize; 2], u64> = first_meetings.zip(0..).collect();

        let mut pairings = Vec::new();
        for mut entrants in self.meetings(field) {
            entrants.sort_by_key(|&place| (seniority(place), name_at(place)));
            let (start, step) = match first_starts.get(&entrants.map(seniority)) {
                Some(&start) => (start, first_starts.len() as u64),
                None => (start_by_names(entrants.map(name_at)), 1),
            };
            pairings.push(DealtPairing { entrants, start, step, part: 0 });
        }
        pairings
    }

    /// The order of play from its start, and how far the stored games have come in it.
    fn make_deal(&self, situation: &Situation<'_>, load: &Load<'_>) -> Deal {
        let mut pairings = self.pairings(situation);
        let competitors = situation.field.competitors().count();
        let do_all_meet = pairings.len() == each_two(competitors).count();
        if load.budget.is_some() && do_all_meet {
            divide_into_parts(situation, &mut pairings);
        }
        let parts: HashMap<[usize; 2], usize> =
            pairings.iter().map(|pairing| (sorted(pairing.entrants), pairing.part)).collect();
        let mut begun = RoundPart::default();
        for (_, game) in situation.ledger.games().filter(|(_, game)| !game.is_mark) {
            let entrants = game.engines.map(|engine| situation.field.place_of_owner(engine));
            let part = parts.get(&sorted(entrants)).copied().unwrap_or(0);
            begun = begun.max(RoundPart { round: game.round, part });
        }
        Deal { pairings, dealt: 0, begun }
    }

    /// What is left to play of a meeting's pair in a `round`, which counts from 1. `None` if the
    /// pair is another shard's, if an engine cannot play now, or if its games are all stored.
    fn pair(&self, situation: &Situation<'_>, pairing: DealtPairing, round: u64) -> Option<Pair> {
        let Situation { field, ledger, shard, .. } = *situation;
        let place = pairing.start + (round - 1) * pairing.step;
        if !is_in_shard(place, shard) {
            return None;
        }
        let first = field.entrants()[pairing.entrants[0]].ready_engine()?;
        let second = field.entrants()[pairing.entrants[1]].ready_engine()?;
        let engines = [first, second];
        let first_game = ledger.number_of(round, [first, second]);
        let second_game = ledger.number_of(round, [second, first]);
        // An odd number of games ends with half a pair.
        let has_second_game = self.games != Some(2 * round - 1);
        let is_due = [first_game.is_none(), second_game.is_none() && has_second_game];
        if !is_due.contains(&true) {
            return None;
        }
        let is_place_fixed = !field.has_changed && !field.has_references();
        // Games 2N - 1 and 2N are pair N. Places count from 0, and pairs from 1.
        let number = match first_game.or(second_game) {
            Some(game) => Some(game.div_ceil(2)),
            None if is_place_fixed => Some(place + 1),
            None => None,
        };
        Some(Pair {
            number,
            round,
            engines,
            is_due,
            has_race: self.has_race(field, engines, round),
        })
    }

    /// Whether the pair of these engines in this round is one that begins with the race. That
    /// alternates from round to round, and from one opponent to the next.
    fn has_race(&self, field: &Field, engines: [usize; 2], round: u64) -> bool {
        let mut turn = round;
        for engine in engines {
            // Every entrant has the same starts against a reference.
            if !self.is_marking || field.owner(engine).is_reference {
                turn += engine as u64;
            }
        }
        turn.is_multiple_of(2)
    }

    /// Moves on through the order of play to the next pair that this shard has left to play.
    /// Returns `Wait` if the rounds or the budget have run out, or if no meeting can play now.
    fn deal_next(&self, deal: &mut Deal, situation: &Situation<'_>, load: &Load<'_>) -> NextStep {
        let mut passed_over = 0;
        while let Some((round, index)) = deal.upcoming() {
            if self.games.is_some_and(|games| round > games.div_ceil(2)) {
                break;
            }
            // What has been begun is finished, so that nobody is left short.
            if let Some(pairs) = deal.new_batch(round, index)
                && !self.may_begin_batch(pairs, situation, load)
            {
                break;
            }
            deal.dealt += 1;
            if let Some(pair) = self.pair(situation, deal.pairings[index], round) {
                return NextStep::Play(pair);
            }
            if round > deal.begun.round {
                passed_over += 1;
            }
            // With no limit on the rounds, meetings that all wait would be dealt for ever.
            if self.games.is_none() && passed_over >= deal.pairings.len() {
                break;
            }
        }
        NextStep::Wait
    }

    /// Whether the budget, if there is one, lets a batch of so many pairs begin now.
    fn may_begin_batch(&self, pairs: u64, situation: &Situation<'_>, load: &Load<'_>) -> bool {
        if load.room.is_none() {
            return true;
        }
        // The later that a batch is judged, the better the pace is known.
        // So it waits until no more than one pair for each slot is in play.
        let is_needed_soon = load.in_play.len() <= 2 * load.slots;
        let games_of_pair = self.games.map_or(2, |games| games.min(2));
        is_needed_soon && situation.fits(load, games_of_pair * pairs)
    }

    /// How many games this shard has, stored or not, if each meeting has so many `games`.
    fn games_of_shard(&self, situation: &Situation<'_>, games: u64) -> u64 {
        let mut total = 0;
        for pairing in self.pairings(situation) {
            for round in 0..games.div_ceil(2) {
                if is_in_shard(pairing.start + round * pairing.step, situation.shard) {
                    let games_left = games - 2 * round;
                    total += games_left.min(2);
                }
            }
        }
        total
    }
}

/// The place in the first round of a meeting that the first roster did not have.
fn start_by_names(names: [&String; 2]) -> u64 {
    // Any large number would do, but shards of any version must agree on it.
    const PLACES: u64 = 1_000_000_007;
    let digits = fingerprint(names.map(String::clone));
    let hash = u64::from_str_radix(&digits, 16).unwrap_or_default();
    hash % PLACES + 1
}

/// Whether the pair at this place in the order of play, from 0, is the shard's. Shards are numbered
/// from 1, and take the pairs in turn.
fn is_in_shard(place: u64, shard: Shard) -> bool {
    place % shard.count == shard.number - 1
}

pub(super) fn sorted(mut places: [usize; 2]) -> [usize; 2] {
    places.sort_unstable();
    places
}

/// Sorts the pairings into parts, each of which gives every competitor as many games. The
/// competitors are seated in a ring by lot, and a part is the meetings of those who sit the same
/// distance apart.
fn divide_into_parts(situation: &Situation<'_>, pairings: &mut [DealtPairing]) {
    let entrants = situation.field.entrants();
    let places = Vec::from_iter((0..entrants.len()).filter(|&place| entrants[place].competes()));
    let count = places.len();
    let seats: HashMap<usize, usize> =
        places.into_iter().zip(by_lot(count, situation.seed, 0)).collect();
    for pairing in pairings.iter_mut() {
        let apart = seats[&pairing.entrants[0]].abs_diff(seats[&pairing.entrants[1]]);
        pairing.part = apart.min(count - apart);
    }
    pairings.sort_by_key(|pairing| pairing.part);
}

impl Deal {
    /// The round, and the index of the pairing, that come next. There is none if nobody meets.
    fn upcoming(&self) -> Option<(u64, usize)> {
        if self.pairings.is_empty() {
            return None;
        }
        let width = self.pairings.len() as u64;
        let round = self.dealt / width + 1;
        let index = (self.dealt % width) as usize;
        Some((round, index))
    }

    /// How many pairs a batch has, if one that is not yet begun begins with the pairing at `index`.
    ///
    /// A batch is played whole or not at all. It is a part of the first round, or a whole later
    /// round.
    fn new_batch(&self, round: u64, index: usize) -> Option<u64> {
        if round > 1 {
            let is_new = index == 0 && round > self.begun.round;
            return if is_new { Some(self.pairings.len() as u64) } else { None };
        }
        let part = self.pairings[index].part;
        let begins_part = index == 0 || self.pairings[index - 1].part != part;
        let is_new = begins_part && RoundPart { round, part } > self.begun;
        if !is_new {
            return None;
        }
        let pairs = self.pairings[index..].partition_point(|pairing| pairing.part == part);
        Some(pairs as u64)
    }
}

impl Schedule for Dealt {
    fn next(&mut self, situation: &Situation<'_>, load: &Load<'_>) -> NextStep {
        let made = self.deal.take();
        let mut deal = made.unwrap_or_else(|| self.make_deal(situation, load));
        let step = self.deal_next(&mut deal, situation, load);
        self.deal = Some(deal);
        step
    }

    fn outlook(&self, situation: &Situation<'_>, _: &[StageTable]) -> Outlook {
        let played = situation.tally.games();
        if situation.decisions.end.is_some() {
            return Outlook { planned: Some(played), is_exact: true, missing: None };
        }
        let Some(games) = self.games else {
            let missing = Some("the rest of its budget".to_owned());
            return Outlook { planned: None, is_exact: false, missing };
        };
        let planned = games.saturating_mul(self.meetings(situation.field).count() as u64);
        let missing = match planned.saturating_sub(played) {
            0 => None,
            lacking => Some(format!("{lacking} of the planned games")),
        };
        Outlook { planned: Some(planned), is_exact: true, missing }
    }

    fn share(&self, situation: &Situation<'_>) -> Option<u64> {
        Some(self.games_of_shard(situation, self.games?))
    }

    fn size(&self, entrants: usize) -> Option<u64> {
        let meetings = each_two(entrants).filter(|&places| (self.meets)(places)).count();
        Some(self.games?.saturating_mul(meetings as u64))
    }

    fn is_dealt(&self) -> bool {
        true
    }

    fn counts(&self, field: &Field, engines: [usize; 2]) -> bool {
        let is_mark = engines.iter().any(|&engine| field.owner(engine).is_reference);
        let places = sorted(engines.map(|engine| field.place_of_owner(engine)));
        engines.iter().all(|&engine| field.is_current(engine)) && (is_mark || (self.meets)(places))
    }

    /// The places of the entrants who are in every meeting.
    fn needed(&self, field: &Field) -> Vec<usize> {
        let mut meetings = self.meetings(field);
        let Some(first_meeting) = meetings.next() else { return Vec::new() };
        let mut needed = first_meeting.to_vec();
        for meeting in meetings {
            needed.retain(|place| meeting.contains(place));
        }
        needed
    }

    fn rests_on(&self, _: &Situation<'_>, _: u64) -> bool {
        false
    }
}
