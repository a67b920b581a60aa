//! The most likely ratings for a group's results, with a draw as half a win.
//!
//! Inside this file a rating is in natural units: a gap is the logarithm of the odds.

use super::cholesky::Sparsity;
use super::elo::ELO;
use super::information::Information;
use super::results::Results;

/// A fit takes about ten.
const MAX_STEPS: usize = 200;
/// The prior is normal, and as wide as the field. This is its deviation before any game.
const FIRST_SPREAD: f64 = 400.0 / ELO;
/// That first guess counts as much as so many engines, which keeps the prior finite when all games
/// went one way.
const FIRST_WEIGHT: f64 = 2.0;
/// A narrower prior would not be weak: it would hold back an engine that stands out.
const LEAST_SPREAD: f64 = 200.0 / ELO;
/// A field looks narrower than it is, the more so the wider it is and the less its games settle.
/// These two make up for that. They were chosen by the simulated events of the tournament's tests.
const WIDENING: f64 = 3.5;
const MOST_WIDENING: f64 = 4.0;

/// The first engine's results against the second. Each two engines have at most one.
pub(super) struct HeadToHead {
    pub(super) engines: [usize; 2],
    pub(super) results: Results,
}

/// An anchor: an engine whose Elo is given.
#[derive(Clone, Copy)]
pub(crate) struct FixedElo {
    pub(crate) engine: usize,
    pub(crate) elo: f64,
}

/// What is assumed of the ratings before any game.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Prior {
    /// Nothing. The maximum then exists only if every part of the group has taken points from the
    /// rest.
    Flat,
    /// They are normal, and as wide as the field.
    Normal,
}

/// The first engine's value less the second's.
pub(super) fn gap(engines: [usize; 2], values: &[f64]) -> f64 {
    values[engines[0]] - values[engines[1]]
}

/// The score that the ratings expect of the first engine against the second.
pub(super) fn expected(engines: [usize; 2], ratings: &[f64]) -> f64 {
    1.0 / (1.0 + (-gap(engines, ratings)).exp())
}

/// The results are too lopsided to compute with.
#[derive(Debug)]
pub(super) struct Lopsided;

/// The ratings at the maximum.
pub(super) struct RatingModel<'a> {
    pub(super) meetings: &'a [HeadToHead],
    pub(super) ratings: Vec<f64>,
    /// One over the variance of the prior, or 0 without one.
    pub(super) precision: f64,
    pub(super) has_anchors: bool,
    is_fixed: Vec<bool>,
    pattern: Sparsity,
}

