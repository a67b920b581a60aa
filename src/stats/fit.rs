//! Ratings fitted to all games together: which engines can have one, and on which scale.

use std::fmt;

use serde::Serialize;

use super::bradley_terry::{Meeting, rate};
use super::sample::Game;
use super::tally::Tally;
use crate::settings::Anchor;

/// One engine's rating. It has either the first three fields or the last.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Fitted {
    pub(crate) elo: Option<f64>,
    pub(crate) elo_margin: Option<f64>,
    /// From 1. Ratings compare only within a group.
    pub(crate) group: Option<usize>,
    pub(crate) unrated: Option<Unrated>,
}

impl Fitted {
    pub(super) fn is_absent(&self) -> bool {
        self.elo.is_none() && self.unrated.is_none()
    }
}

/// Why no finite rating is the most likely.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Unrated {
    NoGames,
    AllWins,
    AllLosses,
    /// It won all its games against some engines, and lost all against the others.
    OneSided,
    /// The match has no result.
    NoResult,
}

impl fmt::Display for Unrated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Engines are known by their places in the tally.
pub(super) struct Fit {
    pub(super) engines: Vec<Fitted>,
    /// The sets of engines that games link, directly or through others.
    pub(super) connected: Vec<Vec<usize>>,
    /// The sets that share a scale, the largest first.
    pub(super) groups: Vec<Vec<usize>>,
    /// If ratings order all who have played: each one's Elo, which is infinite outside the group.
    pub(super) order: Option<Vec<f64>>,
}

impl Fit {
    /// For a match that has no result.
    pub(super) fn none(count: usize) -> Fit {
        let engines = vec![Fitted { unrated: Some(Unrated::NoResult), ..Fitted::default() }; count];
        Fit { engines, connected: Vec::new(), groups: Vec::new(), order: None }
    }

    pub(super) fn new(tally: &Tally, anchor: Option<&Anchor>) -> Fit {
        let count = tally.names().len();
        // Whom each engine took points from, gave points to, and met.
        let [mut took, mut gave, mut met] = [(); 3].map(|()| vec![Vec::new(); count]);
        for [a, b] in tally.pairings().flat_map(|[a, b]| [[a, b], [b, a]]) {
            met[a].push(b);
            if tally.between(a, b).points() > 0.0 {
                took[a].push(b);
                gave[b].push(a);
            }
        }
        let unrated = |engine: usize| match (took[engine].is_empty(), gave[engine].is_empty()) {
            (true, true) => Unrated::NoGames,
            (false, true) => Unrated::AllWins,
            (true, false) => Unrated::AllLosses,
            (false, false) => Unrated::OneSided,
        };
        let mut engines: Vec<Fitted> = (0..count)
            .map(|engine| Fitted { unrated: Some(unrated(engine)), ..Fitted::default() })
            .collect();
        let groups = components(&took, &gave);
        for (number, group) in (1..).zip(&groups) {
            for (&engine, [elo, margin]) in group.iter().zip(rate_group(tally, group, anchor)) {
                let (elo, elo_margin, group) = (Some(elo), Some(margin), Some(number));
                engines[engine] = Fitted { elo, elo_margin, group, unrated: None };
            }
        }
        let order = groups.first().filter(|_| groups.len() == 1).and_then(|group| {
            let (above, below) = (reach(&gave, group[0]), reach(&took, group[0]));
            let elo = |engine: usize| {
                let is_last = below[engine] || met[engine].is_empty();
                let outside = above[engine].then_some(f64::INFINITY);
                engines[engine].elo.or(outside).or(is_last.then_some(f64::NEG_INFINITY))
            };
            (0..count).map(elo).collect()
        });
        Fit { engines, connected: components(&met, &met), groups, order }
    }
}

fn rate_group(tally: &Tally, group: &[usize], anchor: Option<&Anchor>) -> Vec<[f64; 2]> {
    let meetings: Vec<Meeting> = (0..group.len())
        .flat_map(|first| (first + 1..group.len()).map(move |second| [first, second]))
        .map(|engines @ [a, b]| Meeting { engines, results: tally.between(group[a], group[b]) })
        .filter(|meeting| meeting.results.count() > 0)
        .collect();
    let place = |name| group.iter().position(|&engine| tally.names()[engine] == name);
    let anchor = anchor.and_then(|anchor| Some((place(anchor.name.as_str())?, anchor.elo)));
    let (place, offset) = anchor.unzip();
    let games = tally.list.iter().filter_map(|game| {
        let [p1, p2] = game.engines.map(|engine| group.binary_search(&engine).ok());
        Some(Game { engines: [p1?, p2?], ..*game })
    });
    let rated = rate(group.len(), &meetings, games, place).into_iter().flatten();
    rated.map(|[elo, margin]| [elo + offset.unwrap_or(0.0), margin]).collect()
}

/// The strongly connected components with more than one member, the largest first. Each is sorted.
fn components(forward: &[Vec<usize>], backward: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let (mut found, mut left) = (Vec::new(), Vec::from_iter(0..forward.len()));
    while let Some(&start) = left.first() {
        let (from, to) = (reach(forward, start), reach(backward, start));
        found.push(Vec::from_iter(left.extract_if(.., |&mut node| from[node] && to[node])));
    }
    found.retain(|members| members.len() > 1);
    found.sort_by_key(|members| std::cmp::Reverse(members.len()));
    found
}

fn reach(edges: &[Vec<usize>], start: usize) -> Vec<bool> {
    let (mut seen, mut open) = (vec![false; edges.len()], vec![start]);
    seen[start] = true;
    while let Some(node) = open.pop() {
        open.extend(edges[node].iter().filter(|&&next| !std::mem::replace(&mut seen[next], true)));
    }
    seen
}
