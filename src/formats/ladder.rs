//! A ladder plays the pair that is expected to tell most about the ranking.
//!
//! Each gap between near neighbours is in doubt, and matters as much as it could turn out the other
//! way. A pair's gain is the doubt that it takes from all those gaps, by the ratings' covariance.

use std::collections::BTreeMap;

use super::schedule::{Pair, Schedule, Status, by_lot};
use crate::records::Record;
use crate::settings::Plan;
use crate::stats::{Belief, Tally};

/// A pair's gain is slow to find, so it is found for the neediest engines' likeliest opponents.
const NEEDIEST: usize = 4;
const LIKELIEST: usize = 8;
/// The share of its gain that a pair keeps if one of its engines has had all its games.
const SURPLUS: f64 = 0.25;

pub(super) struct Ladder {
    /// The games that each engine is to have.
    quota: u64,
    seed: u64,
    belief: Belief,
    /// By their numbers. Engines are known by their places in the tally.
    in_play: BTreeMap<u64, [usize; 2]>,
    /// No pair before this number is left to play.
    next: u64,
}

/// Two engines that are near in the ranking, and how much the doubt between them matters.
type Gap = ([usize; 2], f64);

impl Schedule for Ladder {
    fn next(&mut self, status: &Status<'_>) -> Option<Pair> {
        let Status { tally, in_play, slots, .. } = *status;
        // A pair that waited would be chosen by results that are out of date.
        if in_play >= slots {
            return None;
        }
        loop {
            let number = self.next;
            // A kill leaves halves of pairs, and numbers that were never used.
            let engines = match [2 * number - 1, 2 * number].map(|game| tally.game(game)) {
                [None, None] if status.fits(2) => Some(self.choose(tally)?),
                [None, None] => return None,
                [Some(first), None] => Some(first.engines),
                [None, Some(second)] => Some([second.engines[1], second.engines[0]]),
                _ => None,
            };
            self.next += 1;
            if let Some(engines) = engines
                && let [Some(a), Some(b)] = engines.map(|it| tally.versions.playing(it))
            {
                let pair = Pair::numbered(number, [a, b], tally);
                let games = (2 * number - 1..).zip(pair.skip).filter(|(_, skip)| !skip);
                self.in_play.extend(games.map(|(game, _)| (game, engines)));
                return Some(pair);
            }
        }
    }

    fn add(&mut self, record: &Record) -> anyhow::Result<()> {
        self.in_play.remove(&record.game);
        Ok(())
    }
}

impl Ladder {
    pub(super) fn new(plan: &Plan) -> Ladder {
        let (belief, in_play) = (Belief::default(), BTreeMap::new());
        Ladder { quota: plan.games, seed: plan.seed, belief, in_play, next: 1 }
    }

    /// `None` once every engine has had its games.
    fn choose(&mut self, tally: &Tally) -> Option<[usize; 2]> {
        let count = tally.names().len();
        let mut busy = vec![0; count];
        self.in_play.values().flatten().for_each(|&engine| busy[engine] += 1);
        let games = |engine: usize| tally.games_of(engine) + busy[engine];
        let mut field = by_lot(count, self.seed, self.next);
        field.retain(|&engine| tally.versions.playing(engine).is_some());
        let fewest = field.iter().map(|&it| games(it)).min().filter(|&it| it < self.quota)?;
        self.belief.update(tally);
        let belief = &self.belief;
        field.sort_by(|&a, &b| belief.rating(a).total_cmp(&belief.rating(b)));

        let (gaps, mut need) = (gaps(belief, &field), vec![0.0; count]);
        for &([a, b], weight) in &gaps {
            let shared = belief.covariance(a, b);
            [a, b].into_iter().for_each(|it| {
                need[it] += weight * (belief.covariance(it, it) - shared).powi(2);
            });
        }
        // Games in play will tell much of what another would.
        let worth = |engine: usize| {
            let share = if games(engine) < self.quota { 1.0 } else { SURPLUS };
            share / (1.0 + busy[engine] as f64)
        };
        // Nobody waits for a first pair, or falls far behind on a poor start.
        let least = 2 + (tally.games() / field.len() as u64 / 2).min(self.quota);
        let most = if fewest < least { least.min(self.quota) } else { self.quota };
        let due = field.iter().copied().filter(|&engine| games(engine) < most);
        let pairs = best(NEEDIEST, due, |&it| need[it] * worth(it)).into_iter().flat_map(|a| {
            let promise = |&b: &usize| {
                let (information, variance) = (belief.information([a, b]), belief.variance([a, b]));
                worth(b) * information * variance / (1.0 + 2.0 * information * variance)
            };
            let others = field.iter().copied().filter(|&b| b != a);
            best(LIKELIEST, others, promise).into_iter().map(move |b| [a, b])
        });
        best(1, pairs, |&[a, b]| worth(a) * worth(b) * gain(belief, &gaps, [a, b])).pop()
    }
}

/// Those to the next in the `ranking`, the second, the fourth and so on, each for all as far away.
fn gaps(belief: &Belief, ranking: &[usize]) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for apart in (0..).map(|power| 1 << power).take_while(|&apart| apart < ranking.len()) {
        for (&a, &b) in ranking.iter().zip(&ranking[apart..]) {
            let variance = belief.variance([a, b]).max(f64::MIN_POSITIVE);
            let lead = (belief.rating(a) - belief.rating(b)).powi(2) / variance;
            // Heavier in the tails than the normal density, so that no gap is ever taken as settled.
            let density = (1.0 + lead / 4.0).powi(-2) / variance.sqrt();
            gaps.push(([a, b], density * apart as f64));
        }
    }
    gaps
}

fn gain(belief: &Belief, gaps: &[Gap], pair: [usize; 2]) -> f64 {
    let ((moves, variance), information) = (belief.doubt(pair), 2.0 * belief.information(pair));
    let moves = moves.as_slice();
    let settled: f64 = gaps.iter().map(|&([a, b], it)| it * (moves[a] - moves[b]).powi(2)).sum();
    settled * information / (1.0 + information * variance)
}

/// At most so many, the best first. Equals keep their order.
fn best<T>(count: usize, all: impl Iterator<Item = T>, merit: impl Fn(&T) -> f64) -> Vec<T> {
    let mut all = Vec::from_iter(all.map(|it| (merit(&it), it)));
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    all.into_iter().take(count).map(|(_, it)| it).collect()
}
