//! The generalised sequential probability ratio test, in Michel Van den Bergh's form.
//!
//! Each hypothesis fixes only a rating. So each is given the chances of results that best fit the
//! counts among all with that rating, and the test compares the likelihoods of those two.

use serde::Serialize;

use super::elo::{NELO_SCALE, expected_score, games_in, moments, scores};
use super::hypotheses::{EloScale, Sprt};

/// Stands in for a count of zero, which would rule that result out under either hypothesis.
const UNSEEN: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Hypothesis {
    H0,
    H1,
}

impl Sprt {
    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub(crate) fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The hypothesis that is accepted at this log-likelihood ratio, if either is.
    pub(crate) fn verdict(&self, llr: f64) -> Option<Hypothesis> {
        let [lower, upper] = self.bounds();
        if llr <= lower {
            Some(Hypothesis::H0)
        } else if llr >= upper {
            Some(Hypothesis::H1)
        } else {
            None
        }
    }

    /// The log-likelihood ratio of H1 to H0, for counts from the worst result to the best.
    pub(crate) fn llr<const N: usize>(&self, counts: &[u64; N]) -> f64 {
        if *counts == [0; N] {
            return 0.0;
        }
        let counts = counts.map(|count| (count as f64).max(UNSEEN));
        let total: f64 = counts.iter().sum();
        let seen = counts.map(|count| count / total);
        let h0 = self.chances_at(self.elo0, &seen);
        let h1 = self.chances_at(self.elo1, &seen);
        (0..N).map(|kind| counts[kind] * (h1[kind] / h0[kind]).ln()).sum()
    }

    /// The chances that best fit `seen` among those that give this Elo.
    fn chances_at<const N: usize>(&self, elo: f64, seen: &[f64; N]) -> [f64; N] {
        match self.model {
            EloScale::Logistic => fit(seen, scores().map(|score| score - expected_score(elo))),
            EloScale::Normalized => fit_ratio(seen, elo / NELO_SCALE * games_in::<N>().sqrt()),
        }
    }
}

/// The chances of each kind of result that best fit the shares `seen`, among those under which the
/// `gaps` average zero. A gap is how far that kind lies above what the hypothesis expects, and
/// there must be gaps of both signs.
///
/// The chances are `seen / (1 + x * gap)`, for the one Lagrange multiplier `x` that keeps all
/// positive.
fn fit<const N: usize>(seen: &[f64; N], gaps: [f64; N]) -> [f64; N] {
    let chances = |x: f64| std::array::from_fn(|kind| seen[kind] / (1.0 + x * gaps[kind]));
    let highest_gap = gaps.into_iter().fold(f64::MIN_POSITIVE, f64::max);
    let lowest_gap = gaps.into_iter().fold(-f64::MIN_POSITIVE, f64::min);
    // `x` is found by bisection, between the two poles at which a chance becomes infinite.
    let mut low = -1.0 / highest_gap;
    let mut high = -1.0 / lowest_gap;
    // Any more halvings could land on a pole.
    for _ in 0..50 {
        let x = low.midpoint(high);
        let at_x: [f64; N] = chances(x);
        let average: f64 = at_x.iter().zip(gaps).map(|(chance, gap)| chance * gap).sum();
        if average > 0.0 { low = x } else { high = x }
    }
    chances(low.midpoint(high))
}

