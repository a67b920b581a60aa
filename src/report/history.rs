//! Each pairing's Elo and LLR as the games went by, thinned to what a chart can show.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::settings::Sprt;
use crate::stats::Tally;

/// A curve that reaches this many points drops every other one.
const MAX_POINTS: usize = 256;
/// The pairings that get a curve: all those of 16 engines.
const MAX_CURVES: usize = 120;
const FEW: usize = 4;

pub(super) struct History {
    sprt: Option<Sprt>,
    /// By the engines' places in the tally, the lower first.
    curves: BTreeMap<[usize; 2], Curve>,
}

#[derive(Serialize)]
pub(super) struct Curve {
    pub(super) engines: [String; 2],
    points: Vec<Point>,
    /// The games from one point to the next. It is even, so that points fall on whole pairs.
    #[serde(skip)]
    stride: u64,
}

/// The games so far, the Elo, its margin and the LLR. A perfect score has no Elo.
#[derive(Serialize)]
struct Point(u64, Option<f32>, f32, f32);

impl History {
    pub(super) fn new(sprt: Option<Sprt>) -> History {
        History { sprt, curves: BTreeMap::new() }
    }

    /// Takes in the game that `tally` counted last.
    pub(super) fn add(&mut self, tally: &Tally) {
        let Some([p1, p2]) = tally.last_engines() else { return };
        let pairing = [p1.min(p2), p1.max(p2)];
        if self.curves.len() >= MAX_CURVES && !self.curves.contains_key(&pairing) {
            return;
        }
        let curve = self.curves.entry(pairing).or_insert_with(|| {
            let engines = pairing.map(|place| tally.names()[place].clone());
            Curve { engines, points: Vec::new(), stride: 2 }
        });
        if tally.between(p1, p2).count().is_multiple_of(curve.stride) {
            curve.points.extend(Point::new(tally, pairing, self.sprt));
        }
        if curve.points.len() >= MAX_POINTS {
            curve.stride *= 2;
            curve.points.retain(|point| point.0.is_multiple_of(curve.stride));
        }
    }

    /// Ends each curve at its last game.
    pub(super) fn finish(mut self, tally: &Tally) -> Vec<Curve> {
        for (&pairing, curve) in &mut self.curves {
            curve.points.extend(Point::new(tally, pairing, self.sprt));
            curve.points.dedup_by_key(|point| point.0);
        }
        // A large field's meetings may be too short to chart.
        let is_worth = |curve: &Curve| curve.points.len() > 1 || tally.names().len() <= FEW;
        self.curves.into_values().filter(is_worth).collect()
    }
}

impl Point {
    fn new(tally: &Tally, pairing: [usize; 2], sprt: Option<Sprt>) -> Option<Point> {
        let (results, rating) = (tally.between(pairing[0], pairing[1]), tally.rating(pairing)?);
        let llr =
            sprt.map_or_else(|| tally.llr(pairing, &Sprt::default()), |it| tally.test_llr(&it));
        let [losses, draws, wins] = results.games;
        let elo = (draws + wins.min(losses) > 0).then_some(rating.elo as f32);
        Some(Point(results.count(), elo, rating.elo_margin as f32, llr as f32))
    }
}