impl<'a> RatingModel<'a> {
    /// Finds the most likely ratings of the engines numbered below `size`. The `anchors` keep the
    /// ratings that they are given.
    pub(super) fn fit(
        size: usize,
        meetings: &'a [HeadToHead],
        anchors: &[FixedElo],
        prior: Prior,
    ) -> Result<RatingModel<'a>, Lopsided> {
        let has_prior = prior == Prior::Normal;
        let mean_of_anchors =
            anchors.iter().map(|anchor| anchor.elo / ELO / anchors.len() as f64).sum();
        let mut model = RatingModel {
            meetings,
            ratings: vec![mean_of_anchors; size],
            precision: if has_prior { FIRST_SPREAD.powi(-2) } else { 0.0 },
            has_anchors: !anchors.is_empty(),
            is_fixed: vec![false; size],
            pattern: Sparsity::new(size, meetings.iter().map(|meeting| meeting.engines)),
        };
        for &FixedElo { engine, elo } in anchors {
            model.ratings[engine] = elo / ELO;
            model.is_fixed[engine] = true;
        }
        if anchors.is_empty() && !has_prior {
            // Games tell only of gaps, so something else must hold the ratings in place.
            model.is_fixed[0] = true;
        }
        model.maximise()?;
        if has_prior {
            model.fit_prior()?;
        }
        Ok(model)
    }

    /// The prior's standard deviation, in Elo. `None` if there is no prior.
    pub(super) fn prior(&self) -> Option<f64> {
        if self.precision > 0.0 { Some(ELO / self.precision.sqrt()) } else { None }
    }

    /// The Fisher information of the ratings as they now are.
    pub(super) fn information(&self) -> Result<Information<'_>, Lopsided> {
        let weights = self.meetings.iter().map(|meeting| {
            let score = expected(meeting.engines, &self.ratings);
            (meeting.engines, meeting.results.count() as f64 * score * (1.0 - score))
        });
        Information::new(&self.pattern, weights, self.precision, &self.is_fixed).ok_or(Lopsided)
    }

    /// Moves the ratings to the maximum, by Newton's method.
    fn maximise(&mut self) -> Result<(), Lopsided> {
        for _ in 0..MAX_STEPS {
            let step = self.information()?.solve(self.gradient());
            let gaps = self.meetings.iter().map(|meeting| gap(meeting.engines, &step).abs());
            let longest = gaps.fold(0.0, f64::max);
            // The curvature changes by at most e^x over a gap of x, so this share never overshoots.
            let share = if longest > 0.0 { longest.ln_1p() / longest } else { 1.0 };
            for (rating, change) in self.ratings.iter_mut().zip(step) {
                *rating += share * change;
            }
            // The next step would be about the square of this one.
            if longest < 1e-6 {
                break;
            }
        }
        Ok(())
    }

    /// The slope of the log-probability along each rating: the engine's points less those that are
    /// expected of it, plus the prior's pull towards the mean.
    fn gradient(&self) -> Vec<f64> {
        let middle = mean(&self.ratings);
        let pulls = self.ratings.iter().map(|rating| self.precision * (middle - rating));
        let mut gradient = Vec::from_iter(pulls);
        for HeadToHead { engines, results } in self.meetings {
            let due = results.count() as f64 * expected(*engines, &self.ratings);
            gradient[engines[0]] += results.points() - due;
            gradient[engines[1]] -= results.points() - due;
        }
        gradient
    }

    /// Makes the prior as wide as the field, by MacKay's update.
    fn fit_prior(&mut self) -> Result<(), Lopsided> {
        let mut settled = 0.0;
        for _ in 0..MAX_STEPS {
            settled = self.settled()?;
            let squares = spread(&self.ratings) + FIRST_WEIGHT * FIRST_SPREAD.powi(2);
            let precision = ((settled + FIRST_WEIGHT) / squares).min(LEAST_SPREAD.powi(-2));
            let relative_change = (precision / self.precision - 1.0).abs();
            if relative_change < 0.02 {
                break;
            }
            self.precision = precision;
            self.maximise()?;
        }
        self.widen_prior(settled)
    }

    /// Widens the prior and fits again, since a field with few games looks narrower than it is. The
    /// fewer ratings the games have `settled`, the more it is widened. The formula is empirical:
    /// see `WIDENING`.
    fn widen_prior(&mut self, settled: f64) -> Result<(), Lopsided> {
        let width = self.precision.powf(-0.5) / LEAST_SPREAD;
        let unsettled = (1.0 - settled / (self.ratings.len() as f64 - 1.0)).max(0.0);
        let widening = width.powf(WIDENING * unsettled.sqrt()).min(MOST_WIDENING);
        self.precision /= widening.powi(2);
        self.maximise()
    }

    /// How many ratings are determined by the games rather than by the prior: MacKay's effective
    /// number of parameters. It is at most one less than the engines, as games tell only of gaps.
    fn settled(&self) -> Result<f64, Lopsided> {
        let size = self.ratings.len();
        let information = self.information()?;
        let covariance = information.covariance();
        let variances: f64 = (0..size).map(|engine| covariance.variance(engine)).sum();
        // The prior is about the mean, so what all the ratings share of their doubt does not count.
        let shared = mean(&information.solve(vec![1.0; size]));
        Ok((size as f64 - 1.0 - self.precision * (variances - shared)).max(0.0))
    }
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sum of the squares about the mean.
pub(super) fn spread(values: &[f64]) -> f64 {
    let mean = mean(values);
    values.iter().map(|value| (value - mean).powi(2)).sum()
}
