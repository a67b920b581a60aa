//! Pairs a knockout's rounds. The best two seeds can meet only in the final, the best four only in
//! the semi-finals, and so on.

use crate::settings::Meeting;
use crate::stats::Table;

/// The first round among the `seeds`, the best first. Those have the byes.
pub(super) fn first_round(seeds: &[&str]) -> Vec<Meeting> {
    let mut bracket = vec![0];
    while bracket.len() < seeds.len() {
        let last = 2 * bracket.len() - 1;
        bracket = bracket.iter().flat_map(|&seed| [seed, last - seed]).collect();
    }
    let tie = |&[high, low]: &[usize; 2]| Meeting::new(seeds[high], seeds.get(low).copied());
    bracket.as_chunks().0.iter().map(tie).collect()
}

/// The winners of neighbouring ties meet. There is none after the final.
pub(super) fn next_round(table: &Table) -> Option<Vec<Meeting>> {
    let winners = table.rounds.last()?.iter().map(|tie| tie.winner.as_deref());
    let winners: Vec<&str> = winners.collect::<Option<_>>()?;
    let ties = winners.as_chunks().0.iter().map(|&[a, b]| Meeting::new(a, Some(b)));
    (winners.len() > 1).then(|| ties.collect())
}
