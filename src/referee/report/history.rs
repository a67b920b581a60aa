//! Each pairing's Elo as the games went by, and a test's LLR, thinned to what a chart can show.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::referee::stats::Sprt;
use crate::referee::tournament::{Counted, Pairing, Tournament, View, lead, percent, rounded_elo};

/// A curve that reaches this many points drops every other one.
const MAX_POINTS: usize = 256;
/// The pairings that get a curve: all those of 16 engines.
const MAX_CURVES: usize = 120;
/// In a field of no more entrants, even a curve of one point is shown.
const SMALL_FIELD: usize = 4;

pub(super) struct History {
    sprt: Option<Sprt>,
    /// By the engines' numbers, the lower first.
    curves: BTreeMap<[usize; 2], Curve>,
}

struct Curve {
    points: Vec<CurvePoint>,
    /// The games from one point to the next. It is even, so that points fall on whole pairs.
    stride: u64,
}

struct CurvePoint {
    games: u64,
    elo: f64,
    margin: f64,
    /// Only a test has one.
    llr: Option<f64>,
}

impl History {
    pub(super) fn new(sprt: Option<Sprt>) -> History {
        History { sprt, curves: BTreeMap::new() }
    }

    /// Takes in the game that the tournament counted last, if it is between two rated versions.
    pub(super) fn add(&mut self, game: Counted, tournament: &Tournament) {
        let [p1, p2] = game.engines;
        let engines = [p1.min(p2), p1.max(p2)];
        let has_room = self.curves.len() < MAX_CURVES || self.curves.contains_key(&engines);
        if !has_room || game.is_mark || !are_rated(tournament, engines) {
            return;
        }
        let curve = self.curves.entry(engines).or_insert(Curve { points: Vec::new(), stride: 2 });
        if tournament.tally().between(p1, p2).count().is_multiple_of(curve.stride) {
            curve.points.extend(CurvePoint::new(tournament, engines, self.sprt));
        }
        if curve.points.len() >= MAX_POINTS {
            curve.stride *= 2;
            curve.points.retain(|point| point.games.is_multiple_of(curve.stride));
        }
    }

    /// Ends each curve at its last game, and gives those that are worth a chart.
    pub(super) fn finish(mut self, tournament: &Tournament, view: &View) -> Vec<Value> {
        let mut charts = Vec::new();
        if !view.state.is_rated {
            return charts;
        }
        for pairing in &view.pairings {
            let Some(Curve { mut points, .. }) = self.curves.remove(&pairing.engines) else {
                continue;
            };
            points.extend(CurvePoint::new(tournament, pairing.engines, self.sprt));
            points.dedup_by_key(|point| point.games);
            // A large field's meetings may be too short to chart.
            let fewest = if view.standings.len() <= SMALL_FIELD { 1 } else { 2 };
            if points.len() >= fewest && are_rated(tournament, pairing.engines) {
                charts.push(chart(pairing, &points));
            }
        }
        charts
    }
}

/// Whether both engines are the versions whose ratings the standings show.
fn are_rated(tournament: &Tournament, engines: [usize; 2]) -> bool {
    engines.into_iter().all(|engine| {
        let owner = tournament.field().owner(engine);
        tournament.rated_version(owner) == Some(engine)
    })
}

/// The data from which the page draws one pairing's curve.
fn chart(pairing: &Pairing, points: &[CurvePoint]) -> Value {
    json!({
        "engines": [pairing.name, pairing.opponent],
        "pentanomial": pairing.counts.pentanomial,
        "los": percent(pairing.rating.map(|rating| rating.los)),
        "points": points,
    })
}

impl CurvePoint {
    /// How the two engines stand now, if they can be rated.
    fn new(tournament: &Tournament, engines: [usize; 2], sprt: Option<Sprt>) -> Option<CurvePoint> {
        let rating = tournament.tally().rating(engines)?;
        let llr = match (sprt, tournament.evidence()) {
            (Some(sprt), Some(evidence)) => Some(evidence.llr(&sprt)),
            _ => None,
        };
        Some(CurvePoint {
            games: tournament.tally().between(engines[0], engines[1]).count(),
            elo: rating.elo,
            margin: rating.elo_margin,
            llr,
        })
    }
}

/// As an array, since a page has thousands. Each figure is there to be drawn, and then to be read.
impl Serialize for CurvePoint {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let CurvePoint { games, elo, margin, llr } = *self;
        let llr = llr.map(|llr| (llr, format!("{llr:.2}")));
        (games, rounded_elo(elo), rounded_elo(margin), lead(elo, margin), llr).serialize(to)
    }
}
