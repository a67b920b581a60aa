//! Ratings fitted to all games together: which engines can have one, and on which scale.

use std::fmt;

use serde::Serialize;

use super::bradley_terry::{Meeting, Model};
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

/// Why there is no rating.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Unrated {
    NoGames,
    /// The gaps are too vast to compute with, as between anchors that are far apart.
    OneSided,
    /// The match has no result.
    NoResult,
    /// No game was played out.
    Forfeits,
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
    /// The sets that share a scale, the largest first. Anchors link them too.
    pub(super) groups: Vec<Vec<usize>>,
    /// If ratings order all who have played: each one's Elo, or less than any if it has none.
    pub(super) order: Option<Vec<f64>>,
    /// The deviation of the widest prior, in Elo, if any group needed one.
    pub(super) prior: Option<f64>,
}

impl Fit {
    pub(super) fn none(count: usize, why: Unrated) -> Fit {
        let engines = vec![Fitted { unrated: Some(why), ..Fitted::default() }; count];
        Fit { engines, connected: Vec::new(), groups: Vec::new(), order: None, prior: None }
    }

    pub(super) fn new(tally: &Tally, anchors: &[Anchor]) -> Fit {
        let count = tally.names().len();
        // Whom each engine took points from, gave points to, and met.
        let mut links = [(); 3].map(|()| vec![Vec::new(); count]);
        let [took, gave, met] = &mut links;
        for [a, b] in tally.pairings().flat_map(|[a, b]| [[a, b], [b, a]]) {
            met[a].push(b);
            if tally.between(a, b).points() > 0.0 {
                took[a].push(b);
                gave[b].push(a);
            }
        }
        let is_listed = |set: &Vec<usize>| set.iter().any(|&engine| tally.is_listed(engine));
        let connected = components(met, met).into_iter().filter(is_listed).collect();
        let anchor = |engine: usize| anchors.iter().rfind(|it| it.name == tally.names()[engine]);
        let played = (0..count).filter(|&engine| !met[engine].is_empty());
        let anchors = Vec::from_iter(played.filter_map(|it| Some((it, anchor(it)?.elo))));
        for (&(a, _), &(b, _)) in anchors.iter().zip(anchors.iter().cycle().skip(1)) {
            for edges in &mut links {
                edges[a].push(b);
                edges[b].push(a);
            }
        }
        let [took, gave, met] = &links;
        let unrated = |met: &Vec<usize>| {
            let unrated = if met.is_empty() { Unrated::NoGames } else { Unrated::OneSided };
            Fitted { unrated: Some(unrated), ..Fitted::default() }
        };
        let groups = Vec::from_iter(components(met, met).into_iter().filter(is_listed));
        let (mut engines, mut prior) = (Vec::from_iter(met.iter().map(unrated)), None::<f64>);
        for (number, group) in (1..).zip(&groups) {
            // Pairing by results makes the plain maximum too wide, even where there is one.
            let reaches = [took, gave].map(|edges| reach(edges, group[0]));
            let has_prior =
                tally.is_adaptive || reaches.iter().any(|all| group.iter().any(|&it| !all[it]));
            let Some((rated, spread)) = rate_group(tally, group, &anchors, has_prior) else {
                continue;
            };
            prior = prior.into_iter().chain(spread).reduce(f64::max);
            for (&engine, [elo, margin]) in group.iter().zip(rated) {
                let (elo, elo_margin, group) = (Some(elo), Some(margin), Some(number));
                engines[engine] = Fitted { elo, elo_margin, group, unrated: None };
            }
        }
        let is_ordered = matches!(&groups[..], [all] if engines[all[0]].elo.is_some());
        let order = engines.iter().map(|it| it.elo.unwrap_or(f64::NEG_INFINITY));
        let order = is_ordered.then(|| order.collect());
        Fit { engines, connected, groups, order, prior }
    }
}

/// Each one's Elo and margin, and the deviation of the prior.
fn rate_group(
    tally: &Tally,
    group: &[usize],
    anchors: &[(usize, f64)],
    has_prior: bool,
) -> Option<(Vec<[f64; 2]>, Option<f64>)> {
    let place = |engine: usize| group.binary_search(&engine).ok();
    let meeting = |[a, b]: [usize; 2]| {
        Some(Meeting { engines: [place(a)?, place(b)?], results: tally.between(a, b) })
    };
    let meetings = Vec::from_iter(tally.pairings().filter_map(meeting));
    let anchors = Vec::from_iter(anchors.iter().filter_map(|&(it, elo)| Some((place(it)?, elo))));
    let games = tally.list.iter().filter_map(|game| {
        let [p1, p2] = game.engines.map(place);
        Some(Game { engines: [p1?, p2?], ..*game })
    });
    let origin = Vec::from_iter((0..group.len()).filter(|&it| tally.is_listed(group[it])));
    let model = Model::fit(group.len(), &meetings, &anchors, has_prior)?;
    let mut rated = model.rate(games, &origin)?;
    anchors.iter().for_each(|&(anchor, elo)| rated[anchor] = [elo, 0.0]);
    Some((rated, model.prior()))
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
