//! Ways to pair a field so that nobody meets twice. Entrants are numbers here.
//!
//! A bye is a meeting with oneself, and an odd field has exactly one in each round.

use std::collections::HashSet;

use mwmatching::{Matching, SENTINEL};

use super::dealt::each_two;
use super::lot::by_lot;

/// Wider gaps in half points are scaled down, since the matching adds up their squares in 32 bits.
const MAX_GAP: f64 = 1000.0;
/// How often rounds are drawn at random, in the search for enough of them.
const TRIES: u64 = 200;
/// In a larger field that search would be too slow.
const MAX_SEARCHED: usize = 64;

/// Each entrant's partner in one round.
pub(super) type Partners = Vec<usize>;

/// Who may still meet whom.
#[derive(Clone)]
pub(super) struct Unmet {
    entrants: usize,
    /// The meetings that may not come again, each with its lower entrant first.
    barred: HashSet<[usize; 2]>,
}

impl Unmet {
    pub(super) fn new(entrants: usize) -> Unmet {
        Unmet { entrants, barred: HashSet::new() }
    }

    pub(super) fn bar(&mut self, [first, second]: [usize; 2]) {
        self.barred.insert([first.min(second), first.max(second)]);
    }

    /// A bye counts as a meeting with oneself.
    pub(super) fn bar_bye(&mut self, entrant: usize) {
        self.bar([entrant, entrant]);
    }

    fn allows(&self, [first, second]: [usize; 2]) -> bool {
        !self.barred.contains(&[first.min(second), first.max(second)])
    }

    /// What is left after this round.
    pub(super) fn after(&self, round: &Partners) -> Unmet {
        let mut left = self.clone();
        for (entrant, &partner) in round.iter().enumerate() {
            left.bar([entrant, partner]);
        }
        left
    }

    /// The most meetings that are barred to any one entrant, or to the bye.
    fn most_barred(&self) -> usize {
        let mut counts = vec![0; self.entrants + 1];
        for &[first, second] in &self.barred {
            if first != second || self.has_bye() {
                counts[first] += 1;
                counts[if first == second { self.entrants } else { second }] += 1;
            }
        }
        counts.into_iter().max().unwrap_or(0)
    }

    fn has_bye(&self) -> bool {
        self.entrants % 2 == 1
    }

    /// Whether so many more rounds can be paired. `false` may only mean that no way was found.
    pub(super) fn lasts(&self, rounds: u64) -> bool {
        // By Dirac's theorem, a pairing exists as long as each may meet half of the field.
        let half = self.entrants.div_ceil(2) as u64;
        rounds == 0 || self.most_barred() as u64 + rounds <= half || self.draw(rounds).is_some()
    }

    /// So many rounds in which nobody meets twice, whatever the scores.
    ///
    /// Each draw depends only on what is unmet and on the rounds that are left. So once a way has
    /// been found, the rest of it is found again after its first round has been played.
    pub(super) fn draw(&self, rounds: u64) -> Option<Vec<Partners>> {
        if self.entrants > MAX_SEARCHED || rounds > self.entrants as u64 {
            return None;
        }
        (0..TRIES).find_map(|attempt| {
            let mut left = self.clone();
            let mut drawn = Vec::new();
            for rounds_left in (1..=rounds).rev() {
                let round = left.draw_round(attempt, rounds_left)?;
                left = left.after(&round);
                drawn.push(round);
            }
            Some(drawn)
        })
    }

    fn draw_round(&self, seed: u64, stream: u64) -> Option<Partners> {
        let bye = self.entrants;
        let seats = self.entrants + usize::from(self.has_bye());
        let is_open = |&[first, second]: &[usize; 2]| {
            self.allows([first, if second == bye { first } else { second }])
        };
        let open = Vec::from_iter(each_two(seats).filter(is_open));
        let weights = by_lot(open.len(), seed, stream);
        let edges = open.iter().zip(weights).map(|(&[a, b], weight)| (a, b, 1 + weight as i32));
        let mut partners = heaviest(edges, seats);
        if partners.contains(&SENTINEL) {
            return None;
        }
        if let Some(&resting) = partners.get(bye) {
            partners[resting] = resting;
            partners.pop();
        }
        Some(partners)
    }

