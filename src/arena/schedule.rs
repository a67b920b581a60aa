//! Who plays whom from which opening, and which shard plays it.
//!
//! Games 1 and 2 are a pair: one opening, with the sides swapped. A round is one pair for each
//! pairing, all from the same opening. So any start of the schedule is about fair to everyone.
//!
//! Shards never talk, and one may miss a change of roster that the others saw. So a pair's shard
//! and sides depend only on the names, the round and the first roster, and each shard numbers new
//! pairs from its own share of the numbers.

use std::collections::HashMap;

use rand::RngCore;
use rand_pcg::Pcg64;

use crate::io::{Shard, fingerprint};
use crate::openings::{Opening, Openings};
use crate::records::{Fixture, GameSet, Plan, Record, Roster, Slot};
use crate::rules::Position;

pub(super) struct Schedule {
    pairings: Vec<Pairing>,
    /// How many pairings the match began with.
    width: u64,
    openings: Option<Openings>,
    /// The openings' places, in the order of play.
    order: Vec<u32>,
    start: Position,
    games: u64,
    shard: Shard,
    /// Present once the engines have changed.
    roster: Option<Roster>,
    /// The games that are stored: their numbers, or with a roster, each by its round, p1 and p2.
    played: GameSet,
    numbers: HashMap<(u64, [usize; 2]), u64>,
}

#[derive(Clone, Copy)]
struct Pairing {
    /// The first is p1 in the first game of each pair.
    engines: [usize; 2],
    place: Place,
}

#[derive(Clone, Copy)]
enum Place {
    /// In each round of the first roster.
    First(u64),
    /// It came later, and has a number that its names give.
    Later(u64),
}

impl Schedule {
    /// With no openings, every game is from the plan's start.
    pub(super) fn new(
        plan: &Plan,
        roster: Option<&Roster>,
        openings: Option<Openings>,
        shard: Shard,
    ) -> Schedule {
        let mut order = Vec::from_iter(0..openings.as_ref().map_or(1, Openings::len) as u32);
        if !plan.in_order {
            // A match must resume under a later version. PCG's numbers are fixed; a shuffle's are not.
            let mut numbers = Pcg64::new(plan.seed.into(), 0);
            let keys = Vec::from_iter(order.iter().map(|_| numbers.next_u64()));
            order.sort_unstable_by_key(|&place| (keys[place as usize], place));
        }
        let first = roster.map_or(plan.pairings(), |roster| roster.first_pairings(plan.gauntlet));
        let first: HashMap<[usize; 2], u64> = first.into_iter().zip(0..).collect();
        let first_place = |engine| roster.map_or(Some(engine), |roster| roster.first_place(engine));
        let ranks =
            Vec::from_iter((0..plan.engines.len()).map(|engine| {
                (first_place(engine).unwrap_or(usize::MAX), &plan.engines[engine].name)
            }));
        let pairing = |mut engines: [usize; 2]| {
            engines.sort_by_key(|&engine| ranks[engine]);
            let hash = || fingerprint(engines.map(|engine| ranks[engine].1.clone()));
            let number = || u64::from_str_radix(&hash(), 16).unwrap_or_default() % 1_000_000_007;
            let place = first.get(&engines.map(|engine| ranks[engine].0)).copied();
            Pairing { engines, place: place.map_or_else(|| Place::Later(number()), Place::First) }
        };
        Schedule {
            pairings: plan.pairings().into_iter().map(pairing).collect(),
            width: first.len() as u64,
            openings,
            order,
            start: Position::start(plan.start),
            games: plan.games,
            shard,
            roster: roster.cloned(),
            played: GameSet::default(),
            numbers: HashMap::new(),
        }
    }

    /// Takes note of a stored game that counts.
    pub(super) fn note(&mut self, record: &Record) {
        match self.roster.as_ref().and_then(|roster| roster.places(record)) {
            Some(engines) => {
                let round =
                    record.slot.map_or((record.game - 1) / 2 / self.width + 1, |it| it.round);
                self.numbers.entry((round, engines)).or_insert(record.game);
            }
            None => _ = self.played.insert(record.game),
        }
    }

    /// The games of this shard, stored or not.
    pub(super) fn len(&self) -> u64 {
        self.pairs().map(|(round, ..)| self.legs(round)).sum()
    }

    /// The games that are still to be played, in order. No stored game is above `last_game`.
    pub(super) fn fixtures(&self, last_game: u64) -> impl Iterator<Item = Fixture> + Send {
        let Shard { number, count } = self.shard;
        let free = last_game.div_ceil(2);
        let mut next = free + (number - 1 + count - free % count) % count;
        self.pairs().flat_map(move |(round, [first, second], mut pair)| {
            let sides = [[first, second], [second, first]];
            let stored = sides.map(|engines| self.numbers.get(&(round, engines)));
            if let Some(game) = stored.into_iter().flatten().next() {
                pair = (game - 1) / 2;
            } else if self.roster.is_some() {
                (pair, next) = (next, next + count);
            }
            let games = (2 * pair + 1..).zip(sides).zip(stored).take(self.legs(round) as usize);
            games
                .filter(|&((game, _), stored)| stored.is_none() && !self.played.contains(game))
                .map(move |((game, engines), _)| self.fixture(game, round, engines))
        })
    }

    /// This shard's pairs, which are dealt in turn and never split: the round, the engines and
    /// the pair's place in the whole match.
    fn pairs(&self) -> impl Iterator<Item = (u64, [usize; 2], u64)> + Send {
        let all = (1..=self.games.div_ceil(2)).flat_map(move |round| {
            self.pairings.iter().map(move |&Pairing { engines, place }| match place {
                Place::First(place) => (round, engines, (round - 1) * self.width + place),
                Place::Later(number) => (round, engines, number + round),
            })
        });
        all.filter(|(.., pair)| pair % self.shard.count == self.shard.number - 1)
    }

    /// Both games of a round between the first two engines.
    pub(super) fn pair(&self, round: u64) -> [Fixture; 2] {
        [self.fixture(2 * round - 1, round, [0, 1]), self.fixture(2 * round, round, [1, 0])]
    }

    /// With an odd number of games, the last has no partner.
    fn legs(&self, round: u64) -> u64 {
        (self.games - 2 * (round - 1)).min(2)
    }

    fn fixture(&self, game: u64, round: u64, engines: [usize; 2]) -> Fixture {
        let place = self.order[((round - 1) % self.order.len() as u64) as usize];
        let opening = self.openings.as_ref().and_then(|openings| openings.get(place as usize));
        let slot = |roster: &Roster| Slot { round, entries: engines.map(|it| roster.entry(it)) };
        Fixture {
            game,
            engines,
            opening: opening.unwrap_or(Opening { line: None, position: self.start }),
            shard: self.shard,
            slot: self.roster.as_ref().map(slot),
        }
    }
}
