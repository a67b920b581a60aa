//! Ratings fitted to all games together: which engines can have one, and on which scale.

use std::fmt;

use serde::Serialize;

use super::bradley_terry::{HeadToHead, RatingModel};
use super::groups::Groups;
use super::margins::estimates;
use super::results::Results;
use super::sample::Observation;
use super::tally::Tally;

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
    pub(super) fn rated(elo: f64, margin: f64, group: usize) -> Fitted {
        Fitted { elo: Some(elo), elo_margin: Some(margin), group: Some(group), unrated: None }
    }

    pub(crate) fn unrated(why: Unrated) -> Fitted {
        Fitted { unrated: Some(why), ..Fitted::default() }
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

pub(crate) struct FitRequest<'a> {
    pub(crate) tally: &'a Tally,
    /// For each engine, whether it stands for an entrant in the standings. The rest are old versions.
    pub(crate) is_listed: &'a [bool],
    /// Engines whose Elo is given. Each comes once.
    pub(crate) anchors: &'a [(usize, f64)],
    /// Pairing by results makes the plain maximum too wide, even where there is one.
    pub(crate) is_paired_by_results: bool,
}

#[derive(Clone)]
pub(crate) struct Fit {
    pub(crate) engines: Vec<Fitted>,
    /// The sets of engines that games link, directly or through others.
    pub(crate) connected: Vec<Vec<usize>>,
    /// The sets that share a scale, the largest first. Anchors link them too.
    pub(crate) groups: Vec<Vec<usize>>,
    /// The deviation of the widest prior, in Elo, if any group needed one.
    pub(crate) prior: Option<f64>,
}

/// The games of one group, whose engines are numbered again from 0.
#[derive(Default)]
struct GroupGames {
    meetings: Vec<HeadToHead>,
    games: Vec<Observation>,
    anchors: Vec<(usize, f64)>,
}

impl Fit {
    pub(crate) fn none(engines: usize, why: Unrated) -> Fit {
        let engines = vec![Fitted::unrated(why); engines];
        Fit { engines, connected: Vec::new(), groups: Vec::new(), prior: None }
    }

    pub(crate) fn new(request: &FitRequest<'_>) -> Fit {
        let FitRequest { tally, is_listed, .. } = *request;
        let has_listed = |set: &Vec<usize>| set.iter().any(|&engine| is_listed[engine]);
        let mut anchors = request.anchors.to_vec();
        anchors.retain(|&(engine, _)| tally.overall(engine).count() > 0);

        let mut fit = Fit::none(is_listed.len(), Unrated::NoGames);
        let mut links = Groups::new(is_listed.len());
        for pairing in tally.pairings() {
            links.link(pairing);
            for engine in pairing {
                fit.engines[engine] = Fitted::unrated(Unrated::OneSided);
            }
        }
        fit.connected = links.sets().into_iter().filter(has_listed).collect();
        for &(engine, _) in &anchors {
            links.link([engine, anchors[0].0]);
        }
        fit.groups = links.sets().into_iter().filter(has_listed).collect();

        for (place, games) in
            split(tally, &fit.groups, &anchors, is_listed.len()).iter().enumerate()
        {
            fit.rate_group(place, games, request);
        }
        fit
    }

    /// Whether the ratings put all who have played in one order.
    pub(crate) fn orders_all(&self) -> bool {
        matches!(&self.groups[..], [all] if self.engines[all[0]].elo.is_some())
    }

    fn rate_group(&mut self, place: usize, games: &GroupGames, request: &FitRequest<'_>) {
        let members = &self.groups[place];
        let size = members.len();
        let has_prior = request.is_paired_by_results || !games.has_maximum(size);
        let Some(model) = RatingModel::fit(size, &games.meetings, &games.anchors, has_prior) else {
            return;
        };
        let is_listed = Vec::from_iter(members.iter().map(|&engine| request.is_listed[engine]));
        let Some(estimates) = estimates(&model, &games.games, &is_listed) else { return };
        for (&engine, estimate) in members.iter().zip(estimates) {
            self.engines[engine] = Fitted::rated(estimate.elo, estimate.margin, place + 1);
        }
        for &(member, elo) in &games.anchors {
            self.engines[members[member]] = Fitted::rated(elo, 0.0, place + 1);
        }
        self.prior = self.prior.into_iter().chain(model.prior()).reduce(f64::max);
    }
}

/// Deals the tally's games out to their groups.
fn split(
    tally: &Tally,
    groups: &[Vec<usize>],
    anchors: &[(usize, f64)],
    engines: usize,
) -> Vec<GroupGames> {
    let mut group_of = vec![None; engines];
    let mut place_in_group = vec![0; engines];
    for (group, members) in groups.iter().enumerate() {
        for (place, &engine) in members.iter().enumerate() {
            group_of[engine] = Some(group);
            place_in_group[engine] = place;
        }
    }
    let renumber = |engines: [usize; 2]| engines.map(|engine| place_in_group[engine]);
    let mut all = Vec::from_iter(groups.iter().map(|_| GroupGames::default()));
    for pairing @ [first, second] in tally.pairings() {
        if let Some(group) = group_of[first] {
            let results = tally.between(first, second);
            all[group].meetings.push(HeadToHead { engines: renumber(pairing), results });
        }
    }
    for game in tally.observations() {
        if let Some(group) = group_of[game.engines[0]] {
            all[group].games.push(Observation { engines: renumber(game.engines), ..*game });
        }
    }
    for &(engine, elo) in anchors {
        if let Some(group) = group_of[engine] {
            all[group].anchors.push((place_in_group[engine], elo));
        }
    }
    all
}

impl GroupGames {
    /// Whether finite ratings are the most likely: every part has taken points from the rest.
    fn has_maximum(&self, size: usize) -> bool {
        let takes = |results: &Results| results.wins() + results.draws() > 0;
        let gives = |results: &Results| results.losses() + results.draws() > 0;
        self.reaches_all(size, takes, gives) && self.reaches_all(size, gives, takes)
    }

    /// Whether the first engine leads to every other. A meeting leads on from its first engine if
    /// its results pass `forward`, and from its second if they pass `backward`.
    fn reaches_all(
        &self,
        size: usize,
        forward: impl Fn(&Results) -> bool,
        backward: impl Fn(&Results) -> bool,
    ) -> bool {
        let mut leads_to = vec![Vec::new(); size];
        for HeadToHead { engines: [first, second], results } in &self.meetings {
            if forward(results) {
                leads_to[*first].push(*second);
            }
            if backward(results) {
                leads_to[*second].push(*first);
            }
        }
        // The gaps between anchors are known, so they lead to each other.
        for &(anchor, _) in &self.anchors {
            leads_to[anchor].extend(self.anchors.iter().map(|&(other, _)| other));
        }
        let mut is_reached = vec![false; size];
        let mut open = vec![0];
        while let Some(engine) = open.pop() {
            if !is_reached[engine] {
                is_reached[engine] = true;
                open.extend(&leads_to[engine]);
            }
        }
        !is_reached.contains(&false)
    }
}
