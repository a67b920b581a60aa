//! Simultaneous perturbation stochastic approximation, with fishtest's parameters and schedule.

use std::ops::Not;
use std::str::FromStr;

use anyhow::{anyhow, bail};
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::io::excerpt;

/// Spall's exponents for the step and the perturbation, and the share of the run that damps the
/// first steps.
pub(super) const ALPHA: f64 = 0.602;
pub(super) const GAMMA: f64 = 0.101;
pub(super) const DAMPED: f64 = 0.1;
const DEFAULT_R_END: f64 = 0.002;
/// With less, both copies would mostly get the same whole number.
pub(super) const MIN_C_END: f64 = 0.5;
/// Larger whole numbers would not survive as floats.
const MAX_NUMBER: f64 = 1e15;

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
    pub(super) fn new(
        name: &str,
        is_float: bool,
        [start, min, max]: [f64; 3],
        c_end: Option<f64>,
        r_end: Option<f64>,
    ) -> anyhow::Result<Parameter> {
        let c_end = c_end.unwrap_or(((max - min) / 20.0).max(MIN_C_END));
        let (name, r_end) = (name.trim().to_owned(), r_end.unwrap_or(DEFAULT_R_END));
        let wanted = if name.is_empty() || name.contains(|c: char| c.is_control() || c == '=') {
            "the name of an option"
        } else if ![start, min, max, c_end, r_end].iter().all(|it| it.abs() < MAX_NUMBER) {
            "numbers of at most 15 digits"
        } else if min >= max || !(min..=max).contains(&start) {
            "MIN below MAX, and START between them"
        } else if !is_float && (min.fract() != 0.0 || max.fract() != 0.0) {
            "whole numbers for MIN and MAX"
        } else if !is_float && c_end < MIN_C_END {
            "a C_END of 0.5 or more, since a smaller step seldom changes a whole number"
        } else if c_end.min(r_end) < 1e-9 {
            "C_END and R_END above 0"
        } else {
            return Ok(Parameter { name, start, min, max, c_end, r_end, is_float });
        };
        bail!("expected {wanted}, found {}={start},{min},{max},{c_end},{r_end}", excerpt(&name))
    }

    /// The nearest value that the engine takes. A float keeps a thousandth of its perturbation.
    pub(super) fn text(&self, value: f64) -> String {
        let digits = if self.is_float { (3.0 - self.c_end.log10()).ceil().max(0.0) } else { 0.0 };
        let scale = 10f64.powf(digits);
        // Adding zero turns -0 into 0.
        (self.clamp((value * scale).round() / scale) + 0.0).to_string()
    }

    /// `NAME=VALUE`.
    pub(crate) fn assignment(&self, value: f64) -> String {
        format!("{}={}", self.name, self.text(value))
    }

    /// The probe around `value` for pair `k` of `pairs`, from 1.
    pub(super) fn probe(&self, value: f64, k: u64, pairs: u64, rng: &mut impl Rng) -> Probe {
        let (k, n) = (k as f64, pairs as f64);
        let c = self.c_end * (n / k).powf(GAMMA) * if rng.random() { 1.0 } else { -1.0 };
        let a = self.r_end * self.c_end.powi(2) * ((DAMPED * n + n) / (DAMPED * n + k)).powf(ALPHA);
        // Rounding at random lets a change of less than one still be felt.
        let dither: f64 = rng.random();
        let round = |value: f64| if self.is_float { value } else { (value + dither).floor() };
        Probe { values: [c, -c].map(|c| round(self.clamp(value + c))), step: a / c }
    }

    pub(super) fn clamp(&self, value: f64) -> f64 {
        value.clamp(self.min, self.max)
    }
}

impl FromStr for Parameter {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Parameter> {
        let form =
            || anyhow!("expected NAME=START,MIN,MAX[,C_END[,R_END]], found '{}'", excerpt(text));
        let (name, list) = text.split_once(['=', ',']).ok_or_else(form)?;
        let numbers = list.split(',').map(|word| word.trim().parse().map_err(|_| form()));
        match numbers.collect::<anyhow::Result<Vec<f64>>>()?[..] {
            [start, min, max, ref rest @ ..] if rest.len() <= 2 => {
                let [c_end, r_end] = [0, 1].map(|place| rest.get(place).copied());
                Parameter::new(name, false, [start, min, max], c_end, r_end)
            }
            _ => Err(form()),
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
        assert_eq!((values[0] + values[1], (values[0] - values[1]).abs()), (100.0, 20.0));
        assert!((step * (values[0] - 50.0) - 0.02 * 100.0).abs() < 1e-9);
    }

    #[test]
    fn noisy_games_lead_it_to_the_best_value() {
        let parameter: Parameter = "x=20,0,100,10,0.01".parse().unwrap();
        let (mut value, mut rng) = (parameter.start, rand_pcg::Pcg64::seed_from_u64(1));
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