/// The chances that best fit `seen` among those whose mean is `ratio` deviations above a half.
///
/// That condition is not linear, so it is replaced by its tangent until the answer settles.
fn fit_ratio<const N: usize>(seen: &[f64; N], ratio: f64) -> [f64; N] {
    // It starts with only the worst and the best result. The mean is then `lead / 2` above a half,
    // and the deviation is `sqrt(1 - lead²) / 2`, so this `lead` meets the condition. Such a start
    // gives `fit` the gaps of both signs that it needs, and so does each step after it.
    let mut chances = [0.0; N];
    let lead = ratio / ratio.hypot(1.0);
    chances[0] = (1.0 - lead) / 2.0;
    chances[N - 1] = (1.0 + lead) / 2.0;
    for _ in 0..100 {
        let (mean, deviation) = moments(&chances);
        // The condition is `mean - 0.5 - ratio * deviation = 0`. Near these chances, the deviation
        // is about the average over the scores of `(deviation + (score - mean)² / deviation) / 2`.
        let tangent = |score: f64| {
            score - 0.5 - ratio * (deviation + (score - mean).powi(2) / deviation) / 2.0
        };
        let next = fit(seen, scores().map(tangent));
        let has_settled = (0..N).all(|kind| (chances[kind] - next[kind]).abs() < 1e-10);
        chances = next;
        if has_settled {
            break;
        }
    }
    chances
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    /// The chances of a loss, a draw and a win at this rating, with one game in ten drawn.
    fn chances(model: EloScale, elo: f64) -> [f64; 3] {
        let lead = match model {
            EloScale::Logistic => expected_score(elo) - 0.5,
            // A game's variance is 0.9 / 4 less the square of the lead.
            EloScale::Normalized => {
                elo / NELO_SCALE * 0.225f64.sqrt() / (elo / NELO_SCALE).hypot(1.0)
            }
        };
        [0.45 - lead, 0.1, 0.45 + lead]
    }

    /// How often the test accepts the wrong hypothesis when H0 is true, and when H1 is.
    fn error_rates(sprt: Sprt, runs: u32) -> [f64; 2] {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        [(sprt.elo0, Hypothesis::H1), (sprt.elo1, Hypothesis::H0)].map(|(elo, wrong)| {
            let [loss, draw, _] = chances(sprt.model, elo);
            let mut points = || {
                let luck: f64 = random.random();
                usize::from(luck > loss) + usize::from(luck > loss + draw)
            };
            let mut run = || {
                let mut pairs = [0; 5];
                loop {
                    pairs[points() + points()] += 1;
                    if let Some(verdict) = sprt.verdict(sprt.llr(&pairs)) {
                        return verdict;
                    }
                }
            };
            (0..runs).filter(|_| run() == wrong).count() as f64 / f64::from(runs)
        })
    }

    #[test]
    fn simulated_matches_end_wrongly_about_as_often_as_stated() {
        for model in [EloScale::Normalized, EloScale::Logistic] {
            let sprt = Sprt { elo1: 60.0, alpha: 0.05, beta: 0.2, model, ..Sprt::default() };
            let [alpha, beta] = error_rates(sprt, 300);
            assert!(
                (0.01..0.08).contains(&alpha) && (0.11..0.25).contains(&beta),
                "{alpha} {beta}"
            );
        }
    }

    #[test]
    #[ignore = "takes a minute; it gives the figures in docs/statistics.md"]
    fn error_rates_over_many_matches() {
        for model in [EloScale::Normalized, EloScale::Logistic] {
            let rates = error_rates(Sprt { elo1: 30.0, model, ..Sprt::default() }, 3000);
            eprintln!("{model:?}: {rates:?}");
            assert!(rates.iter().all(|rate| (0.035..0.062).contains(rate)));
        }
    }

    #[test]
    fn without_draws_the_ratio_is_that_of_two_coins() {
        let sprt = Sprt { elo1: 30.0, model: EloScale::Logistic, ..Sprt::default() };
        let win = expected_score(30.0);
        let coins = 560.0 * (2.0 * win).ln() + 440.0 * (2.0 * (1.0 - win)).ln();
        assert!((sprt.llr(&[440, 0, 560]) - coins).abs() < 1e-3);
    }

    #[test]
    fn the_ratio_is_finite_and_changes_sign_with_the_point_of_view() {
        for (model, elo1) in [EloScale::Normalized, EloScale::Logistic]
            .into_iter()
            .flat_map(|model| [0.5, 10.0, 200.0, 500.0].map(|elo1| (model, elo1)))
        {
            let ours = Sprt { elo1, model, ..Sprt::default() };
            let theirs = Sprt { elo0: -elo1, elo1: 0.0, ..ours };
            for code in 0..3usize.pow(5) {
                let mut counts: [u64; 5] =
                    std::array::from_fn(|kind| [0, 1, 5000][code / 3usize.pow(kind as u32) % 3]);
                let llr = ours.llr(&counts);
                counts.reverse();
                let sum = llr + theirs.llr(&counts);
                assert!(sum.abs() < 1e-3 * (1.0 + llr.abs()), "{ours} {counts:?}: {llr} {sum}");
            }
        }
    }
}
