//! The round robin, the gauntlet, and the sequential test, which is a round robin of two that ends early.
//!
//! A round is one pair for each pairing, so any start of the schedule is about fair to everyone.
//! Shards never talk, and one may miss a change of roster that the others saw. So a pair's shard
//! and sides depend only on the names, the round and the first roster.

use std::collections::HashMap;

use super::schedule::{Pair, Schedule};
use crate::io::{Shard, fingerprint};
use crate::records::Manifest;
use crate::settings::{Sprt, pairings};
use crate::stats::Tally;

pub(super) struct RoundRobin {
    pairs: Box<dyn Iterator<Item = Pair>>,
    /// The games of this shard, stored or not.
    pub(super) games: u64,
    /// A shard sees only its own games, so it has none, and the verdict is left to `report`.
    pub(super) sprt: Option<Sprt>,
    openings: u64,
}

impl RoundRobin {
    pub(super) fn new(manifest: &Manifest, openings: u64) -> RoundRobin {
        let games = pairs(manifest).map(|pair| 2 - u64::from(pair.is_single)).sum();
        let sprt = manifest.settings.sprt.filter(|_| manifest.shard == Shard::WHOLE);
        RoundRobin { pairs: Box::new(pairs(manifest)), games, sprt, openings }
    }
}

impl Schedule for RoundRobin {
    fn next(&mut self, _: &Tally) -> Option<Pair> {
        self.pairs.next()
    }

    fn has_ended(&self, results: &Tally) -> bool {
        results.has_ended(self.sprt.as_ref(), self.openings)
    }
}

/// This shard's pairs, which are dealt in turn and never split.
fn pairs(manifest: &Manifest) -> impl Iterator<Item = Pair> + use<> {
    let (plan, first) = (&manifest.settings, manifest.roster.first_engines());
    let order: HashMap<_, u64> =
        pairings(first.len(), plan.gauntlet).into_iter().zip(0..).collect();
    let rank = |name: &String| first.iter().position(|it| it.name == *name).unwrap_or(usize::MAX);
    let ranks = Vec::from_iter(plan.engines.iter().map(|it| (rank(&it.name), &it.name)));
    // Each pairing's sides, its place in the first round, and how far that moves on in each round.
    let meetings = Vec::from_iter(plan.pairings().into_iter().map(|mut engines| {
        engines.sort_by_key(|&engine| ranks[engine]);
        match order.get(&engines.map(|engine| ranks[engine].0)) {
            Some(&place) => (engines, place, order.len() as u64),
            None => {
                let hash = fingerprint(engines.map(|engine| ranks[engine].1.clone()));
                (engines, u64::from_str_radix(&hash, 16).unwrap_or_default() % 1_000_000_007 + 1, 1)
            }
        }
    }));
    let (games, shard, is_fixed) = (plan.games, manifest.shard, manifest.roster.changes == 0);
    let width = meetings.len() as u64;
    (0..games.div_ceil(2) * width).filter_map(move |index| {
        let (round, (engines, start, step)) = (index / width, meetings[(index % width) as usize]);
        let place = start + round * step;
        (place % shard.count == shard.number - 1).then(|| Pair {
            round: round + 1,
            engines,
            is_single: 2 * round + 1 == games,
            place: is_fixed.then_some(place),
            ..Pair::default()
        })
    })
}
