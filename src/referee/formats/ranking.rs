//! The order of the standings, and its tie-breaks.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::Serialize;

use super::situation::{Presence, Situation};
use crate::referee::stats::{Fit, Tally};

/// What puts an entrant behind one that it is level with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TieBreak {
    /// The sum of the opponents' points.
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RankedBy {
    Rating,
    Score,
    /// By the stage reached, and then by its points or its rounds won.
    Stages,
}

pub(crate) struct Ranking {
    /// One for each entrant that has a row in the standings, from first to last.
    pub(crate) places: Vec<Place>,
    pub(crate) ranked_by: RankedBy,
    /// What it goes by, in words.
    pub(crate) order: String,
    /// Whether whoever is first may be called the winner, once the event is over.
    pub(crate) has_winner: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// Its place in the field.
    pub(crate) entrant: usize,
    /// From 1. Entrants that nothing parts have the same. One that is disqualified has none.
    pub(crate) rank: Option<usize>,
    /// Present if it is level with the entrant before it.
    pub(crate) tie_break: Option<TieBreak>,
}

/// What an entrant is ranked by. In each part, more is better.
pub(super) struct Merit {
    pub(super) entrant: usize,
    pub(super) presence: Presence,
    /// Entrants are level if these are equal.
    pub(super) main: [i64; 2],
    pub(super) tie_breaks: Vec<(TieBreak, i64)>,
}

impl Merit {
    /// What it is ranked by before any tie-break. Two entrants are level if this is equal.
    fn level(&self) -> (Presence, [i64; 2]) {
        (self.presence, self.main)
    }

    /// The first tie-break that puts it behind the one `ahead`, or `Shared` if none does. `None` if
    /// the two are not level.
    fn tie_break(&self, ahead: &Merit) -> Option<TieBreak> {
        if self.level() != ahead.level() {
            return None;
        }
        for (own, theirs) in self.tie_breaks.iter().zip(&ahead.tie_breaks) {
            if own != theirs {
                let (tie_break, _) = *own;
                return Some(tie_break);
            }
        }
        Some(TieBreak::Shared)
    }
}

/// The places from first to last. Those who share one stay in the order given.
pub(super) fn places(mut merits: Vec<Merit>) -> Vec<Place> {
    merits.sort_by_cached_key(|merit| {
        let tie_breaks = Vec::from_iter(merit.tie_breaks.iter().map(|&(_, value)| value));
        Reverse((merit.level(), tie_breaks))
    });
    let mut places = Vec::new();
    let mut rank = 0;
    for (index, merit) in merits.iter().enumerate() {
        let entrant = merit.entrant;
        if merit.presence == Presence::Unplaced {
            places.push(Place { entrant, rank: None, tie_break: None });
            continue;
        }
        let entrant_ahead = merits[..index].last();
        let tie_break = entrant_ahead.and_then(|ahead| merit.tie_break(ahead));
        if tie_break != Some(TieBreak::Shared) {
            rank = index + 1;
        }
        places.push(Place { entrant, rank: Some(rank), tie_break });
    }
    places
}

/// Ranks the competitors' present versions by rating, or by score where ratings cannot order them all.
pub(super) fn rank_by_rating(situation: &Situation<'_>, fit: &Fit) -> Ranking {
    let Situation { field, tally, .. } = *situation;
    let is_by_rating = fit.orders_all();
    let mut merits = Vec::new();
    let mut engines = Vec::new();
    for (place, entrant) in field.entrants().iter().enumerate() {
        let Some(engine) = entrant.present else { continue };
        if !entrant.competes() {
            continue;
        }
        // An engine without a game comes below any real score.
        let score = tally.overall(engine).score().unwrap_or(-1.0);
        // Whoever is rated comes first. Figures are rounded, so that the last digits part nobody.
        let main = match fit.engines[engine].elo {
            Some(elo) if is_by_rating => [1, whole(elo * 1e4)],
            _ => [0, whole(score * 1e15)],
        };
        let presence = situation.presence(entrant, &[engine]);
        merits.push(Merit { entrant: place, presence, main, tie_breaks: Vec::new() });
        engines.push(engine);
    }
    add_tie_breaks(&mut merits, &engines, tally);

    let can_compare = is_by_rating || fit.groups.len() <= 1;
    let has_winner = can_compare && merits.iter().any(|merit| merit.presence == Presence::Present);
    let basis = if is_by_rating { "rating" } else { "score" };
    Ranking {
        places: places(merits),
        ranked_by: if is_by_rating { RankedBy::Rating } else { RankedBy::Score },
        order: format!("{basis}, then head-to-head, Sonneborn-Berger, wins, fewest forfeits"),
        has_winner,
    }
}

/// Gives each merit the tie-breaks of its engine, which has the same index in `engines`.
fn add_tie_breaks(merits: &mut [Merit], engines: &[usize], tally: &Tally) {
    let mut order = Vec::from_iter(0..merits.len());
    order.sort_by_key(|&index| merits[index].level());
    let levels = Vec::from_iter(order.chunk_by(|&a, &b| merits[a].level() == merits[b].level()));
    for level in levels {
        let rivals = HashSet::from_iter(level.iter().map(|&index| engines[index]));
        for &index in level {
            merits[index].tie_breaks = tie_breaks(tally, engines[index], &rivals);
        }
    }
}

/// An engine's tie-breaks among the `rivals` that it is level with.
fn tie_breaks(tally: &Tally, engine: usize, rivals: &HashSet<usize>) -> Vec<(TieBreak, i64)> {
    let mut lead = 0;
    let mut sonneborn_berger = 0.0;
    for (opponent, results) in tally.opponents(engine) {
        if rivals.contains(&opponent) {
            lead += results.wins() as i64 - results.losses() as i64;
        }
        sonneborn_berger += results.points() * tally.overall(opponent).points();
    }
    let overall = tally.overall(engine);
    vec![
        (TieBreak::HeadToHead, lead),
        (TieBreak::SonnebornBerger, quarters(sonneborn_berger)),
        (TieBreak::Wins, overall.wins() as i64),
        (TieBreak::Forfeits, -(overall.upheld_forfeits as i64)),
    ]
}

/// Points as a whole number of quarters, so that they compare exactly. Points come in halves, and
/// the products in Sonneborn-Berger in quarters.
pub(super) fn quarters(points: f64) -> i64 {
    whole(4.0 * points)
}

fn whole(value: f64) -> i64 {
    value.round() as i64
}
