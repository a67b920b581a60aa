//! Elo, normalised Elo and the likelihood of superiority, from counts of results.
//!
//! Counts run from the worst result to the best: three for single games, five for pairs.

use std::f64::consts::{LN_10, SQRT_2};

use serde::Serialize;

/// Standard errors to each side of a 95% interval.
pub(super) const Z: f64 = 1.959_963_984_540_054;
/// Elo for each natural unit of rating, in which a gap is the logarithm of the odds.
pub(super) const ELO: f64 = 400.0 / LN_10;
/// Normalised Elo for each standard deviation of one game's score.
pub(super) const NELO_SCALE: f64 = 800.0 / LN_10;

/// Every figure is finite. Margins are to each side, at 95%.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Rating {
    pub(crate) elo: f64,
    pub(crate) elo_margin: f64,
    pub(crate) nelo: f64,
    pub(crate) nelo_margin: f64,
    /// The likelihood of superiority, from 0 to 1.
    pub(crate) los: f64,
    /// All results were alike, so half a best and half a worst one were added to give a spread.
    pub(crate) padded: bool,
}

impl Rating {
    /// The rating that these `counts` of results show, or `None` if there are no results.
    ///
    /// Results that repeat each other are worth less: the counts are divided by `copies`, and the
    /// margins are multiplied by `widening`. Both are 1 for independent results.
    pub(super) fn new<const N: usize>(
        counts: &[u64; N],
        copies: f64,
        widening: f64,
    ) -> Option<Rating> {
        let kinds = counts.iter().filter(|&&count| count > 0).count();
        let mut weights = counts.map(|count| count as f64 / copies);
        if kinds == 0 {
            return None;
        }
        // Results that are all alike have no spread, so they get half a worst and half a best one.
        if kinds == 1 {
            weights[0] += 0.5;
            weights[N - 1] += 0.5;
        }
        let total: f64 = weights.iter().sum();
        let (mean, deviation) = moments(&weights);
        let error = deviation / total.sqrt();
        // An interval can reach past a perfect score, which has no Elo. No real score is this near.
        let games = total * games_in::<N>();
        let edge = (0.25 / games).min(mean).min(1.0 - mean);
        let bounded_elo = |score: f64| elo(score.clamp(edge, 1.0 - edge));
        let width_of_interval = bounded_elo(mean + Z * error) - bounded_elo(mean - Z * error);
        let scale = NELO_SCALE / (deviation * games_in::<N>().sqrt());
        Some(Rating {
            elo: elo(mean),
            elo_margin: widening * width_of_interval / 2.0,
            nelo: (mean - 0.5) * scale,
            nelo_margin: widening * Z * error * scale,
            los: libm::erfc((0.5 - mean) / (widening * error * SQRT_2)) / 2.0,
            padded: kinds == 1,
        })
    }
}

/// How many games make one result, if results are of `N` kinds: 1 for the three results of a game,
/// and 2 for the five of a pair.
pub(super) fn games_in<const N: usize>() -> f64 {
    (N - 1) as f64 / 2.0
}

/// The score of each kind of result, from 0 to 1.
pub(super) fn scores<const N: usize>() -> [f64; N] {
    std::array::from_fn(|kind| kind as f64 / (N - 1) as f64)
}

/// The mean score and its standard deviation, if each kind of result has this weight.
pub(super) fn moments<const N: usize>(weights: &[f64; N]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let scores = scores::<N>();
    let mut sum = 0.0;
    for (weight, score) in weights.iter().zip(scores) {
        sum += weight * score;
    }
    let mean = sum / total;
    let mut squares = 0.0;
    for (weight, score) in weights.iter().zip(scores) {
        squares += weight * (score - mean).powi(2);
    }
    (mean, (squares / total).sqrt())
}

/// The lead in Elo at which this share of the points is expected.
fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// The share of the points, from 0 to 1, that is expected with this lead in Elo.
pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn independent<const N: usize>(counts: &[u64; N]) -> Option<Rating> {
        Rating::new(counts, 1.0, 1.0)
    }

    #[test]
    fn three_wins_in_four_give_the_figures_worked_out_by_hand() {
        // The score is 3/4, its deviation sqrt(3)/4, and 400 games put the error at sqrt(3)/80.
        let rating = independent(&[100, 0, 300]).unwrap();
        let found = [rating.elo, rating.elo_margin, rating.nelo, rating.nelo_margin];
        for (found, expected) in found.into_iter().zip([190.849, 39.616, 200.592, 34.048]) {
            assert!((found - expected).abs() < 0.005, "{rating:?}");
        }
        // Six wins to four is 0.6455 standard errors above an even score.
        assert!((independent(&[4, 0, 6]).unwrap().los - 0.7407).abs() < 1e-4);
    }

    #[test]
    fn pairs_of_independent_games_rate_as_the_games_do() {
        let games = independent(&[200, 0, 600]).unwrap();
        let pairs = independent(&[25, 0, 150, 0, 225]).unwrap();
        assert!(
            (games.nelo - pairs.nelo).abs() + (games.elo_margin - pairs.elo_margin).abs() < 1e-9
        );
    }

    #[test]
    fn no_counts_give_a_figure_that_is_not_finite() {
        assert_eq!(independent(&[0; 5]), None);
        for code in 1..3usize.pow(5) {
            let counts: [u64; 5] =
                std::array::from_fn(|kind| [0, 1, 1 << 30][code / 3usize.pow(kind as u32) % 3]);
            let r = independent(&counts).unwrap();
            assert!((r.elo + r.nelo).is_finite() && (0.0..=1.0).contains(&r.los), "{counts:?}");
            assert!([r.elo_margin, r.nelo_margin].iter().all(|m| m.is_finite() && *m > 0.0));
        }
        let drawn = independent(&[0, 50, 0]).unwrap();
        assert_eq!((drawn.elo, drawn.los, drawn.padded), (0.0, 0.5, true));
    }
}
