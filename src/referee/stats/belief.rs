//! What the games so far say of the present engines' ratings and gaps, in a form that a ladder can
//! consult before each pair. A rating is in natural units: a gap is the logarithm of the odds.

use std::collections::{BTreeMap, HashMap};

use super::bradley_terry::{HeadToHead, Lopsided, Prior, RatingModel, expected};
use super::results::Results;
use super::sample::Observation;
use super::tally::Tally;

/// A version is taken to be near the one before, as if they had drawn so many games: about 170 Elo.
const KINSHIP: u64 = 4;

/// It depends only on the games and their order, and not on when it was asked.
///
/// Its methods know an engine by its place among those that are present.
pub(crate) struct Belief {
    /// Each entrant's versions, the oldest first, as engines of the tally.
    lineages: Vec<Vec<usize>>,
    present: Vec<usize>,
    places: HashMap<usize, usize>,
    ratings: Vec<f64>,
    covariance: Vec<Vec<f64>>,
    /// The games of the last full fit. There is none before the first update.
    fitted: Option<usize>,
    /// The games that have been taken in.
    seen: usize,
}

impl Belief {
    /// A belief about the `present` engines that has seen no game. Call `update` before asking it.
    pub(crate) fn new(lineages: Vec<Vec<usize>>, present: Vec<usize>) -> Belief {
        let places = present.iter().copied().zip(0..).collect();
        let ratings = Vec::new();
        Belief { lineages, present, places, ratings, covariance: Vec::new(), fitted: None, seen: 0 }
    }

    /// Takes in the tally's new games. A full fit is slow, so most get only a Kalman update.
    pub(crate) fn update(&mut self, tally: &Tally) {
        let games = tally.observations();
        let due = self.games_of_full_fit(games);
        if self.fitted != Some(due) {
            self.fit(&games[..due]);
        }
        for game in &games[self.seen..] {
            if let Some(engines) = self.places_of(game) {
                self.learn(engines, game.halves as f64 / 2.0);
            }
        }
        self.seen = games.len();
    }

    /// How many of the `games` the latest full fit is to cover. Full fits fall at fixed counts of
    /// games, so that the belief does not depend on when it was updated.
    fn games_of_full_fit(&self, games: &[Observation]) -> usize {
        let mut due = self.fitted.unwrap_or_else(|| {
            // Only a full fit can take in the games of those who are no longer present.
            let last_of_others = games.iter().rposition(|game| self.places_of(game).is_none());
            last_of_others.map_or(0, |last| last + 1)
        });
        loop {
            // The next is due after a game for each engine, or after an eighth more games.
            let interval = self.present.len().max(due / 8).max(1);
            if due + interval > games.len() {
                return due;
            }
            due += interval;
        }
    }

    /// The places of a game's engines, if both are present.
    fn places_of(&self, game: &Observation) -> Option<[usize; 2]> {
        Some([*self.places.get(&game.engines[0])?, *self.places.get(&game.engines[1])?])
    }

    /// A Kalman update, for a game in which the first engine took so many `points`.
    fn learn(&mut self, engines: [usize; 2], points: f64) {
        let with_gap = self.covariance_with_gap(engines);
        let score = expected(engines, &self.ratings);
        let information = score * (1.0 - score);
        let damping = 1.0 / (1.0 + information * self.variance(engines));
        for (engine, own) in with_gap.iter().enumerate() {
            self.ratings[engine] += own * damping * (points - score);
            for (covariance, other) in self.covariance[engine].iter_mut().zip(&with_gap) {
                *covariance -= information * damping * own * other;
            }
        }
    }

    /// Starts afresh from a full fit to these games.
    fn fit(&mut self, games: &[Observation]) {
        let mut met = BTreeMap::<[usize; 2], Results>::new();
        for game in games {
            let mut engines = game.engines;
            engines.sort_unstable();
            met.entry(engines).or_default().games[game.halves_of(engines[0])] += 1;
        }
        // Made-up draws keep each version near the one before it.
        for versions in self.lineages.iter().flat_map(|lineage| lineage.windows(2)) {
            let [_, draws, _] = &mut met.entry([versions[0], versions[1]]).or_default().games;
            *draws += KINSHIP;
        }
        let meetings = met.into_iter().map(|(engines, results)| HeadToHead { engines, results });
        if self.fit_meetings(&Vec::from_iter(meetings)).is_err() {
            self.reset();
        }
        self.fitted = Some(games.len());
        self.seen = games.len();
    }

    /// Sets the present engines' ratings and covariance from a fit to these meetings.
    fn fit_meetings(&mut self, meetings: &[HeadToHead]) -> Result<(), Lopsided> {
        let Some(last_engine) = self.lineages.iter().flatten().max() else {
            self.reset();
            return Ok(());
        };
        let engine_count = last_engine + 1;
        let model = RatingModel::fit(engine_count, meetings, &[], Prior::Normal)?;
        let information = model.information()?;
        let of_present =
            |all: &[f64]| Vec::from_iter(self.present.iter().map(|&engine| all[engine]));
        self.ratings = of_present(&model.ratings);
        let columns = self.present.iter().map(|&engine| of_present(&information.column(engine)));
        self.covariance = columns.collect();
        Ok(())
    }

    /// Forgets all: every rating is 0, with a variance of 1 and no covariance.
    fn reset(&mut self) {
        let size = self.present.len();
        self.ratings = vec![0.0; size];
        self.covariance = vec![vec![0.0; size]; size];
        for (engine, row) in self.covariance.iter_mut().enumerate() {
            row[engine] = 1.0;
        }
    }

    pub(crate) fn rating(&self, engine: usize) -> f64 {
        self.ratings[engine]
    }

    pub(crate) fn covariance(&self, first: usize, second: usize) -> f64 {
        self.covariance[first][second]
    }

    /// The variance of the gap between two engines.
    pub(crate) fn variance(&self, engines: [usize; 2]) -> f64 {
        let [first, second] = engines;
        let own = self.covariance(first, first) + self.covariance(second, second);
        own - 2.0 * self.covariance(first, second)
    }

    /// The covariance of each rating with the gap between two engines.
    pub(crate) fn covariance_with_gap(&self, engines: [usize; 2]) -> Vec<f64> {
        let [first, second] = engines;
        self.covariance[first].iter().zip(&self.covariance[second]).map(|(a, b)| a - b).collect()
    }

    /// The Fisher information of one game about the gap between two engines, allowing for the doubt
    /// in the gap.
    pub(crate) fn information(&self, engines: [usize; 2]) -> f64 {
        let [first, second] = engines;
        // The probit approximation: a gap that is in doubt predicts as a smaller one would.
        let scale = (1.0 + std::f64::consts::FRAC_PI_8 * self.variance(engines)).sqrt();
        let score = 1.0 / (1.0 + ((self.ratings[second] - self.ratings[first]) / scale).exp());
        score * (1.0 - score) / scale
    }
}
