//! What is known of a race, and the mixed strategies that follow from it.

use super::matrix::Equilibrium;
use super::wdl::{Wdl, WdlModel, certain};
use crate::eval::BEAN;
use crate::rules::Hole;

/// What a bean adds to the chance of winning. It only decides between picks that win as often.
const BEAN_WORTH: f64 = 1e-5;

/// One pair of picks, as the player in the rows sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RaceCell {
    /// His final margin, in hundredths of a bean.
    pub(crate) margin: i32,
    /// The sign of the margin is proved.
    pub(crate) proved: bool,
}

/// A race, with the mover's picks in the rows.
#[derive(Debug)]
pub(crate) struct Strategy {
    pub(crate) rows: Vec<Hole>,
    pub(crate) columns: Vec<Hole>,
    pub(crate) cells: Vec<Vec<RaceCell>>,
    /// Of two players who want to win, and care for the margin only after that.
    pub(crate) mixes: Equilibrium,
    live: i32,
}

impl RaceCell {
    fn chances(self, live: i32) -> Wdl {
        if self.proved {
            certain(self.margin)
        } else {
            WdlModel::BUILT_IN.chances(self.margin, live)
        }
    }
}

impl Strategy {
    pub(super) fn new(
        [rows, columns]: [Vec<Hole>; 2],
        cells: Vec<Vec<RaceCell>>,
        live: i32,
    ) -> Strategy {
        let payoff = |cell: &RaceCell| {
            let [win, _, loss] = cell.chances(live);
            win - loss + BEAN_WORTH * f64::from(cell.margin) / f64::from(BEAN)
        };
        let payoffs: Vec<Vec<f64>> =
            cells.iter().map(|row| row.iter().map(payoff).collect()).collect();
        Strategy { rows, columns, cells, mixes: Equilibrium::undominated(&payoffs), live }
    }

    /// A row's expected margin and chances, against the other player's mix.
    pub(super) fn prospects(&self, row: usize) -> (i32, Wdl) {
        let mean = |of: &dyn Fn(RaceCell) -> f64| -> f64 {
            self.cells[row]
                .iter()
                .zip(&self.mixes.columns)
                .map(|(&cell, chance)| of(cell) * chance)
                .sum()
        };
        let chances = [0, 1, 2].map(|result| mean(&|cell| cell.chances(self.live)[result]));
        (mean(&|cell| cell.margin.into()).round() as i32, chances)
    }

    /// Whether each player has one pick that makes sure of the same margin. If not, the value of a mix
    /// depends on how winning is weighed against the margin.
    pub(super) fn has_sure_value(&self) -> bool {
        let is_saddle = |row: &Vec<RaceCell>, column: usize| {
            row.iter().all(|other| other.margin >= row[column].margin)
                && self.cells.iter().all(|other| other[column].margin <= row[column].margin)
        };
        self.cells.iter().any(|row| (0..row.len()).any(|column| is_saddle(row, column)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solved(margins: [[i32; 2]; 2]) -> Strategy {
        let row = |row: [i32; 2]| {
            row.map(|beans| RaceCell { margin: beans * BEAN, proved: true }).to_vec()
        };
        Strategy::new([Vec::new(), Vec::new()], margins.map(row).to_vec(), 10)
    }

    #[test]
    fn a_race_that_needs_a_mix_has_no_sure_value() {
        assert!(solved([[4, 1], [9, 0]]).has_sure_value());
        assert!(!solved([[4, -1], [-9, 2]]).has_sure_value());
    }

    #[test]
    fn a_win_by_one_bean_counts_as_much_as_a_win_by_thirty() {
        let strategy = solved([[30, -1], [-1, 1]]);
        assert!(strategy.mixes.rows.iter().all(|chance| (chance - 0.5).abs() < 1e-3));
    }
}
