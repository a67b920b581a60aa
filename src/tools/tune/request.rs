//! A parameter as a user gives it. The engine's options then settle which numbers it is sent.

use std::str::FromStr;

use anyhow::{anyhow, bail, ensure};

use super::spsa::{MIN_C_END, Parameter};
use crate::io::excerpt;

const DEFAULT_R_END: f64 = 0.002;
/// The default `c_end` is the range divided by this.
const STEPS_IN_RANGE: f64 = 20.0;
/// Larger whole numbers would not survive as floats.
const MAX_NUMBER: f64 = 1e15;

/// The numbers that the engine is sent for a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Numbers {
    Whole,
    Decimal,
    /// Decimals, unless the engine lists the option as a `spin`, which takes none.
    DecimalUnlessSpin,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ParameterRequest {
    pub(super) name: String,
    pub(super) numbers: Numbers,
    pub(super) start: f64,
    pub(super) min: f64,
    pub(super) max: f64,
    pub(super) c_end: Option<f64>,
    pub(super) r_end: Option<f64>,
}

impl ParameterRequest {
    /// A request for whole numbers, with the default steps.
    pub(super) fn new(name: &str, start: f64, min: f64, max: f64) -> ParameterRequest {
        let name = name.trim().to_owned();
        let numbers = Numbers::Whole;
        ParameterRequest { name, numbers, start, min, max, c_end: None, r_end: None }
    }

    /// Refuses what no tuner could run.
    pub(super) fn check(&self) -> anyhow::Result<()> {
        let ParameterRequest { start, min, max, c_end, r_end, .. } = *self;
        let name = excerpt(&self.name);
        let has_bad_character = self.name.contains(|c: char| c.is_control() || c == '=');
        ensure!(
            !self.name.is_empty() && !has_bad_character,
            "expected the name of an option, found '{name}'"
        );
        for number in [start, min, max, c_end.unwrap_or_default(), r_end.unwrap_or_default()] {
            ensure!(
                number.abs() < MAX_NUMBER,
                "expected numbers of at most 15 digits for {name}, found {number}"
            );
        }
        ensure!(
            min <= start && start <= max,
            "expected MIN, MAX and a START between them, found that {name} starts at {start}, \
             with MIN {min} and MAX {max}"
        );
        if let Some(c_end) = c_end
            && self.numbers != Numbers::Whole
        {
            ensure!(c_end > 0.0, "expected a C_END above 0 for {name}, found {c_end}");
        }
        if let Some(r_end) = r_end {
            ensure!(r_end >= 0.0, "expected an R_END of 0 or more for {name}, found {r_end}");
        }
        Ok(())
    }

    /// The parameter to tune. `is_spin` says whether the engine lists the option as a `spin`.
    pub(super) fn settle(&self, is_spin: bool) -> anyhow::Result<Parameter> {
        match (self.numbers, is_spin) {
            (Numbers::Whole, _) | (Numbers::DecimalUnlessSpin, true) => Ok(self.as_whole()),
            (Numbers::Decimal | Numbers::DecimalUnlessSpin, false) => Ok(self.as_decimal()),
            (Numbers::Decimal, true) => bail!(
                "{} is a float in the list, but the engine takes only whole numbers for it; make \
                 it an int",
                excerpt(&self.name)
            ),
        }
    }

    /// The parameter for an engine that takes fractions, with defaults for the steps not given.
    fn as_decimal(&self) -> Parameter {
        let range = self.max - self.min;
        let default_c_end = if range > 0.0 { range / STEPS_IN_RANGE } else { MIN_C_END };
        Parameter {
            name: self.name.clone(),
            start: self.start,
            min: self.min,
            max: self.max,
            c_end: self.c_end.unwrap_or(default_c_end),
            r_end: self.r_end.unwrap_or(DEFAULT_R_END),
            is_float: true,
        }
    }

    /// The parameter for an engine that takes whole numbers. The bounds move inwards to whole
    /// numbers, and if none lies between them, it is fixed at its rounded start.
    fn as_whole(&self) -> Parameter {
        let mut min = self.min.ceil();
        let mut max = self.max.floor();
        if min > max {
            min = self.start.round();
            max = min;
        }
        let default_c_end = ((max - min) / STEPS_IN_RANGE).max(MIN_C_END);
        Parameter {
            name: self.name.clone(),
            start: self.start.clamp(min, max),
            min,
            max,
            c_end: self.c_end.unwrap_or(default_c_end),
            r_end: self.r_end.unwrap_or(DEFAULT_R_END),
            is_float: false,
        }
    }
}

/// Reads the value of `--param`.
impl FromStr for ParameterRequest {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<ParameterRequest> {
        let wrong_form =
            || anyhow!("expected NAME=START,MIN,MAX[,C_END[,R_END]], found '{}'", excerpt(text));
        let (name, list) = text.split_once(['=', ',']).ok_or_else(wrong_form)?;
        let mut figures = Vec::new();
        for word in list.split(',') {
            figures.push(word.trim().parse::<f64>().map_err(|_| wrong_form())?);
        }
        if !(3..=5).contains(&figures.len()) {
            return Err(wrong_form());
        }
        let mut request = ParameterRequest::new(name, figures[0], figures[1], figures[2]);
        request.c_end = figures.get(3).copied();
        request.r_end = figures.get(4).copied();
        let has_point = list.split(',').take(3).any(|word| word.contains('.'));
        let has_fraction = figures[..3].iter().any(|figure| figure.fract() != 0.0);
        if has_point || has_fraction {
            request.numbers = Numbers::DecimalUnlessSpin;
        }
        request.check()?;
        ensure!(
            request.numbers != Numbers::Whole
                || request.c_end.is_none_or(|c_end| c_end >= MIN_C_END),
            "expected a C_END of 0.5 or more, since a smaller step seldom changes a whole number; \
             to tune decimals, write START with a point, as in 1.0"
        );
        Ok(request)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settle(text: &str, is_spin: bool) -> Parameter {
        text.parse::<ParameterRequest>().unwrap().settle(is_spin).unwrap()
    }

    #[test]
    fn a_decimal_in_the_range_asks_for_decimals_unless_the_option_is_a_spin() {
        for text in ["x=0.5,0,2", "x=1.0,0,2", "x=1,25e-2,2", "x=1,0,2.5,0.1"] {
            assert!(settle(text, false).is_float, "{text}");
            assert!(!settle(text, true).is_float, "{text}");
        }
        assert!(!settle("x=1,0,2,0.5,0.01", false).is_float);
        assert_eq!(settle("x=0.5,0,1", false).c_end, 0.05);
    }

    #[test]
    fn whole_numbers_stay_within_bounds_that_have_fractions() {
        let narrowed = settle("x=0.6,0.5,3.5", true);
        assert_eq!([narrowed.start, narrowed.min, narrowed.max], [1.0, 1.0, 3.0]);
        let fixed = settle("x=0.6,0.2,0.8", true);
        assert_eq!([fixed.start, fixed.min, fixed.max], [1.0; 3]);
    }
}
