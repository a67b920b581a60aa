//! What the games so far say of every rating and every gap, in a form that a ladder can consult
//! before each pair. A rating is in natural units: a gap is the logarithm of the odds.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};

use super::bradley_terry::{Meeting, Model, expected};
use super::tally::{Results, Tally};

/// A version is taken to be near the last, as if they had drawn so many games: about 170 Elo.
const KINSHIP: u64 = 4;

/// It depends only on the games and their order, and not on when it was asked.
#[derive(Default)]
pub(crate) struct Belief {
    ratings: Vec<f64>,
    covariance: DMatrix<f64>,
    /// The games of the last full fit, and those that have been taken in.
    fitted: usize,
    seen: usize,
}

impl Belief {
    /// Takes in the tally's new games. A full fit is slow, so most are only a Kalman update.
    pub(crate) fn update(&mut self, tally: &Tally) {
        let (size, mut due) = (tally.names().len(), self.fitted);
        while let next = due + size.max(due / 8)
            && next <= tally.list.len()
        {
            due = next;
        }
        if due > self.fitted || self.ratings.len() != size {
            self.fit(tally, due);
        }
        for game in &tally.list[self.seen..] {
            let (moves, variance) = self.doubt(game.engines);
            let score = expected(game.engines, &self.ratings);
            let (weight, surprise) = (score * (1.0 - score), game.halves as f64 / 2.0 - score);
            let share = 1.0 / (1.0 + weight * variance);
            self.ratings.iter_mut().zip(&moves).for_each(|(it, by)| *it += by * share * surprise);
            self.covariance.ger(-weight * share, &moves, &moves, 1.0);
        }
        self.seen = tally.list.len();
    }

    fn fit(&mut self, tally: &Tally, games: usize) {
        let (size, mut met) = (tally.names().len(), BTreeMap::<_, Results>::new());
        for game in &tally.list[..games] {
            let [a, b] = game.engines;
            met.entry([a.min(b), a.max(b)]).or_default().games[game.halves_of(a.min(b))] += 1;
        }
        for engine in (0..size).filter(|&engine| tally.versions.is_shown(engine)) {
            for versions in tally.versions.of(engine).windows(2) {
                met.entry([versions[0], versions[1]]).or_default().games[1] += KINSHIP;
            }
        }
        let meetings = met.into_iter().map(|(engines, results)| Meeting { engines, results });
        let meetings = Vec::from_iter(meetings);
        let model = Model::fit(size, &meetings, &[], true);
        let fitted = model.and_then(|model| Some((model.covariance()?, model.ratings)));
        (self.covariance, self.ratings) =
            fitted.unwrap_or_else(|| (DMatrix::identity(size, size), vec![0.0; size]));
        (self.fitted, self.seen) = (games, games);
    }

    pub(crate) fn rating(&self, engine: usize) -> f64 {
        self.ratings[engine]
    }

    pub(crate) fn covariance(&self, a: usize, b: usize) -> f64 {
        self.covariance[(a, b)]
    }

    /// That of the gap between two engines.
    pub(crate) fn variance(&self, [a, b]: [usize; 2]) -> f64 {
        self.covariance(a, a) + self.covariance(b, b) - 2.0 * self.covariance(b, a)
    }

    /// The covariance of that gap with each rating, and its own variance.
    pub(crate) fn doubt(&self, engines @ [a, b]: [usize; 2]) -> (DVector<f64>, f64) {
        (self.covariance.column(a) - self.covariance.column(b), self.variance(engines))
    }

    /// The Fisher information of one game about that gap, allowing for the doubt in it.
    pub(crate) fn information(&self, engines @ [a, b]: [usize; 2]) -> f64 {
        let scale = (1.0 + std::f64::consts::FRAC_PI_8 * self.variance(engines)).sqrt();
        let score = 1.0 / (1.0 + ((self.ratings[b] - self.ratings[a]) / scale).exp());
        score * (1.0 - score) / scale
    }
}
