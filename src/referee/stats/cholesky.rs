//! The Cholesky factor of a sparse matrix, and the entries of the inverse on that factor's pattern.
//!
//! Few of a large field ever meet, and a version meets only those of its own time. So the work here
//! grows in step with a ladder's history, where that of a dense matrix grows as its cube. The
//! libraries of sparse matrices have the factor, but not the inverse that the margins need.

use std::collections::BTreeSet;

/// Where a symmetric matrix and its factor may have entries, in an order that keeps those few.
///
/// Callers number the rows as they like. Inside, rows and columns go by that order.
pub(super) struct Sparsity {
    /// Each of the caller's rows' place in the order.
    places: Vec<usize>,
    /// For each column, its rows below the diagonal, in rising order.
    columns: Vec<Vec<usize>>,
}

/// The diagonal and the lower half of a matrix that has a `Sparsity`.
pub(super) struct Matrix<'a> {
    pattern: &'a Sparsity,
    diagonal: Vec<f64>,
    columns: Vec<Vec<f64>>,
}

/// The lower triangular L for which L Lᵀ is a given matrix.
pub(super) struct Factor<'a> {
    lower: Matrix<'a>,
}

impl Sparsity {
    /// The pattern of a matrix with entries on its diagonal and at these `links`, each a row and a
    /// column. The rows are put in minimum-degree order, which keeps the factor sparse.
    pub(super) fn new(size: usize, links: impl Iterator<Item = [usize; 2]>) -> Sparsity {
        let mut neighbours = vec![Vec::new(); size];
        for [first, second] in links {
            neighbours[first].push(second);
            neighbours[second].push(first);
        }
        let order = eliminate(&mut neighbours);
        let mut places = vec![0; size];
        for (place, &row) in order.iter().enumerate() {
            places[row] = place;
        }
        let mut columns = Vec::new();
        for (place, &row) in order.iter().enumerate() {
            let mut below = Vec::from_iter(neighbours[row].iter().map(|&other| places[other]));
            below.retain(|&other| other > place);
            below.sort_unstable();
            columns.push(below);
        }
        Sparsity { places, columns }
    }

    /// A matrix of this pattern whose entries are all 0.
    pub(super) fn zeros(&self) -> Matrix<'_> {
        let columns = self.columns.iter().map(|rows| vec![0.0; rows.len()]).collect();
        Matrix { pattern: self, diagonal: vec![0.0; self.places.len()], columns }
    }

    /// The column of an entry off the diagonal, and its place in that column.
    fn find(&self, link: [usize; 2]) -> (usize, usize) {
        let [first, second] = link.map(|row| self.places[row]);
        let column = first.min(second);
        let row = first.max(second);
        (column, self.columns[column].partition_point(|&other| other < row))
    }
}

/// Orders the rows by minimum degree: takes out the row with the fewest neighbours, again and
/// again, and links those neighbours to each other. Returns the order, and leaves each row the
/// neighbours that it had when it was taken.
fn eliminate(neighbours: &mut [Vec<usize>]) -> Vec<usize> {
    let size = neighbours.len();
    let mut left = BTreeSet::from_iter((0..size).map(|row| (neighbours[row].len(), row)));
    let mut order = Vec::new();
    let mut is_linked = vec![false; size];
    while let Some((degree, row)) = left.pop_first() {
        order.push(row);
        if degree == left.len() {
            // All that are left are linked to each other, so any order is as good.
            order.extend(left.iter().map(|&(_, other)| other));
            break;
        }
        let own = std::mem::take(&mut neighbours[row]);
        for &other in &own {
            let theirs = &mut neighbours[other];
            left.remove(&(theirs.len(), other));
            theirs.retain(|&known| known != row);
            add_neighbours(other, theirs, &own, &mut is_linked);
            left.insert((theirs.len(), other));
        }
        neighbours[row] = own;
    }
    order
}

