//! The most likely ratings for a group's results, with a draw as half a win.
//!
//! Inside this file a rating is in natural units: a gap is the logarithm of the odds.

use std::f64::consts::LN_10;

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::clusters::Clusters;
use super::sample::Game;
use super::tally::Results;

pub(super) const ELO: f64 = 400.0 / LN_10;
/// A fit takes about ten.
const MAX_STEPS: usize = 200;
/// The prior is normal, and as wide as the field. This is its deviation before any game, ...
const FIRST_SPREAD: f64 = 400.0 / ELO;
/// ... which counts as much as so many engines, and keeps it finite when all games went one way.
const FIRST_WEIGHT: f64 = 2.0;
/// A narrower one would not be weak: it would hold back an engine that stands out.
const LEAST_SPREAD: f64 = 200.0 / ELO;
/// A field looks narrower than it is, the more so the wider it is and the less its games settle.
/// These three make up for that, and were chosen by the simulation in `formats/tests.rs`.
const WIDENING: f64 = 3.5;
const MOST_WIDENING: f64 = 4.0;
/// The standard error of the logarithm of the prior's width.
const WIDTH_ERROR: f64 = 0.35;

/// The first engine's results against the second, which is later in the group.
pub(super) struct Meeting {
    pub(super) engines: [usize; 2],
    pub(super) results: Results,
}

impl Meeting {
    fn gap(&self, values: &[f64]) -> f64 {
        values[self.engines[0]] - values[self.engines[1]]
    }

    fn expected(&self, ratings: &[f64]) -> f64 {
        expected(self.engines, ratings)
    }

    /// The variance of the points, as the pairs show it, since a pair's games are not independent.
    ///
    /// The fit has bent towards these results by their leverage, and so hidden that share of one
    /// pair's spread. It is put back at the model's value, which is also used for unpaired games.
    fn variance(&self, expected: f64, resistance: f64) -> f64 {
        let (games, spread) = (self.results.count() as f64, expected * (1.0 - expected));
        let (mut seen, mut unpaired) = (0.0, games);
        for (halves, count) in self.results.pairs.into_iter().enumerate() {
            seen += count as f64 * (halves as f64 / 2.0 - 2.0 * expected).powi(2);
            unpaired -= 2.0 * count as f64;
        }
        let leverage = (games - unpaired) * spread * resistance;
        seen + (unpaired + 2.0 * leverage) * spread
    }
}

pub(super) fn expected([first, second]: [usize; 2], ratings: &[f64]) -> f64 {
    1.0 / (1.0 + (ratings[second] - ratings[first]).exp())
}

/// The ratings at the maximum. Its methods give `None` if results are too lopsided to compute with.
pub(super) struct Model<'a> {
    meetings: &'a [Meeting],
    /// The engines whose ratings are given.
    anchors: Vec<usize>,
    /// One over the variance of the prior, or 0 without one.
    precision: f64,
    pub(super) ratings: Vec<f64>,
}

