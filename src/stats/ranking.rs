//! The order of the standings, and its tie-breaks.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use super::table::Table;
use super::tally::{Results, Tally};

/// What puts an engine behind one that it is level with. They are tried in this order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TieBreak {
    /// The sum of the opponents' points. Only stages go by it, and by Sonneborn-Berger.
    Buchholz,
    /// Wins less losses, in the games among all who are level.
    HeadToHead,
    /// The points taken from each opponent, times that opponent's points.
    SonnebornBerger,
    Wins,
    /// Not counting those that a ruling has set aside.
    Forfeits,
    /// Nothing does.
    Shared,
}

const TIE_BREAKS: [TieBreak; 4] =
    [TieBreak::HeadToHead, TieBreak::SonnebornBerger, TieBreak::Wins, TieBreak::Forfeits];

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Rank {
    /// From 1. Engines that nothing parts have the same. It is 0 if the match has no result.
    pub(crate) rank: usize,
    /// Present if it is level with the engine before it.
    pub(crate) tie_break: Option<TieBreak>,
}

impl Rank {
    pub(crate) fn place(&self) -> Option<usize> {
        Some(self.rank).filter(|_| !self.is_absent())
    }

    pub(super) fn is_absent(&self) -> bool {
        self.rank == 0
    }
}

/// The engines from first to last, by `ratings` if there are any, and else by score.
pub(super) fn rank(tally: &Tally, ratings: Option<&[f64]>) -> Vec<(usize, Rank)> {
    let totals: Vec<Results> = (0..tally.names().len()).map(|it| tally.overall(it)).collect();
    // Rounded, so that the fit's last digits part nobody. Infinite ratings are ordered by score.
    let merit = |engine: usize| {
        let (elo, total) = (ratings.map_or(f64::INFINITY, |all| all[engine]), totals[engine]);
        let score = if total.count() > 0 { total.points() / total.count() as f64 } else { -1.0 };
        Reverse([elo * 1e4, if elo.is_finite() { 0.0 } else { score * 1e15 }].map(whole))
    };
    let mut engines = Vec::from_iter((0..totals.len()).filter(|&engine| tally.is_listed(engine)));
    engines.sort_by_key(|&engine| merit(engine));

    let mut ranked: Vec<(usize, Rank)> = Vec::new();
    for level in engines.chunk_by(|&a, &b| merit(a) == merit(b)) {
        let keyed = level.iter().map(|&it| (Reverse(tie_breaks(tally, &totals, level, it)), it));
        let mut level = Vec::from_iter(keyed);
        level.sort_unstable();
        for (place, &(Reverse(own), engine)) in level.iter().enumerate() {
            let tie_break = place.checked_sub(1).map(|before| {
                let Reverse(ahead) = level[before].0;
                let first = own.iter().zip(ahead).position(|(own, ahead)| *own != ahead);
                first.map_or(TieBreak::Shared, |first| TIE_BREAKS[first])
            });
            let shared = ranked.last().filter(|_| tie_break == Some(TieBreak::Shared));
            let rank = shared.map_or(ranked.len() + 1, |(_, before)| before.rank);
            ranked.push((engine, Rank { rank, tie_break }));
        }
    }
    ranked
}

/// The entrants from first to last: by the last stage that each reached, and how it stands there.
pub(super) fn rank_by_stages(tally: &Tally, tables: &[Table]) -> Vec<(usize, Rank)> {
    let mut merits = HashMap::new();
    for (stage, table) in (1..).zip(tables) {
        merits.extend(table.standings.iter().map(|it| (&it.name, (stage, it.merit(table.format)))));
    }
    let merit = |engine: usize| {
        let (stage, merit) = merits.get(&tally.names()[engine]).copied().unwrap_or_default();
        [stage, merit[0], merit[1], merit[2]]
    };
    let mut engines = Vec::from_iter((0..tally.names().len()).filter(|&it| tally.is_listed(it)));
    engines.sort_by_cached_key(|&engine| Reverse(merit(engine)));
    let mut ranked: Vec<(usize, Rank)> = Vec::new();
    for engine in engines {
        let ahead = ranked.last().map(|&(ahead, rank)| (merit(ahead), rank.rank));
        let same = |(ahead, _): ([i64; 4], _)| {
            ahead.into_iter().zip(merit(engine)).take_while(|(a, b)| a == b).count()
        };
        let (rank, tie_break) = match ahead.map(same).zip(ahead) {
            Some((2, _)) => (ranked.len() + 1, Some(TieBreak::Buchholz)),
            Some((3, _)) => (ranked.len() + 1, Some(TieBreak::SonnebornBerger)),
            Some((4, (_, rank))) => (rank, Some(TieBreak::Shared)),
            _ => (ranked.len() + 1, None),
        };
        ranked.push((engine, Rank { rank, tie_break }));
    }
    ranked
}

/// An engine's value for each of `TIE_BREAKS`. More is better.
fn tie_breaks(tally: &Tally, totals: &[Results], level: &[usize], engine: usize) -> [i64; 4] {
    let lead = |&other: &usize| {
        let [losses, _, wins] = tally.between(engine, other).games;
        wins as f64 - losses as f64
    };
    let weighted =
        |(other, total): (usize, &Results)| tally.between(engine, other).points() * total.points();
    let sonneborn_berger: f64 = totals.iter().enumerate().map(weighted).sum();
    let Results { games: [.., wins], upheld_forfeits, .. } = totals[engine];
    [level.iter().map(lead).sum(), 4.0 * sonneborn_berger, wins as f64, -(upheld_forfeits as f64)]
        .map(whole)
}

fn whole(value: f64) -> i64 {
    value.round() as i64
}