/// Gives a `row` those of the `new` neighbours that it lacks.
/// `is_linked` is room to work in, and is all false before and after.
fn add_neighbours(row: usize, neighbours: &mut Vec<usize>, new: &[usize], is_linked: &mut [bool]) {
    for &known in neighbours.iter() {
        is_linked[known] = true;
    }
    neighbours.extend(new.iter().filter(|&&other| other != row && !is_linked[other]));
    for &known in neighbours.iter() {
        is_linked[known] = false;
    }
}

impl<'a> Matrix<'a> {
    pub(super) fn diagonal(&self, row: usize) -> f64 {
        self.diagonal[self.pattern.places[row]]
    }

    pub(super) fn add_to_diagonal(&mut self, row: usize, value: f64) {
        self.diagonal[self.pattern.places[row]] += value;
    }

    /// The entry at one of the pattern's links.
    pub(super) fn at(&self, link: [usize; 2]) -> f64 {
        let (column, place) = self.pattern.find(link);
        self.columns[column][place]
    }

    pub(super) fn add_at(&mut self, link: [usize; 2], value: f64) {
        let (column, place) = self.pattern.find(link);
        self.columns[column][place] += value;
    }

    /// The Cholesky factor, column by column from the left. `None` unless the matrix is positive
    /// definite.
    pub(super) fn factor(mut self) -> Option<Factor<'a>> {
        let pattern = &self.pattern.columns;
        let size = pattern.len();
        // For each row: the finished columns whose next entry is in that row, and its place there.
        let mut due: Vec<Vec<(usize, usize)>> = vec![Vec::new(); size];
        let mut work = vec![0.0; size];
        for column in 0..size {
            work[column] = self.diagonal[column];
            for (&row, &value) in pattern[column].iter().zip(&self.columns[column]) {
                work[row] = value;
            }
            // Takes off what each finished column with an entry in this row accounts for.
            for (earlier, place) in std::mem::take(&mut due[column]) {
                let rows = &pattern[earlier][place..];
                let values = &self.columns[earlier][place..];
                add_scaled(&mut work, rows, values, -values[0]);
                if let Some(&next) = rows.get(1) {
                    due[next].push((earlier, place + 1));
                }
            }
            let pivot = work[column].sqrt();
            if !pivot.is_normal() {
                return None;
            }
            self.diagonal[column] = pivot;
            for (&row, value) in pattern[column].iter().zip(&mut self.columns[column]) {
                *value = work[row] / pivot;
            }
            if let Some(&first) = pattern[column].first() {
                due[first].push((column, 0));
            }
        }
        Some(Factor { lower: self })
    }
}

impl<'a> Factor<'a> {
    /// Solves A x = `wanted` for x, where A is the matrix that was factored.
    pub(super) fn solve(&self, wanted: &[f64]) -> Vec<f64> {
        let Matrix { pattern, diagonal, columns } = &self.lower;
        let mut work = vec![0.0; wanted.len()];
        for (&place, &value) in pattern.places.iter().zip(wanted) {
            work[place] = value;
        }
        // Forward substitution with L, and then back substitution with Lᵀ.
        for (column, rows) in pattern.columns.iter().enumerate() {
            work[column] /= diagonal[column];
            let scale = -work[column];
            add_scaled(&mut work, rows, &columns[column], scale);
        }
        for (column, rows) in pattern.columns.iter().enumerate().rev() {
            work[column] -= dot(&work, rows, &columns[column]);
            work[column] /= diagonal[column];
        }
        pattern.places.iter().map(|&place| work[place]).collect()
    }