impl<'a> Model<'a> {
    /// `anchors` are engines with their Elo. Without a prior, the maximum exists only if every
    /// part of the group has taken points from the rest.
    pub(super) fn fit(
        size: usize,
        meetings: &'a [Meeting],
        anchors: &[(usize, f64)],
        has_prior: bool,
    ) -> Option<Model<'a>> {
        let start = anchors.iter().map(|(_, elo)| elo / ELO / anchors.len() as f64).sum();
        let mut ratings = vec![start; size];
        anchors.iter().for_each(|&(engine, elo)| ratings[engine] = elo / ELO);
        let anchors = Vec::from_iter(anchors.iter().map(|&(engine, _)| engine));
        let precision = if has_prior { FIRST_SPREAD.powi(-2) } else { 0.0 };
        let mut model = Model { meetings, anchors, precision, ratings };
        model.maximise()?;
        if has_prior {
            model.fit_prior()?;
        }
        Some(model)
    }

    /// Makes the prior as wide as the field.
    fn fit_prior(&mut self) -> Option<()> {
        let (mut settled, free) = (0.0, self.ratings.len() as f64 - 1.0);
        for _ in 0..MAX_STEPS {
            // One step of MacKay's update.
            settled = self.settled()?;
            let squares = spread(&self.ratings) + FIRST_WEIGHT * FIRST_SPREAD.powi(2);
            let precision = ((settled + FIRST_WEIGHT) / squares).min(LEAST_SPREAD.powi(-2));
            if (precision / self.precision - 1.0).abs() < 0.02 {
                break;
            }
            self.precision = precision;
            self.maximise()?;
        }
        let (width, open) = (self.precision.powf(-0.5) / LEAST_SPREAD, 1.0 - settled / free);
        self.precision /= width.powf(WIDENING * open.max(0.0).sqrt()).min(MOST_WIDENING).powi(2);
        self.maximise()
    }

    /// The prior's deviation, in Elo.
    pub(super) fn prior(&self) -> Option<f64> {
        (self.precision > 0.0).then(|| ELO / self.precision.sqrt())
    }

    /// The covariance of the ratings, but for a constant, which no gap has a part in.
    pub(super) fn covariance(&self) -> Option<DMatrix<f64>> {
        let mut inverse = self.information()?.inverse();
        self.anchors.iter().for_each(|&anchor| inverse[(anchor, anchor)] = 0.0);
        Some(inverse)
    }

    /// Each engine's Elo and its margin. Without anchors, those of the `origin` average 0.
    pub(super) fn rate(
        &self,
        games: impl Iterator<Item = Game>,
        origin: &[usize],
    ) -> Option<Vec<[f64; 2]>> {
        let Model { meetings, ratings, .. } = self;
        let clusters = Clusters::new(games.map(|it| (it, expected(it.engines, ratings))).collect());
        let mut shares = DVector::zeros(ratings.len());
        if self.anchors.is_empty() {
            origin.iter().for_each(|&engine| shares[engine] = 1.0 / origin.len() as f64);
        }
        // Each column is how far one rating moves for one more point to each engine.
        let mut influences = self.covariance()?;
        let of_origin = &influences * &shares;
        influences.column_iter_mut().for_each(|mut column| column -= &of_origin);
        let influences = Vec::from_iter(influences.as_slice().chunks(ratings.len()));
        let variance = |meeting: &Meeting| {
            let [first, second] = meeting.engines.map(|engine| meeting.gap(influences[engine]));
            meeting.variance(meeting.expected(ratings), first - second)
        };
        let variances: Vec<f64> = meetings.iter().map(variance).collect();
        let middle = mean(ratings);
        let zero: f64 = ratings.iter().zip(&shares).map(|(rating, share)| share * rating).sum();
        let rated = |(rating, influence): (&f64, &&[f64])| {
            let parts = meetings.iter().zip(&variances);
            let total: f64 = parts.map(|(it, variance)| variance * it.gap(influence).powi(2)).sum();
            // What the prior may be wrong by.
            let total = total + self.precision * spread(influence);
            // And its width: so far the rating would move, if that were wrong by its likely error.
            let stretch: f64 =
                influence.iter().zip(ratings).map(|(by, it)| by * (it - middle)).sum();
            let total = total + (WIDTH_ERROR * 2.0 * self.precision * stretch).powi(2);
            // The last digits depend on the order of the games, which shards do not keep.
            let margin = (ELO * clusters.margin(influence, total) * 1e6).round() / 1e6;
            [ELO * (rating - zero), margin]
        };
        Some(ratings.iter().zip(&influences).map(rated).collect())
    }

    /// Newton's method.
    fn maximise(&mut self) -> Option<()> {
        for _ in 0..MAX_STEPS {
            let mean = mean(&self.ratings);
            let mut gradient =
                Vec::from_iter(self.ratings.iter().map(|it| self.precision * (mean - it)));
            for meeting @ Meeting { engines: [first, second], results } in self.meetings {
                let expected = results.count() as f64 * meeting.expected(&self.ratings);
                gradient[*first] += results.points() - expected;
                gradient[*second] -= results.points() - expected;
            }
            self.anchors.iter().for_each(|&anchor| gradient[anchor] = 0.0);
            let step: Vec<f64> = self.information()?.solve(&DVector::from(gradient)).data.into();
            let longest = self.meetings.iter().map(|it| it.gap(&step).abs()).fold(0.0, f64::max);
            // The curvature changes by at most e^x over a gap of x, so this share never overshoots.
            let share = if longest > 0.0 { longest.ln_1p() / longest } else { 1.0 };
            self.ratings.iter_mut().zip(step).for_each(|(rating, step)| *rating += share * step);
            // The next step would be about the square of this one.
            if longest < 1e-6 {
                break;
            }
        }
        Some(())
    }

    /// How many ratings the games have settled, and not the prior.
    fn settled(&self) -> Option<f64> {
        let (size, lower) = (self.ratings.len(), self.information()?.unpack());
        // The trace of the inverse. Each column of the factor's inverse is 0 above the diagonal.
        let column = |first: usize| {
            let mut unit = DVector::zeros(size - first);
            unit[0] = 1.0;
            lower.view_range(first.., first..).solve_lower_triangular_mut(&mut unit);
            unit.norm_squared()
        };
        let trace: f64 = (0..size).map(column).sum();
        let mut doubt = trace - self.anchors.len().max(1) as f64;
        if !self.anchors.is_empty() {
            // The prior is about the mean, which anchors leave in doubt too.
            let mut free = DVector::repeat(size, 1.0);
            self.anchors.iter().for_each(|&anchor| free[anchor] = 0.0);
            lower.solve_lower_triangular_mut(&mut free);
            doubt -= free.norm_squared() / size as f64;
        }
        Some((size as f64 - 1.0 - self.precision * doubt).max(0.0))
    }

    /// The Fisher information. Nothing but an anchor says where the mean is, so else a constant holds it.
    fn information(&self) -> Option<Cholesky<f64, Dyn>> {
        let (size, holds_mean) = (self.ratings.len(), f64::from(self.anchors.is_empty()));
        let constant = (holds_mean - self.precision) / size as f64;
        let mut lower = DMatrix::from_element(size, size, constant);
        lower.fill_diagonal(constant + self.precision);
        for meeting @ &Meeting { engines: [first, second], results } in self.meetings {
            let expected = meeting.expected(&self.ratings);
            let weight = results.count() as f64 * expected * (1.0 - expected);
            lower[(first, first)] += weight;
            lower[(second, second)] += weight;
            lower[(second, first)] -= weight;
        }
        for &anchor in &self.anchors {
            lower.fill_row(anchor, 0.0);
            lower.fill_column(anchor, 0.0);
            lower[(anchor, anchor)] = 1.0;
        }
        lower.cholesky()
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sum of the squares about the mean.
fn spread(values: &[f64]) -> f64 {
    let mean = mean(values);
    values.iter().map(|value| (value - mean).powi(2)).sum()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::super::elo::{Rating, Z, expected_score};
    use super::*;

    /// Rates games of which none repeats or shares its opening with another pair.
    fn rate(size: usize, meetings: &[Meeting], anchor: Option<usize>) -> Vec<[f64; 2]> {
        let model = Model::fit(size, meetings, anchor.map(|it| (it, 0.0)).as_slice(), false);
        model.unwrap().rate([].into_iter(), &Vec::from_iter(0..size)).unwrap()
    }

    fn unpaired(engines: [usize; 2], wins: u64, losses: u64) -> Meeting {
        Meeting { engines, results: Results { games: [losses, 0, wins], ..Results::default() } }
    }

    #[test]
    fn gaps_add_up_along_a_chain_however_steep() {
        let chain: Vec<_> = (0..60).map(|link| unpaired([link, link + 1], 1_000_000, 1)).collect();
        for (place, [elo, margin]) in rate(61, &chain, Some(0)).into_iter().enumerate() {
            assert!((elo + 2400.0 * place as f64).abs() < 1e-3, "{place}: {elo}");
            assert!((margin - ELO * Z * (place as f64).sqrt()).abs() < 0.01, "{place}: {margin}");
        }
    }

    #[test]
    fn two_engines_get_the_figures_of_their_pairing() {
        let pairs = [30, 40, 390, 80, 460];
        let results = Results { games: [490, 120, 1390], pairs, ..Results::default() };
        let [elo, margin] = rate(2, &[Meeting { engines: [0, 1], results }], Some(1))[0];
        let rating = Rating::new(&pairs, 1.0, 1.0).unwrap();
        assert!((elo - rating.elo).abs() < 1e-6 && (margin - rating.elo_margin).abs() < 0.1);
    }

    /// The share of intervals that hold the true rating. An opening is worth `bias` to one side.
    fn coverage(gauntlet: bool, pairs: u32, bias: f64, events: u32) -> f64 {
        let truth = [0.0, -150.0, -90.0, -30.0, 30.0, 90.0, 150.0];
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut held = 0;
        for _ in 0..events {
            let mut meet = |engines: [usize; 2]| {
                let score = expected_score(truth[engines[0]] - truth[engines[1]]);
                let swing = bias * score.min(1.0 - score);
                let mut results = Results::default();
                for _ in 0..pairs {
                    let games =
                        [swing, -swing].map(|by| 2 * usize::from(random.random_bool(score + by)));
                    games.iter().for_each(|&game| results.games[game] += 1);
                    results.pairs[games[0] + games[1]] += 1;
                }
                Meeting { engines, results }
            };
            let firsts = 0..if gauntlet { 1 } else { truth.len() };
            let all = firsts.flat_map(|a| (a + 1..truth.len()).map(move |b| [a, b]));
            let meetings: Vec<_> = all.map(&mut meet).collect();
            let rated = rate(truth.len(), &meetings, None).into_iter().zip(truth);
            held += rated.filter(|([elo, margin], truth)| (elo - truth).abs() <= *margin).count();
        }
        held as f64 / f64::from(events) / truth.len() as f64
    }

    #[test]
    fn margins_hold_the_true_rating_about_as_often_as_stated() {
        for (gauntlet, pairs) in [(false, 5), (true, 50)] {
            for bias in [0.0, 0.8] {
                let share = coverage(gauntlet, pairs, bias, 1000);
                eprintln!("gauntlet {gauntlet}, {pairs} pairs, bias {bias}: {share:.3}");
                assert!((0.935..0.97).contains(&share));
            }
        }
    }
}
