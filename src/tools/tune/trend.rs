//! Tells the values that the games were still pushing one way from those that only wander.

use statrs::distribution::{ContinuousCDF, Normal};

use super::spsa::Parameter;
use super::state::TuningState;

/// The chance that one test finds a trend among values that all wander at random.
const FALSE_ALARMS: f64 = 0.05;
/// The steps shrink, so a value under a steady push goes about 38% of its way in the second half.
/// One that goes less than this share has slowed down.
const LATE_SHARE: f64 = 0.25;

/// A value that had not settled when the run ended.
pub(crate) struct Trend<'a> {
    pub(crate) parameter: &'a Parameter,
    pub(crate) value: f64,
    pub(crate) is_rising: bool,
}

impl TuningState {
    /// The values that were still moving one way, and had room to go on.
    pub(crate) fn trends(&self) -> Vec<Trend<'_>> {
        // The chance of a false alarm is shared among the parameters, and their two directions.
        let tail = FALSE_ALARMS / 2.0 / self.parameters.len() as f64;
        let threshold = -Normal::standard().inverse_cdf(tail);
        let mut trends = Vec::new();
        for (place, (parameter, &value)) in self.parameters.iter().zip(&self.values).enumerate() {
            let path = Vec::from_iter(self.history.iter().map(|(_, values)| values[place]));
            let Some(drift) = late_drift(&path, threshold) else { continue };
            let is_rising = drift > 0.0;
            let bound = if is_rising { parameter.max } else { parameter.min };
            if parameter.nearest(value) != parameter.nearest(bound) {
                trends.push(Trend { parameter, value, is_rising });
            }
        }
        trends
    }

    /// Whether the engine would be sent anything else than at the start.
    pub(crate) fn has_changed_a_value(&self) -> bool {
        let mut pairs = self.parameters.iter().zip(&self.values);
        pairs.any(|(parameter, &value)| {
            parameter.nearest(value) != parameter.nearest(parameter.start)
        })
    }
}

/// How far the second half of the path went, or `None` if chance could explain that.
///
/// It counts if that half alone went more than `threshold` standard deviations, or if the whole
/// path did and has not slowed down.
fn late_drift(path: &[f64], threshold: f64) -> Option<f64> {
    let second_half = &path[path.len() / 2..];
    let late = second_half.last()? - second_half.first()?;
    let whole = path.last()? - path.first()?;
    let is_clear_by_itself = late.abs() > threshold * chance_distance(second_half);
    let goes_on = whole.abs() > threshold * chance_distance(path) && late / whole >= LATE_SHARE;
    if is_clear_by_itself || goes_on { Some(late) } else { None }
}

/// The standard deviation of where the path would end if each step went either way at random.
fn chance_distance(path: &[f64]) -> f64 {
    let squares: f64 = path.windows(2).map(|step| (step[1] - step[0]).powi(2)).sum();
    squares.sqrt()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;

    /// How many of 200 paths have a trend, where `chance_up` depends on the step, from 0 to 199.
    fn trends_found(chance_up: fn(usize) -> f64) -> usize {
        let mut rng = Pcg64::seed_from_u64(1);
        let mut found = 0;
        for _ in 0..200 {
            let mut path = vec![0.0];
            for step in 0..200 {
                let change = if rng.random_bool(chance_up(step)) { 1.0 } else { -1.0 };
                path.push(path[step] + change);
            }
            if late_drift(&path, 1.96).is_some() {
                found += 1;
            }
        }
        found
    }

    #[test]
    fn a_steady_push_is_a_trend_and_wandering_or_an_early_rise_is_not() {
        assert!(trends_found(|_| 0.7) > 190);
        assert!(trends_found(|_| 0.5) < 25);
        assert!(trends_found(|step| if step < 80 { 1.0 } else { 0.5 }) < 25);
        assert_eq!(late_drift(&[3.0; 9], 1.96), None);
        assert_eq!(late_drift(&[], 1.96), None);
    }
}
