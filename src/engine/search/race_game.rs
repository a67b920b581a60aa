//! A race as a matrix game: what is known of each pair of picks, and the mixes that follow.

use std::sync::OnceLock;

use serde::Serialize;

use super::matrix::Equilibrium;
use super::wdl::{Wdl, WdlModel, within};
use crate::engine::eval::BEAN;
use crate::engine::solver::Bounds;
use crate::game::{Hole, Node, RaceTable};

/// What a bean adds to the chance of winning. It only decides between picks that win as often.
const BEAN_WORTH: f64 = 1e-5;

/// One pair of picks, as the player in the rows sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RaceCell {
    /// His expected final margin, in hundredths of a bean.
    pub(crate) score: i32,
    /// What is proved of that margin, in beans.
    pub(crate) bounds: Bounds,
}

/// What a proved value is in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Payoff {
    Margin,
    /// 1 for a win, 0 for a draw and -1 for a loss.
    Result,
}

/// An expected payoff that a player is proved to be able to force.
pub(crate) struct Guarantee {
    /// As the player in the rows sees it.
    pub(crate) value: f64,
    /// The chance that he gives each of his picks.
    pub(crate) mix: Vec<f64>,
}

/// A race, with one player's picks in the rows and the other's in the columns.
#[derive(Clone, Debug)]
pub(crate) struct RaceGame {
    pub(crate) rows: Vec<Hole>,
    pub(crate) columns: Vec<Hole>,
    pub(crate) cells: Vec<Vec<RaceCell>>,
    live: i32,
    mixes: OnceLock<Equilibrium>,
}

impl RaceCell {
    /// A cell with these bounds, and the score nearest to `score` that they allow.
    pub(crate) fn new(score: i32, bounds: Bounds) -> RaceCell {
        RaceCell { score: score.max(bounds.lower * BEAN).min(bounds.upper * BEAN), bounds }
    }

    /// A cell whose margin is proved to be so many beans.
    pub(super) fn proved(margin: i32) -> RaceCell {
        RaceCell::new(margin * BEAN, Bounds::exactly(margin))
    }

    /// The cell as the other player sees it.
    #[must_use]
    pub(super) fn for_opponent(self) -> RaceCell {
        RaceCell { score: -self.score, bounds: self.bounds.taken_from(0) }
    }

    /// The chances to win, draw and lose that the score gives, as far as the bounds allow them.
    fn chances(self, live: i32) -> Wdl {
        within(WdlModel::BUILT_IN.chances(self.score, live), self.bounds)
    }
}

impl Payoff {
    /// What a final margin pays: itself, or only its sign.
    pub(crate) fn of(self, margin: i32) -> i32 {
        if self == Payoff::Result { margin.signum() } else { margin }
    }
}

impl RaceGame {
    /// The race with these cells, which are laid out as `table.map` gives them.
    pub(crate) fn new(table: &RaceTable, cells: Vec<Vec<RaceCell>>) -> RaceGame {
        let live = table.outcomes.first().map_or(0, |after| Node::of(after).live());
        let rows = table.rows.clone();
        let columns = table.columns.clone();
        RaceGame { rows, columns, cells, live, mixes: OnceLock::new() }
    }

    /// The race with a cell for each distinct outcome, given as the mover in that outcome sees it.
    pub(super) fn from_outcomes(table: &RaceTable, outcomes: &[RaceCell]) -> RaceGame {
        let cells = table.map(|cell| {
            let for_mover = outcomes[cell.outcome];
            let row_player_moves = cell.sign > 0;
            if row_player_moves { for_mover } else { for_mover.for_opponent() }
        });
        RaceGame::new(table, cells)
    }

    /// The race of which only bounds are known: for each outcome, those on its mover's margin.
    pub(crate) fn proved(table: &RaceTable, bounds: &[Bounds]) -> RaceGame {
        let outcomes = Vec::from_iter(bounds.iter().map(|&bounds| RaceCell::new(0, bounds)));
        RaceGame::from_outcomes(table, &outcomes)
    }

    /// The same race and the same mixes, with the other player in the rows.
    #[must_use]
    pub(crate) fn flipped(&self) -> RaceGame {
        let column = |at: usize| self.cells.iter().map(|row| row[at].for_opponent()).collect();
        let Equilibrium { rows, columns } = self.mixes().clone();
        RaceGame {
            rows: self.columns.clone(),
            columns: self.rows.clone(),
            cells: (0..self.columns.len()).map(column).collect(),
            live: self.live,
            mixes: Equilibrium { rows: columns, columns: rows }.into(),
        }
    }

    /// The mixes of two players who go by the scores, want to win, and care for the margin only
    /// after that.
    pub(crate) fn mixes(&self) -> &Equilibrium {
        let payoff = |cell: &RaceCell| {
            let [win, _, loss] = cell.chances(self.live);
            win - loss + BEAN_WORTH * f64::from(cell.score) / f64::from(BEAN)
        };
        self.mixes.get_or_init(|| Equilibrium::undominated(&self.payoffs(payoff)))
    }

