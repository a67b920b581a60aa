//! Solves linear equations whose matrix is symmetric and positive definite.

/// The rows of L, where the matrix is L times its transpose.
pub(super) struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    /// `rows` is the lower triangle, with the diagonal.
    pub(super) fn new(mut rows: Vec<Vec<f64>>) -> Cholesky {
        for i in 0..rows.len() {
            let (done, rest) = rows.split_at_mut(i);
            let row = &mut rest[0];
            substitute(done, row);
            // Rounding can take the last digits of a matrix that is nearly singular.
            row[i] = (row[i] - dot(&row[..i], &row[..i])).max(row[i] * f64::EPSILON).sqrt();
        }
        Cholesky(rows)
    }

    pub(super) fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        substitute(&self.0, &mut values);
        for (i, row) in self.0.iter().enumerate().rev() {
            values[i] /= row[i];
            let known = values[i];
            values[..i].iter_mut().zip(row).for_each(|(value, factor)| *value -= factor * known);
        }
        values
    }
}

/// Forward substitution, in place.
fn substitute(rows: &[Vec<f64>], values: &mut [f64]) {
    for (i, row) in rows.iter().enumerate() {
        values[i] = (values[i] - dot(&row[..i], &values[..i])) / row[i];
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