    /// The round in which the sum of the squares of the gaps in `halves` is the least. The bye goes
    /// to the last in the `order` without whom the others can be paired. That order has the most first.
    pub(super) fn closest(&self, order: &[usize], halves: &[f64]) -> Option<Partners> {
        let count = order.len();
        let scale = (MAX_GAP / (halves[*order.first()?] - halves[*order.last()?])).min(1.0);
        let scaled = Vec::from_iter(order.iter().map(|&entrant| (halves[entrant] * scale) as i64));
        // Two who are further apart than this have someone between them whose meeting they can swap
        // with, at no loss: each of the two has met too few to forbid them all.
        let reach = 4 * self.most_barred() + 2;
        let near = (0..count).flat_map(|a| (a + 1..count.min(a + reach + 1)).map(move |b| [a, b]));
        let mut open =
            Vec::from_iter(near.filter(|places| self.allows(places.map(|it| order[it]))));

        let bye = if self.has_bye() { Some(self.last_who_can_rest(order, &open)?) } else { None };
        open.retain(|places| bye.is_none_or(|bye| !places.contains(&bye)));
        let cost = |[a, b]: [usize; 2]| (scaled[a] - scaled[b]).pow(2) as i32;
        let most = open.iter().copied().map(cost).max().unwrap_or(0) + 1;
        let mut by_place = heaviest(open.iter().map(|&[a, b]| (a, b, most - cost([a, b]))), count);
        if let Some(bye) = bye {
            by_place[bye] = bye;
        }
        let mut partners = vec![0; count];
        for (place, partner) in by_place.into_iter().enumerate() {
            partners[order[place]] = *order.get(partner)?;
        }
        Some(partners)
    }

    /// A place in the `order`. The `open` meetings are of such places too.
    fn last_who_can_rest(&self, order: &[usize], open: &[[usize; 2]]) -> Option<usize> {
        let bye = order.len();
        let may_rest = (0..bye).filter(|&place| self.allows([order[place]; 2]));
        let byes = may_rest.map(|place| (place, bye, 1 + place as i32));
        let partners = heaviest(open.iter().map(|&[a, b]| (a, b, 1)).chain(byes), bye + 1);
        Some(partners[bye]).filter(|&place| place != SENTINEL)
    }
}

/// The heaviest matching among those that pair the most. One who is left over has `SENTINEL`.
fn heaviest(edges: impl Iterator<Item = (usize, usize, i32)>, seats: usize) -> Vec<usize> {
    let mut partners = Matching::new(edges.collect()).max_cardinality().solve();
    partners.resize(seats, SENTINEL);
    partners
}

/// The sum of the squares of the gaps in `halves`, counted from both sides.
pub(super) fn unevenness(round: &Partners, halves: &[f64]) -> f64 {
    round.iter().zip(halves).map(|(&partner, own)| (own - halves[partner]).powi(2)).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The least cost of pairing all who are `left`, by trying every way.
    fn least(left: &[usize], halves: &[f64], unmet: &Unmet) -> Option<i64> {
        let [first, others @ ..] = left else { return Some(0) };
        let with = |&partner: &usize| {
            let rest = Vec::from_iter(others.iter().copied().filter(|&it| it != partner));
            Some((halves[*first] - halves[partner]).powi(2) as i64 + least(&rest, halves, unmet)?)
        };
        others.iter().filter(|&&it| unmet.allows([*first, it])).filter_map(with).min()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_round_is_paired_as_well_as_trying_every_way_would(
            points in prop::collection::vec(0..12u8, 2..12),
            earlier in prop::collection::vec(any::<u64>(), 0..14),
        ) {
            let mut halves = Vec::from_iter(points.into_iter().map(f64::from));
            halves.sort_by(|a, b| b.total_cmp(a));
            let count = halves.len();
            let mut unmet = Unmet::new(count);
            for seed in earlier {
                for meeting in by_lot(count, seed, 0).chunks(2) {
                    unmet.bar([meeting[0], meeting[meeting.len() - 1]]);
                }
            }
            let without = |bye: Option<usize>| {
                let left = Vec::from_iter((0..count).filter(|&it| Some(it) != bye));
                Some((bye, least(&left, &halves, &unmet)?))
            };
            let mut byes = (0..count).rev().filter(|&it| unmet.allows([it, it])).map(Some);
            let best = if count % 2 == 0 { without(None) } else { byes.find_map(without) };
            let found = unmet.closest(&Vec::from_iter(0..count), &halves).map(|partners| {
                assert!((0..count).all(|it| unmet.allows([it, partners[it]])));
                let bye = (0..count).find(|&it| partners[it] == it);
                (bye, unevenness(&partners, &halves) as i64 / 2)
            });
            prop_assert_eq!(found, best);
        }
    }
}
