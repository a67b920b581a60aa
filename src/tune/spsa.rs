//! Simultaneous perturbation stochastic approximation, with fishtest's parameters and schedule.

use std::str::FromStr;

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::io::excerpt;

/// Spall's exponents for the step and the perturbation, and the share of the run that damps the
/// first steps.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
const DAMPED: f64 = 0.1;
const DEFAULT_R_END: f64 = 0.002;
/// With less, both copies would mostly get the same whole number.
const MIN_C_END: f64 = 0.5;

/// An option to tune.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) start: f64,
    pub(super) min: f64,
    pub(super) max: f64,
    /// How far the last pair's two values lie to either side.
    c_end: f64,
    /// The last pair's step for each game won, as a share of `c_end`.
    r_end: f64,
}

/// What one pair of games tries of one parameter.
pub(super) struct Probe {
    /// For the first engine, and for the second.
    pub(super) values: [i64; 2],
    /// How far the parameter moves for each game that the first is ahead by.
    pub(super) step: f64,
}

impl Parameter {
    /// The probe around `value` for pair `k` of `pairs`, from 1.
    pub(super) fn probe(&self, value: f64, k: u64, pairs: u64, rng: &mut impl Rng) -> Probe {
        let (k, n) = (k as f64, pairs as f64);
        let c = self.c_end * (n / k).powf(GAMMA) * if rng.random() { 1.0 } else { -1.0 };
        let a = self.r_end * self.c_end.powi(2) * ((DAMPED * n + n) / (DAMPED * n + k)).powf(ALPHA);
        // Rounding at random lets a change of less than one still be felt.
        let dither: f64 = rng.random();
        Probe {
            values: [c, -c].map(|c| (self.clamp(value + c) + dither).floor() as i64),
            step: a / c,
        }
    }

    pub(super) fn clamp(&self, value: f64) -> f64 {
        value.clamp(self.min, self.max)
    }
}

impl FromStr for Parameter {
    type Err = String;

    fn from_str(text: &str) -> Result<Parameter, String> {
        let wrong = |what: &str| format!("expected {what}, found '{}'", excerpt(text));
        let form = || wrong("NAME=START,MIN,MAX[,C_END[,R_END]]");
        let (name, list) = text.split_once(['=', ',']).ok_or_else(form)?;
        let number = |word: &str| word.trim().parse().ok().filter(|it: &f64| it.abs() < 1e15);
        let numbers: Vec<f64> =
            list.split(',').map(number).collect::<Option<_>>().ok_or_else(form)?;
        let (&[start, min, max, ref rest @ ..], name) = (&numbers[..], name.trim()) else {
            return Err(form());
        };
        let c_end = rest.first().copied().unwrap_or(((max - min) / 20.0).max(MIN_C_END));
        let r_end = rest.get(1).copied().unwrap_or(DEFAULT_R_END);
        if rest.len() > 2 || name.is_empty() || name.contains(char::is_control) {
            Err(form())
        } else if min >= max
            || !(min..=max).contains(&start)
            || min.fract() != 0.0
            || max.fract() != 0.0
        {
            Err(wrong("whole numbers for MIN below MAX, and START between them"))
        } else if c_end < MIN_C_END || r_end < 1e-9 {
            Err(wrong("a C_END of 0.5 or more, which parts two whole numbers, and R_END above 0"))
        } else {
            Ok(Parameter { name: name.to_owned(), start, min, max, c_end, r_end })
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn the_last_pair_has_the_stated_perturbation_and_step() {
        let parameter: Parameter = "x=50,0,100,10,0.02".parse().unwrap();
        let Probe { values, step } =
            parameter.probe(50.0, 900, 900, &mut rand_pcg::Pcg64::seed_from_u64(1));
        assert_eq!((values[0] + values[1], (values[0] - values[1]).abs()), (100, 20));
        assert!((step * (values[0] - 50) as f64 - 0.02 * 100.0).abs() < 1e-9);
    }

    #[test]
    fn noisy_games_lead_it_to_the_best_value() {
        let parameter: Parameter = "x=20,0,100,10,0.01".parse().unwrap();
        let (mut value, mut rng) = (parameter.start, rand_pcg::Pcg64::seed_from_u64(1));
        for k in 1..=20_000 {
            let Probe { values, step } = parameter.probe(value, k, 20_000, &mut rng);
            let [first, second] = values.map(|it| -((it - 70) as f64).powi(2) / 4000.0);
            let mut game =
                || if rng.random_bool((0.5 + first - second).clamp(0.0, 1.0)) { 1.0 } else { -1.0 };
            value = parameter.clamp(value + step * (game() + game()));
        }
        assert!((value - 70.0).abs() < 4.0, "{value}");
    }
}
