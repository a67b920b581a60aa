//! Each pairing's Elo as the games went by, and a test's LLR, thinned to what a chart can show.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::referee::stats::Sprt;
use crate::referee::tournament::{Counted, Tournament};

/// A curve that reaches this many points drops every other one.
const MAX_POINTS: usize = 256;
/// The pairings that get a curve: all those of 16 engines.
const MAX_CURVES: usize = 120;
const FEW: usize = 4;

pub(super) struct History {
    sprt: Option<Sprt>,
    curves: BTreeMap<[usize; 2], Curve>,
}

#[derive(Serialize)]
pub(super) struct Curve {
    /// The engines' numbers, the lower first.
    #[serde(skip)]
    pub(super) pairing: [usize; 2],
    engines: [String; 2],
    points: Vec<Point>,
    /// The games from one point to the next. It is even, so that points fall on whole pairs.
    #[serde(skip)]
    stride: u64,
}

/// The games so far, the Elo, its margin, and in a test the LLR. A perfect score has no Elo.
#[derive(Serialize)]
struct Point(u64, Option<f32>, f32, Option<f32>);

impl History {
    pub(super) fn new(sprt: Option<Sprt>) -> History {
        History { sprt, curves: BTreeMap::new() }
    }

    /// Takes in the game that the tournament counted last, if both rows of the standings count it.
    pub(super) fn add(&mut self, game: Counted, tournament: &Tournament) {
        let [p1, p2] = game.engines;
        let pairing = [p1.min(p2), p1.max(p2)];
        let has_room = self.curves.len() < MAX_CURVES || self.curves.contains_key(&pairing);
        let is_rated =
            |engine| tournament.rated_version(tournament.field().owner(engine)) == Some(engine);
        if !has_room || game.is_mark || !pairing.into_iter().all(is_rated) {
            return;
        }
        let curve = self.curves.entry(pairing).or_insert_with(|| {
            let engines = pairing.map(|engine| tournament.field().owner(engine).name.clone());
            Curve { pairing, engines, points: Vec::new(), stride: 2 }
        });
        if tournament.tally().between(p1, p2).count().is_multiple_of(curve.stride) {
            curve.points.extend(Point::new(tournament, pairing, self.sprt));
        }
        if curve.points.len() >= MAX_POINTS {
            curve.stride *= 2;
            curve.points.retain(|point| point.0.is_multiple_of(curve.stride));
        }
    }

    /// Ends each curve at its last game.
    pub(super) fn finish(mut self, tournament: &Tournament) -> Vec<Curve> {
        let field = tournament.field();
        let is_rated =
            |&engine: &usize| tournament.rated_version(field.owner(engine)) == Some(engine);
        self.curves.retain(|pairing, _| pairing.iter().all(is_rated));
        for (&pairing, curve) in &mut self.curves {
            curve.points.extend(Point::new(tournament, pairing, self.sprt));
            curve.points.dedup_by_key(|point| point.0);
        }
        // A large field's meetings may be too short to chart.
        let is_worth = |curve: &Curve| curve.points.len() > 1 || field.entrants().len() <= FEW;
        self.curves.into_values().filter(is_worth).collect()
    }
}

impl Point {
    fn new(tournament: &Tournament, pairing: [usize; 2], sprt: Option<Sprt>) -> Option<Point> {
        let results = tournament.tally().between(pairing[0], pairing[1]);
        let rating = tournament.tally().rating(pairing)?;
        let llr =
            sprt.zip(tournament.evidence()).map(|(sprt, evidence)| evidence.llr(&sprt) as f32);
        let is_perfect = results.draws() + results.wins().min(results.losses()) == 0;
        let elo = Some(rating.elo as f32).filter(|_| !is_perfect);
        Some(Point(results.count(), elo, rating.elo_margin as f32, llr))
    }
}