    /// The expected payoff that the player in the rows is proved to get at least, and his mix for
    /// that.
    pub(crate) fn lower(&self, payoff: Payoff) -> Guarantee {
        let payoffs = self.payoffs(|cell| payoff.of(cell.bounds.lower).into());
        let equilibrium = Equilibrium::undominated(&payoffs);
        Guarantee { value: equilibrium.value(&payoffs), mix: equilibrium.rows }
    }

    /// The expected payoff that the player in the columns is proved to hold him to, and the mix of
    /// columns for that.
    pub(crate) fn upper(&self, payoff: Payoff) -> Guarantee {
        let payoffs = self.payoffs(|cell| payoff.of(cell.bounds.upper).into());
        let equilibrium = Equilibrium::undominated(&payoffs);
        Guarantee { value: equilibrium.value(&payoffs), mix: equilibrium.columns }
    }

    /// Whether `lower` and `upper` have met, but for rounding.
    pub(crate) fn is_solved(&self, payoff: Payoff) -> bool {
        self.upper(payoff).value - self.lower(payoff).value < 1e-7
    }

    /// The margins that each player can make sure of with a single pick, whatever the other's is.
    pub(crate) fn pure_bounds(&self) -> Bounds {
        let worst_of_row = |row: &Vec<RaceCell>| row.iter().map(|cell| cell.bounds.lower).min();
        let best_of_column = |at: usize| self.cells.iter().map(|row| row[at].bounds.upper).max();
        let lower = self.cells.iter().filter_map(worst_of_row).max();
        let upper = (0..self.columns.len()).filter_map(best_of_column).min();
        match (lower, upper) {
            (Some(lower), Some(upper)) => Bounds { lower, upper },
            _ => Bounds::WIDEST,
        }
    }

    /// A row's expected margin against the other player's mix, in hundredths of a bean.
    pub(super) fn expected_score(&self, row: usize) -> i32 {
        self.mean_of_row(row, |cell| cell.score.into()).round() as i32
    }

    /// A row's chances against the other player's mix.
    pub(super) fn expected_chances(&self, row: usize) -> Wdl {
        std::array::from_fn(|result| self.mean_of_row(row, |cell| cell.chances(self.live)[result]))
    }

    /// The mean of a row's values, each weighted by the chance of its column.
    fn mean_of_row(&self, row: usize, value: impl Fn(RaceCell) -> f64) -> f64 {
        let cells = self.cells[row].iter().zip(&self.mixes().columns);
        cells.map(|(&cell, chance)| value(cell) * chance).sum()
    }

    /// The matrix that has this payoff for each cell.
    fn payoffs(&self, payoff: impl Fn(&RaceCell) -> f64) -> Vec<Vec<f64>> {
        self.cells.iter().map(|row| row.iter().map(&payoff).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(bounds: [[Bounds; 2]; 2]) -> RaceGame {
        let row = |row: [Bounds; 2]| row.map(|bounds| RaceCell::new(0, bounds)).to_vec();
        let picks = Vec::from_iter(Hole::all().take(2));
        let rows = picks.clone();
        let columns = picks;
        let cells = bounds.map(row).to_vec();
        RaceGame { rows, columns, cells, live: 10, mixes: OnceLock::new() }
    }

    fn solved(margins: [[i32; 2]; 2]) -> RaceGame {
        game(margins.map(|row| row.map(Bounds::exactly)))
    }

    #[test]
    fn a_race_that_needs_a_mix_has_no_sure_margin() {
        assert_eq!(solved([[4, 1], [9, 0]]).pure_bounds().exact(), Some(1));
        assert_eq!(solved([[4, -1], [-9, 2]]).pure_bounds().exact(), None);
    }

    #[test]
    fn a_win_by_one_bean_counts_as_much_as_a_win_by_thirty() {
        let game = solved([[30, -1], [-1, 1]]);
        assert!(game.mixes().rows.iter().all(|chance| (chance - 0.5).abs() < 1e-3));
    }

    #[test]
    fn a_cell_that_is_only_not_lost_counts_as_a_draw_from_below() {
        let [won, not_lost] = [1, 0].map(|lower| Bounds { lower, ..Bounds::WIDEST });
        let game = game([[won, Bounds::WIDEST], [Bounds::WIDEST, not_lost]]);
        assert!((game.lower(Payoff::Result).value + 1.0 / 3.0).abs() < 1e-9);
        assert!((game.flipped().upper(Payoff::Result).value - 1.0 / 3.0).abs() < 1e-9);
        assert_eq!(game.cells[1][1].chances(54)[2], 0.0);
    }
}
