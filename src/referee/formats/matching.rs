//! Ways to pair a field so that nobody meets twice. Entrants are numbers here.
//!
//! A bye is a meeting with oneself, and an odd field has exactly one in each round.

use std::collections::HashSet;

use mwmatching::{Matching, SENTINEL};

use super::dealt::{each_two, sorted};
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
    /// A field in which anyone may meet anyone.
    pub(super) fn new(entrants: usize) -> Unmet {
        Unmet { entrants, barred: HashSet::new() }
    }

    /// Forbids these two to meet.
    pub(super) fn bar(&mut self, meeting: [usize; 2]) {
        self.barred.insert(sorted(meeting));
    }

    /// Forbids this entrant a bye, which counts as a meeting with oneself.
    pub(super) fn bar_bye(&mut self, entrant: usize) {
        self.bar([entrant, entrant]);
    }

    fn allows(&self, meeting: [usize; 2]) -> bool {
        !self.barred.contains(&sorted(meeting))
    }

    /// Who may still meet once this round has been played.
    pub(super) fn after(&self, round: &Partners) -> Unmet {
        let mut left = self.clone();
        for (entrant, &partner) in round.iter().enumerate() {
            left.bar([entrant, partner]);
        }
        left
    }

    /// The most meetings that are barred to any one entrant, or to the bye.
    fn most_barred(&self) -> usize {
        let bye = self.entrants;
        let mut counts = vec![0; self.entrants + 1];
        for &[first, second] in &self.barred {
            if first != second {
                counts[first] += 1;
                counts[second] += 1;
            } else if self.has_bye() {
                counts[first] += 1;
                counts[bye] += 1;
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
        let is_certain = rounds == 0 || self.most_barred() as u64 + rounds <= half;
        is_certain || self.draw(rounds).is_some()
    }

    /// Draws so many rounds in which nobody meets twice, whatever the scores. `None` if no way was
    /// found, or if the field is too large to search.
    ///
    /// Each draw depends only on what is unmet and on the rounds that are left. So once a way has
    /// been found, the rest of it is found again after its first round has been played.
    pub(super) fn draw(&self, rounds: u64) -> Option<Vec<Partners>> {
        if self.entrants > MAX_SEARCHED || rounds > self.entrants as u64 {
            return None;
        }
        (0..TRIES).find_map(|attempt| self.draw_once(rounds, attempt))
    }

    /// One attempt to draw so many rounds, one after another.
    fn draw_once(&self, rounds: u64, attempt: u64) -> Option<Vec<Partners>> {
        let mut left = self.clone();
        let mut drawn = Vec::new();
        for rounds_left in (1..=rounds).rev() {
            let round = left.draw_round(attempt, rounds_left)?;
            left = left.after(&round);
            drawn.push(round);
        }
        Some(drawn)
    }

    /// A round that pairs everyone, if there is one: the heaviest under weights that go by lot.
    fn draw_round(&self, seed: u64, stream: u64) -> Option<Partners> {
        // In the matching, the bye is a seat after those of the entrants.
        let bye = self.entrants;
        let seats = if self.has_bye() { self.entrants + 1 } else { self.entrants };
        let mut open = Vec::new();
        for [first, second] in each_two(seats) {
            let meeting = if second == bye { [first, first] } else { [first, second] };
            if self.allows(meeting) {
                open.push([first, second]);
            }
        }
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

    /// The round that pairs entrants closest in score, or `None` if not all can be paired.
    ///
    /// `halves` has each entrant's half points, and `order` lists the entrants from the most down.
    /// The sum of the squared gaps between partners is made least. The bye goes to the last in the
    /// `order` without whom the others can be paired.
    pub(super) fn closest(&self, order: &[usize], halves: &[f64]) -> Option<Partners> {
        let widest_gap = halves[*order.first()?] - halves[*order.last()?];
        let scale = (MAX_GAP / widest_gap).min(1.0);
        let scaled = Vec::from_iter(order.iter().map(|&entrant| (halves[entrant] * scale) as i64));

        let mut open = self.near_meetings(order);
        let mut bye = None;
        if self.has_bye() {
            let resting = self.last_who_can_rest(order, &open)?;
            open.retain(|places| !places.contains(&resting));
            bye = Some(resting);
        }
        // The cheapest meetings are to be the heaviest, and every weight positive.
        let cost = |[a, b]: [usize; 2]| (scaled[a] - scaled[b]).pow(2) as i32;
        let ceiling = open.iter().copied().map(cost).max().unwrap_or(0) + 1;
        let edges = open.iter().map(|&[a, b]| (a, b, ceiling - cost([a, b])));
        let mut by_place = heaviest(edges, order.len());
        if let Some(bye) = bye {
            by_place[bye] = bye;
        }
        if by_place.contains(&SENTINEL) {
            return None;
        }

        let mut partners = vec![0; order.len()];
        for (place, partner) in by_place.into_iter().enumerate() {
            partners[order[place]] = order[partner];
        }
        Some(partners)
    }

    /// The meetings that are allowed and that the closest round may need, as places in the `order`.
    fn near_meetings(&self, order: &[usize]) -> Vec<[usize; 2]> {
        // Two who are further apart than this have someone between them whose meeting they can swap
        // with, at no loss: each of the two has met too few to forbid them all.
        let reach = 4 * self.most_barred() + 2;
        let mut near = Vec::new();
        for first in 0..order.len() {
            let end = order.len().min(first + reach + 1);
            for second in first + 1..end {
                if self.allows([order[first], order[second]]) {
                    near.push([first, second]);
                }
            }
        }
        near
    }

    /// The last place in the `order` that may have the bye, and still leave the others a way to be
    /// paired. The `open` meetings are those allowed, also as places in the `order`.
    fn last_who_can_rest(&self, order: &[usize], open: &[[usize; 2]]) -> Option<usize> {
        // The bye is one more seat. The later a place is, the heavier is its edge to that seat.
        let bye = order.len();
        let may_rest = (0..bye).filter(|&place| self.allows([order[place]; 2]));
        let byes = may_rest.map(|place| (place, bye, 1 + place as i32));
        let meetings = open.iter().map(|&[a, b]| (a, b, 1));
        let resting = heaviest(meetings.chain(byes), bye + 1)[bye];
        if resting == SENTINEL { None } else { Some(resting) }
    }
}

/// Each seat's partner in the heaviest matching among those that pair the most. An edge is two
/// seats and a weight. One who is left over has `SENTINEL`.
fn heaviest(edges: impl Iterator<Item = (usize, usize, i32)>, seats: usize) -> Vec<usize> {
    let mut partners = Matching::new(edges.collect()).max_cardinality().solve();
    partners.resize(seats, SENTINEL);
    partners
}

/// How badly a round matches scores: the sum over the entrants of the squared gap to the partner,
/// in half points.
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