    /// The entries of the matrix's inverse that lie on the pattern, by Takahashi's recurrence.
    pub(super) fn inverse(&self) -> Matrix<'a> {
        let Matrix { pattern, diagonal, columns } = &self.lower;
        let mut inverse = pattern.zeros();
        // One column of the factor, spread out, and its product with the inverse so far.
        let mut spread = vec![0.0; diagonal.len()];
        let mut product = vec![0.0; diagonal.len()];
        for (column, rows) in pattern.columns.iter().enumerate().rev() {
            for (&row, &value) in rows.iter().zip(&columns[column]) {
                spread[row] = value;
                product[row] = 0.0;
            }
            for &row in rows {
                let below = &pattern.columns[row];
                let values = &inverse.columns[row];
                product[row] += inverse.diagonal[row] * spread[row] + dot(&spread, below, values);
                add_scaled(&mut product, below, values, spread[row]);
            }
            let pivot = diagonal[column];
            for (&row, value) in rows.iter().zip(&mut inverse.columns[column]) {
                *value = -product[row] / pivot;
            }
            let shared = dot(&spread, rows, &inverse.columns[column]);
            inverse.diagonal[column] = (1.0 / pivot - shared) / pivot;
            for &row in rows {
                spread[row] = 0.0;
            }
        }
        inverse
    }
}

/// These rows as a range, if none is skipped. Most of the work is on such columns.
fn as_range(rows: &[usize]) -> Option<std::ops::Range<usize>> {
    let range = *rows.first()?..*rows.last()? + 1;
    if range.len() == rows.len() { Some(range) } else { None }
}

/// Adds a multiple of a sparse column to a dense one.
fn add_scaled(dense: &mut [f64], rows: &[usize], values: &[f64], scale: f64) {
    if let Some(range) = as_range(rows) {
        for (sum, value) in dense[range].iter_mut().zip(values) {
            *sum += scale * value;
        }
    } else {
        for (&row, value) in rows.iter().zip(values) {
            dense[row] += scale * value;
        }
    }
}

/// The product of a dense column and a sparse one.
fn dot(dense: &[f64], rows: &[usize], values: &[f64]) -> f64 {
    // Several sums, since one would wait for each addition before the next.
    const SUMS: usize = 4;
    let (row_chunks, last_rows) = rows.as_chunks::<SUMS>();
    let (value_chunks, last_values) = values.as_chunks::<SUMS>();
    let mut sums = [0.0; SUMS];
    for (rows, values) in row_chunks.iter().zip(value_chunks) {
        for lane in 0..SUMS {
            sums[lane] += dense[rows[lane]] * values[lane];
        }
    }
    let rest = last_rows.iter().zip(last_values).map(|(&row, value)| dense[row] * value);
    rest.chain(sums).sum()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn solutions_solve_the_matrix_and_the_inverse_agrees_with_them() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        for (size, density) in [(1, 0.5), (12, 1.0), (40, 0.05), (60, 0.15)] {
            let all = (0..size).flat_map(|first| (0..first).map(move |second| [first, second]));
            let links = Vec::from_iter(all.filter(|_| random.random_bool(density)));
            let pattern = Sparsity::new(size, links.iter().copied());
            let mut matrix = pattern.zeros();
            let mut dense = vec![vec![0.0; size]; size];
            for &[first, second] in &links {
                let value = -random.random::<f64>();
                matrix.add_at([first, second], value);
                dense[first][second] = value;
                dense[second][first] = value;
            }
            for (row, values) in dense.iter_mut().enumerate() {
                values[row] = 0.1 - values.iter().sum::<f64>();
                matrix.add_to_diagonal(row, values[row]);
            }
            let factor = matrix.factor().unwrap();
            let inverse = factor.inverse();
            for row in 0..size {
                let unit = Vec::from_iter((0..size).map(|other| f64::from(other == row)));
                let solved = factor.solve(&unit);
                for (values, wanted) in dense.iter().zip(&unit) {
                    let found: f64 = values.iter().zip(&solved).map(|(a, b)| a * b).sum();
                    assert!((found - wanted).abs() < 1e-9);
                }
                assert!((inverse.diagonal(row) - solved[row]).abs() < 1e-9);
                for &link in links.iter().filter(|link| link[0] == row) {
                    assert!((inverse.at(link) - solved[link[1]]).abs() < 1e-9);
                }
            }
        }
    }
}
