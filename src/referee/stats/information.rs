//! The Fisher information of a group's ratings, and the covariance that follows from it.

use super::cholesky::{Factor, Matrix, Sparsity};

/// The information, factored. Only its effect on gaps between ratings is defined.
pub(super) struct Information<'a> {
    factor: Factor<'a>,
    is_fixed: &'a [bool],
    /// With anchors, the prior is about a mean that they leave in doubt. That adds this column
    /// times itself to the covariance (by the Sherman-Morrison formula). Otherwise it is all 0.
    doubt_of_mean: Vec<f64>,
}

/// The covariance of each rating with itself, and with each engine that it met.
pub(super) struct Covariance<'a> {
    inverse: Matrix<'a>,
    information: &'a Information<'a>,
}

impl<'a> Information<'a> {
    /// Builds the information matrix and factors it. `None` if the results are too lopsided for
    /// that.
    ///
    /// `weights` has the two engines of each meeting with its information, and `precision` is one
    /// over the prior's variance. With no prior, some rating must be fixed.
    pub(super) fn new(
        pattern: &'a Sparsity,
        weights: impl Iterator<Item = ([usize; 2], f64)>,
        precision: f64,
        is_fixed: &'a [bool],
    ) -> Option<Information<'a>> {
        let mut matrix = pattern.zeros();
        // A fixed rating gets a positive diagonal and no links, so that it moves no other.
        for (engine, &is_fixed) in is_fixed.iter().enumerate() {
            matrix.add_to_diagonal(engine, if is_fixed { 1.0 } else { precision });
        }
        for (engines @ [first, second], weight) in weights {
            matrix.add_to_diagonal(first, weight);
            matrix.add_to_diagonal(second, weight);
            if !is_fixed[first] && !is_fixed[second] {
                matrix.add_at(engines, -weight);
            }
        }
        let factor = matrix.factor()?;

        let doubt_of_mean = doubt_of_mean(&factor, precision, is_fixed);
        Some(Information { factor, is_fixed, doubt_of_mean })
    }

    /// How far each rating moves if each engine has so many more `points`.
    pub(super) fn solve(&self, mut points: Vec<f64>) -> Vec<f64> {
        for (engine, &is_fixed) in self.is_fixed.iter().enumerate() {
            if is_fixed {
                points[engine] = 0.0;
            }
        }
        let along_mean: f64 = points.iter().zip(&self.doubt_of_mean).map(|(a, b)| a * b).sum();
        let mut shifts = self.factor.solve(&points);
        for (shift, doubt) in shifts.iter_mut().zip(&self.doubt_of_mean) {
            *shift += along_mean * doubt;
        }
        shifts
    }

    /// The covariance of one rating with each.
    pub(super) fn column(&self, engine: usize) -> Vec<f64> {
        let mut points = vec![0.0; self.is_fixed.len()];
        points[engine] = 1.0;
        self.solve(points)
    }

    pub(super) fn covariance(&'a self) -> Covariance<'a> {
        Covariance { inverse: self.factor.inverse(), information: self }
    }
}

/// The Sherman-Morrison correction for a prior that is centred on the ratings' own mean: this
/// column times its transpose is to be added to the covariance. It is all 0 unless there are both a
/// prior and fixed ratings.
fn doubt_of_mean(factor: &Factor<'_>, precision: f64, is_fixed: &[bool]) -> Vec<f64> {
    let has_prior_and_anchors = precision > 0.0 && is_fixed.contains(&true);
    if !has_prior_and_anchors {
        return vec![0.0; is_fixed.len()];
    }
    let point_to_each_free =
        Vec::from_iter(is_fixed.iter().map(|&is_fixed| if is_fixed { 0.0 } else { 1.0 }));
    let shifts = factor.solve(&point_to_each_free);
    let total_shift: f64 = shifts.iter().sum();
    let share = precision / is_fixed.len() as f64;
    let scale = (share / (1.0 - share * total_shift)).sqrt();
    shifts.iter().map(|shift| scale * shift).collect()
}

impl Covariance<'_> {
    /// The variance of an engine's rating. That of a fixed rating is 0.
    pub(super) fn variance(&self, engine: usize) -> f64 {
        if self.information.is_fixed[engine] {
            return 0.0;
        }
        self.inverse.diagonal(engine) + self.information.doubt_of_mean[engine].powi(2)
    }

    /// The variance of the gap between two engines that met.
    pub(super) fn variance_of_gap(&self, engines: [usize; 2]) -> f64 {
        let [first, second] = engines;
        let doubt = &self.information.doubt_of_mean;
        let shared = self.inverse.at(engines) + doubt[first] * doubt[second];
        self.variance(first) + self.variance(second) - 2.0 * shared
    }
}
