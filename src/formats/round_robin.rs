//! The round robin, the gauntlet, and the sequential test, which is a round robin of two that ends early.
//!
//! A round is one pair for each pairing, so any start of the schedule is about fair to everyone.
//! Shards never talk, and one may miss a change of roster that the others saw. So a pair's shard
//! and sides depend only on the names, the round and the first roster.

use std::collections::HashMap;

use super::schedule::{Pair, Schedule, Status, by_lot};
use crate::io::{Shard, fingerprint};
use crate::records::{Manifest, Record};
use crate::settings::Sprt;
use crate::stats::Tally;

pub(crate) struct RoundRobin {
    pairings: Vec<Pairing>,
    games: u64,
    shard: Shard,
    is_fixed: bool,
    /// How many pairs have been dealt, to any shard.
    dealt: u64,
    /// The last round that has a game, and the games of the first.
    last_round: u64,
    first_games: u64,
    /// A shard sees only its own games, so it has none, and the verdict is left to `report`.
    sprt: Option<Sprt>,
    openings: u64,
}

#[derive(Clone, Copy)]
struct Pairing {
    engines: [usize; 2],
    /// Its place in the first round, and how far that moves on in each round.
    start: u64,
    step: u64,
    /// A budget may end the first round after any part, as each gives everyone as many games.
    part: usize,
}

impl RoundRobin {
    pub(crate) fn new(manifest: &Manifest, openings: u64, has_budget: bool) -> RoundRobin {
        let (plan, shard) = (&manifest.settings, manifest.shard);
        let mut pairings = pairings(manifest);
        if has_budget && plan.heads() == 0 {
            // With the engines in a ring, a part is those who are so far apart.
            let (count, ring) = (plan.engines.len(), by_lot(plan.engines.len(), plan.seed, 0));
            for pairing in &mut pairings {
                let apart = ring[pairing.engines[0]].abs_diff(ring[pairing.engines[1]]);
                pairing.part = apart.min(count - apart);
            }
            pairings.sort_by_key(|pairing| pairing.part);
        }
        let (games, is_fixed) = (plan.games, manifest.roster.changes == 0);
        let sprt = plan.sprt.filter(|_| shard == Shard::WHOLE);
        let [dealt, last_round, first_games] = [0; 3];
        RoundRobin {
            pairings,
            games,
            shard,
            is_fixed,
            dealt,
            last_round,
            first_games,
            sprt,
            openings,
        }
    }

    /// Whether the budget ends the match before this pairing of this round, for want of room.
    fn must_wait(&self, round: u64, index: usize, status: &Status<'_>) -> bool {
        let (pairings, part) = (&self.pairings, self.pairings[index].part);
        let is_boundary = index == 0 || round == 1 && pairings[index - 1].part != part;
        if status.room.is_none() || !is_boundary {
            return false;
        }
        let games = self.games.min(2);
        // What has been begun is finished, so that nobody is left short.
        let (pairs, is_begun) = match round {
            1 => (
                pairings[index..].partition_point(|pairing| pairing.part == part),
                self.last_round > 1 || self.first_games > games * index as u64,
            ),
            _ => (pairings.len(), self.last_round >= round),
        };
        // The later that it is judged, the better the pace is known.
        !is_begun && (status.in_play > 2 * status.slots || !status.fits(games * pairs as u64))
    }
}

impl Schedule for RoundRobin {
    fn next(&mut self, status: &Status<'_>) -> Option<Pair> {
        let width = self.pairings.len() as u64;
        while self.dealt < self.games.div_ceil(2).saturating_mul(width) {
            let (round, index) = (self.dealt / width, (self.dealt % width) as usize);
            if self.must_wait(round + 1, index, status) {
                break;
            }
            self.dealt += 1;
            let Pairing { engines, start, step, .. } = self.pairings[index];
            let place = start + round * step;
            if place % self.shard.count == self.shard.number - 1 {
                return Some(Pair {
                    round: round + 1,
                    engines,
                    skip: [false, 2 * round + 1 == self.games],
                    place: self.is_fixed.then_some(place),
                    ..Pair::default()
                });
            }
        }
        None
    }

    fn add(&mut self, record: &Record) -> anyhow::Result<()> {
        let round = record.slot.map_or(0, |slot| slot.round);
        self.last_round = self.last_round.max(round);
        self.first_games += u64::from(round == 1);
        Ok(())
    }

    fn has_ended(&self, results: &Tally) -> bool {
        results.has_ended(self.sprt.as_ref(), self.openings)
    }
}

/// The games of a shard, stored or not. It is `None` for a whole match.
pub(crate) fn shard_games(manifest: &Manifest) -> Option<u64> {
    (manifest.shard != Shard::WHOLE).then(|| {
        let (mut schedule, tally) = (RoundRobin::new(manifest, 0, false), &Tally::default());
        let status = Status { tally, in_play: 0, slots: 1, room: None };
        std::iter::from_fn(|| schedule.next(&status)).map(|it| 2 - u64::from(it.skip[1])).sum()
    })
}

fn pairings(manifest: &Manifest) -> Vec<Pairing> {
    let (plan, first) = (&manifest.settings, manifest.roster.first_engines());
    let order: HashMap<_, u64> = plan.pairings(first.len()).into_iter().zip(0..).collect();
    let rank = |name: &String| first.iter().position(|it| it.name == *name).unwrap_or(usize::MAX);
    let ranks = Vec::from_iter(plan.engines.iter().map(|it| (rank(&it.name), &it.name)));
    let pairing = |mut engines: [usize; 2]| {
        engines.sort_by_key(|&engine| ranks[engine]);
        let (start, step) = match order.get(&engines.map(|engine| ranks[engine].0)) {
            Some(&place) => (place, order.len() as u64),
            None => {
                let hash = fingerprint(engines.map(|engine| ranks[engine].1.clone()));
                (u64::from_str_radix(&hash, 16).unwrap_or_default() % 1_000_000_007 + 1, 1)
            }
        };
        Pairing { engines, start, step, part: 0 }
    };
    plan.pairings(plan.engines.len()).into_iter().map(pairing).collect()
}
