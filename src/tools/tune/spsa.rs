//! Simultaneous perturbation stochastic approximation, with fishtest's parameters and schedule.

use std::ops::Not;

use rand::Rng;
use serde::{Deserialize, Serialize};

/// Spall's exponents for the step and the perturbation, and the share of the run that damps the
/// first steps.
pub(super) const ALPHA: f64 = 0.602;
pub(super) const GAMMA: f64 = 0.101;
pub(super) const DAMPED: f64 = 0.1;
/// With less, both copies would mostly get the same whole number.
pub(super) const MIN_C_END: f64 = 0.5;
/// A float has no more digits than this.
const MAX_DECIMALS: f64 = 15.0;

/// An option to tune.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) start: f64,
    pub(super) min: f64,
    pub(super) max: f64,
    /// How far the last pair's two values lie to either side.
    pub(super) c_end: f64,
    /// The last pair's step for each game won, as a share of `c_end`.
    pub(super) r_end: f64,
    /// The engine takes fractions for it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) is_float: bool,
}

/// What one pair of games tries of one parameter.
pub(super) struct Probe {
    /// For the first engine, and for the second.
    pub(super) values: [f64; 2],
    /// How far the parameter moves for each game that the first is ahead by.
    pub(super) step: f64,
}

impl Parameter {
    /// The nearest value that the engine takes. A float is rounded to enough decimals to show a
    /// thousandth of `c_end`.
    pub(super) fn nearest(&self, value: f64) -> f64 {
        let mut decimals = 0.0;
        if self.is_float {
            decimals = (3.0 - self.c_end.log10()).ceil().clamp(0.0, MAX_DECIMALS);
        }
        let scale = 10f64.powf(decimals);
        // Adding zero turns -0 into 0.
        self.clamp((value * scale).round() / scale) + 0.0
    }

    /// The value as the engine is sent it.
    pub(super) fn text(&self, value: f64) -> String {
        self.nearest(value).to_string()
    }

    /// `NAME=VALUE`.
    pub(crate) fn assignment(&self, value: f64) -> String {
        format!("{}={}", self.name, self.text(value))
    }

    /// Draws the two values to try, one on each side of `value`, in pair number `pair` of `pairs`.
    /// Pairs count from 1.
    pub(super) fn probe(&self, value: f64, pair: u64, pairs: u64, rng: &mut impl Rng) -> Probe {
        let pair = pair as f64;
        let pairs = pairs as f64;
        // Spall's c and a. Both shrink through the run, and end at `c_end` and `r_end * c_end²`.
        let mut perturbation = self.c_end * (pairs / pair).powf(GAMMA);
        let damping = DAMPED * pairs;
        let last_gain = self.r_end * self.c_end.powi(2);
        let gain = last_gain * ((damping + pairs) / (damping + pair)).powf(ALPHA);
        if !self.is_float {
            // OpenBench raises it too.
            perturbation = perturbation.max(MIN_C_END);
        }
        let first_goes_up: bool = rng.random();
        if !first_goes_up {
            perturbation = -perturbation;
        }
        let mut values = [self.clamp(value + perturbation), self.clamp(value - perturbation)];
        // Rounding at random lets a change of less than one still be felt.
        let dither: f64 = rng.random();
        if !self.is_float {
            values = values.map(|value| (value + dither).floor());
        }
        Probe { values, step: gain / perturbation }
    }

    pub(super) fn clamp(&self, value: f64) -> f64 {
        value.clamp(self.min, self.max)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    fn from_0_to_100(start: f64, c_end: f64, r_end: f64) -> Parameter {
        Parameter { name: "x".into(), start, min: 0.0, max: 100.0, c_end, r_end, is_float: false }
    }

    #[test]
    fn two_whole_numbers_differ_however_small_the_perturbation() {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
        for c_end in [0.4, 0.0, -1.0] {
            let probe = from_0_to_100(50.0, c_end, 0.002).probe(50.0, 900, 900, &mut rng);
            assert_eq!((probe.values[0] - probe.values[1]).abs(), 1.0);
            assert!(probe.step.is_finite());
        }
    }

    #[test]
    fn the_last_pair_has_the_stated_perturbation_and_step() {
        let parameter = from_0_to_100(50.0, 10.0, 0.02);
        let Probe { values, step } =
            parameter.probe(50.0, 900, 900, &mut rand_pcg::Pcg64::seed_from_u64(1));
        assert_eq!((values[0] + values[1], (values[0] - values[1]).abs()), (100.0, 20.0));
        assert!((step * (values[0] - 50.0) - 0.02 * 100.0).abs() < 1e-9);
    }

    #[test]
    fn noisy_games_lead_it_to_the_best_value() {
        let parameter = from_0_to_100(20.0, 10.0, 0.01);
        let mut value = parameter.start;
        let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
        for k in 1..=20_000 {
            let Probe { values, step } = parameter.probe(value, k, 20_000, &mut rng);
            let [first, second] = values.map(|it| -(it - 70.0).powi(2) / 4000.0);
            let mut game =
                || if rng.random_bool((0.5 + first - second).clamp(0.0, 1.0)) { 1.0 } else { -1.0 };
            value = parameter.clamp(value + step * (game() + game()));
        }
        assert!((value - 70.0).abs() < 4.0, "{value}");
    }
}
