//! Pairs a Swiss round by weighted matching: nobody meets twice or gets a second bye, and the sum
//! of the squares of the gaps in points is the least that it can be.

use std::collections::{HashMap, HashSet};

use mwmatching::{Matching, SENTINEL};

use super::schedule::by_lot;
use crate::settings::Meeting;
use crate::stats::Table;

/// Wider gaps in half points are scaled down, since the matching adds up their squares in 32 bits.
const MAX_GAP: f64 = 1000.0;

/// The next round among the `field`, or `None` if no pairing is legal. `lot` is a seed and a stream.
pub(super) fn pair(field: &[&str], table: Option<&Table>, lot: [u64; 2]) -> Option<Vec<Meeting>> {
    let standings = table.iter().flat_map(|table| &table.standings);
    let points: HashMap<&str, f64> = standings.map(|it| (it.name.as_str(), it.points)).collect();
    let halves = |name: &str| 2.0 * points.get(name).unwrap_or(&0.0);
    let mut order = Vec::from_iter(by_lot(field.len(), lot[0], lot[1]).iter().map(|&it| field[it]));
    order.sort_by(|a, b| halves(b).total_cmp(&halves(a)));
    let places: HashMap<&str, usize> = order.iter().copied().zip(0..).collect();
    // A bye is a meeting with oneself.
    let met = table.iter().flat_map(|table| table.meetings()).filter_map(|meeting| {
        let names = [&meeting.engine, meeting.opponent.as_ref().unwrap_or(&meeting.engine)];
        let [a, b] = names.map(|name| places.get(name.as_str()));
        Some([*a.min(b)?, *a.max(b)?])
    });
    let halves = Vec::from_iter(order.iter().map(|name| halves(name)));
    let partners = partners(&halves, &met.collect(), table.map_or(0, |it| it.rounds.len()))?;
    let games = (0..order.len()).filter(|&it| it < partners[it]);
    let byes = (0..order.len()).filter(|&it| it == partners[it]);
    let opponent = |it: usize| (it != partners[it]).then(|| order[partners[it]]);
    Some(games.chain(byes).map(|it| Meeting::new(order[it], opponent(it))).collect())
}

/// Each entrant's partner, or itself for the bye. `halves` are in order, the most first.
fn partners(halves: &[f64], met: &HashSet<[usize; 2]>, rounds: usize) -> Option<Vec<usize>> {
    let count = halves.len();
    let scale = (MAX_GAP / (halves.first()? - halves.last()?)).min(1.0);
    let halves = Vec::from_iter(halves.iter().map(|it| (it * scale) as i64));
    // Two who are further apart than this have someone between them whose meeting they can swap
    // with, at no loss: each of the two has met too few to forbid them all.
    let reach = 4 * rounds + 2;
    let near = (0..count).flat_map(|a| (a + 1..count.min(a + reach + 1)).map(move |b| [a, b]));
    let legal = Vec::from_iter(near.filter(|meeting| !met.contains(meeting)));
    let mut bye = None;
    if count % 2 == 1 {
        // The lowest entrant without whom the others can be paired.
        let byes = (0..count).filter(|&it| !met.contains(&[it, it]));
        let edges = legal.iter().map(|&[a, b]| (a, b, 1));
        let edges = edges.chain(byes.map(|it| (it, count, 1 + it as i32)));
        bye = Some(*matching(edges).get(count).filter(|&&it| it != SENTINEL)?);
    }
    let cost = |[a, b]: [usize; 2]| (halves[a] - halves[b]).pow(2) as i32;
    let most = legal.iter().copied().map(cost).max().unwrap_or(0) + 1;
    let others = legal.iter().filter(|meeting| bye.is_none_or(|bye| !meeting.contains(&bye)));
    let mut partners = matching(others.map(|&[a, b]| (a, b, most - cost([a, b]))));
    partners.resize(count, SENTINEL);
    bye.into_iter().for_each(|bye| partners[bye] = bye);
    (!partners.contains(&SENTINEL)).then_some(partners)
}

/// The heaviest among those that pair the most.
fn matching(edges: impl Iterator<Item = (usize, usize, i32)>) -> Vec<usize> {
    Matching::new(edges.collect()).max_cardinality().solve()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The least cost of pairing all who are `left`, by trying every way.
    fn least(left: &[usize], halves: &[f64], met: &HashSet<[usize; 2]>) -> Option<i64> {
        let [first, others @ ..] = left else { return Some(0) };
        let with = |&partner: &usize| {
            let rest = Vec::from_iter(others.iter().copied().filter(|&it| it != partner));
            Some((halves[*first] - halves[partner]).powi(2) as i64 + least(&rest, halves, met)?)
        };
        others.iter().filter(|&&it| !met.contains(&[*first, it])).filter_map(with).min()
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
            let rounds = Vec::from_iter(earlier.iter().map(|&seed| by_lot(count, seed, 0)));
            let meetings = rounds.iter().flat_map(|round| round.chunks(2));
            let met = meetings.map(|it| [it[0].min(it[it.len() - 1]), it[0].max(it[it.len() - 1])]);
            let met = HashSet::from_iter(met);
            let without = |bye: Option<usize>| {
                let left = Vec::from_iter((0..count).filter(|&it| Some(it) != bye));
                Some((bye, least(&left, &halves, &met)?))
            };
            let mut byes = (0..count).rev().filter(|&it| !met.contains(&[it, it])).map(Some);
            let best = if count % 2 == 0 { without(None) } else { byes.find_map(without) };
            let found = partners(&halves, &met, rounds.len()).map(|partners| {
                let meetings = (0..count).filter(|&it| it <= partners[it]);
                assert!(meetings.clone().all(|it| !met.contains(&[it, partners[it]])));
                let cost = meetings.map(|it| (halves[it] - halves[partners[it]]).powi(2) as i64);
                ((0..count).find(|&it| partners[it] == it), cost.sum())
            });
            prop_assert_eq!(found, best);
        }
    }
}
