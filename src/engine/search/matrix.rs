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
        let mut tableau = Tableau::new(payoffs);
        // Taking the lowest variable each time keeps the method from cycling (Bland's rule). The
        // count of steps is only a guard against rounding.
        for _ in 0..1000 {
            let Some(column) = tableau.entering_column() else { break };
            let Some(row) = tableau.leaving_row(column) else { break };
            tableau.pivot(row, column);
        }
        tableau.equilibrium()
    }

    /// As `of`, but with no weight on a dominated row or column: one for which another is always as
    /// good, and sometimes better.
    pub(crate) fn undominated(payoffs: &[Vec<f64>]) -> Equilibrium {
        let by_column = for_column_player(payoffs);
        let rows = undominated(payoffs);
        let columns = undominated(&by_column);
        let mut smaller_game = Vec::new();
        for &row in &rows {
            smaller_game.push(columns.iter().map(|&column| payoffs[row][column]).collect());
        }
        let kept = Equilibrium::of(&smaller_game);
        Equilibrium {
            rows: spread(kept.rows, &rows, payoffs.len()),
            columns: spread(kept.columns, &columns, by_column.len()),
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

/// The game as a linear program, in which y is the column player's strategy, not yet scaled.
///
/// With all payoffs made positive: maximise the sum of y, with `payoffs * y <= 1` and `y >= 0`.
struct Tableau {
    /// A row for each row of the game, then the objective. Each has a cell for each column of the
    /// game, one for each slack variable, and then the right-hand side.
    cells: Vec<Vec<f64>>,
    /// For each row of the game, the variable that it is solved for.
    basis: Vec<usize>,
    /// The game's rows and columns.
    height: usize,
    width: usize,
}

impl Tableau {
    /// The first tableau, in which each row is solved for its slack variable.
    fn new(payoffs: &[Vec<f64>]) -> Tableau {
        let height = payoffs.len();
        let width = payoffs.first().map_or(0, Vec::len);
        let variables = width + height;
        let lowest = payoffs.iter().flatten().copied().fold(f64::INFINITY, f64::min);
        let mut cells = vec![vec![0.0; variables + 1]; height + 1];
        for row in 0..height {
            for column in 0..width {
                // Adding one amount to all payoffs changes no strategy, and makes each at least 1.
                cells[row][column] = payoffs[row][column] - lowest + 1.0;
            }
            cells[row][width + row] = 1.0;
            cells[row][variables] = 1.0;
        }
        cells[height][..width].fill(-1.0);
        Tableau { cells, basis: (width..variables).collect(), height, width }
    }

    /// The objective's cell for each variable.
    fn objective(&self) -> &[f64] {
        &self.cells[self.height][..self.width + self.height]
    }

    fn right_side(&self, row: usize) -> f64 {
        self.cells[row][self.width + self.height]
    }

    /// The lowest variable that would improve the objective. `None` at the optimum.
    fn entering_column(&self) -> Option<usize> {
        self.objective().iter().position(|&cell| cell < -EPSILON)
    }

    /// The row that limits that variable most. Of equals, it is the one with the lowest variable.
    fn leaving_row(&self, column: usize) -> Option<usize> {
        let limit = |row: usize| self.right_side(row) / self.cells[row][column];
        let limiting = (0..self.height).filter(|&row| self.cells[row][column] > EPSILON);
        let tightest = limiting.clone().map(limit).fold(f64::INFINITY, f64::min);
        let tied = limiting.filter(|&row| limit(row) <= tightest + EPSILON);
        tied.min_by_key(|&row| self.basis[row])
    }

    /// Solves `row` for the variable of `column`, and takes that variable out of the other rows.
    fn pivot(&mut self, row: usize, column: usize) {
        let divisor = self.cells[row][column];
        let solved: Vec<f64> = self.cells[row].iter().map(|cell| cell / divisor).collect();
        for other in &mut self.cells {
            let factor = other[column];
            for (cell, solved_cell) in other.iter_mut().zip(&solved) {
                *cell -= factor * solved_cell;
            }
        }
        self.cells[row] = solved;
        self.basis[row] = column;
    }

    /// Reads both strategies off a finished tableau. The columns' weights are its solution. The
    /// rows' are that of the dual program, which the objective holds under the slack variables.
    fn equilibrium(&self) -> Equilibrium {
        let mut columns = vec![0.0; self.width];
        for (row, &variable) in self.basis.iter().enumerate() {
            if variable < self.width {
                columns[variable] = self.right_side(row);
            }
        }
        let rows = self.objective()[self.width..].to_vec();
        Equilibrium { rows: normalised(rows), columns: normalised(columns) }
    }
}

/// The same game with the other player in the rows, and so with the payoffs negated.
fn for_column_player(payoffs: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let width = payoffs.first().map_or(0, Vec::len);
    let negated_column = |column: usize| payoffs.iter().map(|row| -row[column]).collect();
    (0..width).map(negated_column).collect()
}

/// The places of the rows that no other dominates.
fn undominated(rows: &[Vec<f64>]) -> Vec<usize> {
    let is_dominated = |row: &[f64]| rows.iter().any(|other| dominates(other, row));
    (0..rows.len()).filter(|&place| !is_dominated(&rows[place])).collect()
}

/// Whether `a` is better than `b` somewhere, and nowhere worse.
fn dominates(a: &[f64], b: &[f64]) -> bool {
    a != b && a.iter().zip(b).all(|(a, b)| a >= b)
}

/// A list of `count` chances, with these at their `places` and 0 elsewhere.
fn spread(chances: Vec<f64>, places: &[usize], count: usize) -> Vec<f64> {
    let mut all = vec![0.0; count];
    for (&place, chance) in places.iter().zip(chances) {
        all[place] = chance;
    }
    all
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The weights as chances that add up to 1. One that is only rounding error becomes 0.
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
