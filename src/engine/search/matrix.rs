//! Solves a small zero-sum matrix game by the simplex method.

/// Anything smaller is rounding error.
const EPSILON: f64 = 1e-9;

/// Mixed strategies from which neither player gains by straying.
#[derive(Clone, Debug)]
pub(crate) struct Equilibrium {
    /// The chance of each row, for the player who wants the payoff high.
    pub(crate) rows: Vec<f64>,
    /// The chance of each column, for the player who wants it low.
    pub(crate) columns: Vec<f64>,
}

impl Equilibrium {
    /// Solves the game with these rows of payoffs, of which there is at least one.
    pub(crate) fn of(payoffs: &[Vec<f64>]) -> Equilibrium {
        let height = payoffs.len();
        let width = payoffs.first().map_or(0, Vec::len);
        let lowest = payoffs.iter().flatten().copied().fold(f64::INFINITY, f64::min);

        // With all payoffs positive: maximise the sum of y, with `payoffs * y <= 1` and `y >= 0`.
        let last = width + height;
        let mut tableau = vec![vec![0.0; last + 1]; height + 1];
        for (index, (row, payoffs)) in tableau.iter_mut().zip(payoffs).enumerate() {
            for (cell, payoff) in row.iter_mut().zip(payoffs) {
                *cell = payoff - lowest + 1.0;
            }
            row[width + index] = 1.0;
            row[last] = 1.0;
        }
        tableau[height][..width].fill(-1.0);
        let mut basis: Vec<usize> = (width..last).collect();

        // Taking the lowest variable each time keeps the method from cycling. The count of steps
        // is only a guard against rounding.
        for _ in 0..1000 {
            let Some(column) = (0..last).find(|&c| tableau[height][c] < -EPSILON) else { break };
            let ratio = |row: usize| tableau[row][last] / tableau[row][column];
            let open = (0..height).filter(|&row| tableau[row][column] > EPSILON);
            let tightest = open.clone().map(ratio).fold(f64::INFINITY, f64::min);
            let tied = open.filter(|&row| ratio(row) <= tightest + EPSILON);
            let Some(row) = tied.min_by_key(|&row| basis[row]) else { break };
            pivot(&mut tableau, row, column);
            basis[row] = column;
        }

        let weight = |column| basis.iter().position(|&b| b == column).map(|row| tableau[row][last]);
        Equilibrium {
            rows: normalised(tableau[height][width..last].to_vec()),
            columns: normalised((0..width).map(|column| weight(column).unwrap_or(0.0)).collect()),
        }
    }

    /// As `of`, with no weight on a row or column that another beats somewhere, and nowhere loses to.
    pub(crate) fn undominated(payoffs: &[Vec<f64>]) -> Equilibrium {
        let width = payoffs.first().map_or(0, Vec::len);
        let losses: Vec<Vec<f64>> =
            (0..width).map(|column| payoffs.iter().map(|row| -row[column]).collect()).collect();
        let rows = undominated(payoffs);
        let columns = undominated(&losses);
        let row = |&row: &usize| columns.iter().map(|&column| payoffs[row][column]).collect();
        let kept = Equilibrium::of(&rows.iter().map(row).collect::<Vec<_>>());
        let spread = |count: usize, places: &[usize], chances: Vec<f64>| {
            let mut all = vec![0.0; count];
            for (&place, chance) in places.iter().zip(chances) {
                all[place] = chance;
            }
            all
        };
        Equilibrium {
            rows: spread(payoffs.len(), &rows, kept.rows),
            columns: spread(width, &columns, kept.columns),
        }
    }

    /// What each row yields against the column player's strategy.
    fn row_values(&self, payoffs: &[Vec<f64>]) -> Vec<f64> {
        payoffs.iter().map(|row| dot(row, &self.columns)).collect()
    }

    /// The expected payoff when both players follow their strategies.
    pub(crate) fn value(&self, payoffs: &[Vec<f64>]) -> f64 {
        dot(&self.row_values(payoffs), &self.rows)
    }
}

fn undominated(rows: &[Vec<f64>]) -> Vec<usize> {
    let beats = |a: &Vec<f64>, b: &Vec<f64>| a != b && a.iter().zip(b).all(|(a, b)| a >= b);
    (0..rows.len()).filter(|&row| !rows.iter().any(|other| beats(other, &rows[row]))).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn pivot(tableau: &mut [Vec<f64>], row: usize, column: usize) {
    let unit: Vec<f64> = tableau[row].iter().map(|cell| cell / tableau[row][column]).collect();
    for other in tableau.iter_mut() {
        let factor = other[column];
        for (cell, unit) in other.iter_mut().zip(&unit) {
            *cell -= factor * unit;
        }
    }
    tableau[row] = unit;
}

fn normalised(mut weights: Vec<f64>) -> Vec<f64> {
    for weight in weights.iter_mut().filter(|weight| **weight < EPSILON) {
        *weight = 0.0;
    }
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn rock_paper_scissors_is_played_evenly() {
        let game = [vec![0.0, -1.0, 1.0], vec![1.0, 0.0, -1.0], vec![-1.0, 1.0, 0.0]];
        let Equilibrium { rows, columns } = Equilibrium::of(&game);
        assert!(rows.iter().chain(&columns).all(|chance| (chance - 1.0 / 3.0).abs() < 1e-9));
    }

    #[test]
    fn no_pure_strategy_beats_the_equilibrium_of_a_random_game() {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
        for round in 0..2000 {
            let height = rng.random_range(1..=9);
            let width = rng.random_range(1..=9);
            // Narrow payoffs give the many ties that make a simplex method cycle.
            let span = if round % 2 == 0 { 1 } else { 54 };
            let mut row =
                |_| (0..width).map(|_| f64::from(rng.random_range(-span..=span))).collect();
            let game: Vec<Vec<f64>> = (0..height).map(&mut row).collect();
            let solution = if round % 4 < 2 {
                Equilibrium::of(&game)
            } else {
                Equilibrium::undominated(&game)
            };
            let value = solution.value(&game);
            assert!(solution.row_values(&game).iter().all(|row| *row <= value + 1e-6), "{game:?}");
            for column in 0..width {
                let payoffs: Vec<f64> = game.iter().map(|row| row[column]).collect();
                assert!(dot(&payoffs, &solution.rows) >= value - 1e-6, "{game:?}");
            }
        }
    }
}
