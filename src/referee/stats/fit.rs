//! Ratings fitted to all games together: which engines can have one, and on which scale.

use std::fmt;

use serde::Serialize;

use super::bradley_terry::{FixedElo, HeadToHead, Prior, RatingModel};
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
    /// A rating and its margin, on the scale of the `group` of this number.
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
        // A formatter is a serde serializer too, so this prints the variant's name as in JSON.
        self.serialize(f)
    }
}

pub(crate) struct FitRequest<'a> {
    pub(crate) tally: &'a Tally,
    /// For each engine, whether it stands for an entrant in the standings. The rest are old versions.
    pub(crate) is_listed: &'a [bool],
    /// Engines whose Elo is given. Each comes once.
    pub(crate) anchors: &'a [FixedElo],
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
    anchors: Vec<FixedElo>,
}

impl Fit {
    /// A fit in which none of so many `engines` has a rating, all for the same reason.
    pub(crate) fn none(engines: usize, why: Unrated) -> Fit {
        let engines = vec![Fitted::unrated(why); engines];
        Fit { engines, connected: Vec::new(), groups: Vec::new(), prior: None }
    }

    /// Sorts the engines into the groups that games or anchors link, and rates each group by
    /// itself.
    pub(crate) fn new(request: &FitRequest<'_>) -> Fit {
        let FitRequest { tally, is_listed, .. } = *request;
        let has_listed = |set: &Vec<usize>| set.iter().any(|&engine| is_listed[engine]);
        let mut anchors = request.anchors.to_vec();
        anchors.retain(|anchor| tally.overall(anchor.engine).count() > 0);

        let mut fit = Fit::none(is_listed.len(), Unrated::NoGames);
        let mut links = Groups::new(is_listed.len());
        for pairing in tally.pairings() {
            links.link(pairing);
            // This stands only if the fit of their group fails.
            for engine in pairing {
                fit.engines[engine] = Fitted::unrated(Unrated::OneSided);
            }
        }
        fit.connected = links.sets().into_iter().filter(has_listed).collect();
        for anchor in &anchors {
            links.link([anchor.engine, anchors[0].engine]);
        }
        fit.groups = links.sets().into_iter().filter(has_listed).collect();

        let games_by_group = split(tally, &fit.groups, &anchors, is_listed.len());
        for (place, games) in games_by_group.iter().enumerate() {
            fit.rate_group(place, games, request);
        }
        fit
    }

    /// Whether the ratings put all who have played in one order.
    pub(crate) fn orders_all(&self) -> bool {
        matches!(&self.groups[..], [all] if self.engines[all[0]].elo.is_some())
    }

    /// Rates the group at this place in `groups`, unless its results are too lopsided.
    fn rate_group(&mut self, place: usize, games: &GroupGames, request: &FitRequest<'_>) {
        let members = &self.groups[place];
        let size = members.len();
        let group_number = place + 1;
        let needs_prior = request.is_paired_by_results || !games.has_maximum(size);
        let prior = if needs_prior { Prior::Normal } else { Prior::Flat };
        let Ok(model) = RatingModel::fit(size, &games.meetings, &games.anchors, prior) else {
            return;
        };
        let is_listed = Vec::from_iter(members.iter().map(|&engine| request.is_listed[engine]));
        let Ok(estimates) = estimates(&model, &games.games, &is_listed) else { return };
        for (&engine, estimate) in members.iter().zip(estimates) {
            self.engines[engine] = Fitted::rated(estimate.elo, estimate.margin, group_number);
        }
        for anchor in &games.anchors {
            self.engines[members[anchor.engine]] = Fitted::rated(anchor.elo, 0.0, group_number);
        }
        if let Some(width) = model.prior() {
            self.prior = Some(self.prior.map_or(width, |widest| widest.max(width)));
        }
    }
}

/// Deals the tally's games out to their groups.
fn split(
    tally: &Tally,
    groups: &[Vec<usize>],
    anchors: &[FixedElo],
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
    for &FixedElo { engine, elo } in anchors {
        if let Some(group) = group_of[engine] {
            all[group].anchors.push(FixedElo { engine: place_in_group[engine], elo });
        }
    }
    all
}

impl GroupGames {
    /// Whether the likelihood has a maximum at finite ratings. It has if, however the group is
    /// split in two, each side has taken points from the other: that is, if chains of "took points
    /// from" lead from engine 0 to all, and from all back to it.
    fn has_maximum(&self, size: usize) -> bool {
        let took_points = |results: &Results| results.wins() + results.draws() > 0;
        let gave_points = |results: &Results| results.losses() + results.draws() > 0;
        self.reaches_all(size, took_points, gave_points)
            && self.reaches_all(size, gave_points, took_points)
    }

    /// Whether a path of meetings leads from engine 0 to every other. A meeting leads from its
    /// first engine to its second if its results pass `forward`, and the other way if they pass
    /// `backward`.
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
        for anchor in &self.anchors {
            leads_to[anchor.engine].extend(self.anchors.iter().map(|other| other.engine));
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
