//! A race as a table, with p1's picks in the rows, and both players' mixes.

use std::fmt::{self, Formatter};

use serde::Serialize;

use crate::eval::BEAN;
use crate::rules::{Hole, Player};
use crate::search::{RaceCell, Strategy};

#[derive(Serialize)]
pub(super) struct Matrix {
    rows: Vec<u8>,
    columns: Vec<u8>,
    cells: Vec<Vec<Cell>>,
    /// The chance of each row, and of each column.
    p1: Vec<f64>,
    p2: Vec<f64>,
}

#[derive(Serialize)]
struct Cell {
    /// p1's final margin, in hundredths of a bean.
    score: i32,
    /// Who wins is proved.
    proved: bool,
}

impl Matrix {
    pub(super) fn new(
        Strategy { rows, columns, cells, mixes, .. }: &Strategy,
        mover: Player,
    ) -> Matrix {
        let numbers = |holes: &[Hole]| Vec::from_iter(holes.iter().map(|hole| hole.number()));
        let mut sides =
            [(numbers(rows), mixes.rows.clone()), (numbers(columns), mixes.columns.clone())];
        sides.rotate_left(mover.index());
        let [(rows, p1), (columns, p2)] = sides;
        let cell = |row: usize, column: usize| {
            let (RaceCell { margin, proved }, sign) = if mover == Player::P1 {
                (cells[row][column], 1)
            } else {
                (cells[column][row], -1)
            };
            Cell { score: sign * margin, proved }
        };
        let row = |row| (0..columns.len()).map(|column| cell(row, column)).collect();
        Matrix { cells: (0..rows.len()).map(row).collect(), rows, columns, p1, p2 }
    }
}

impl fmt::Display for Matrix {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let percent = |chance: &f64| {
            if *chance > 0.0 { format!("{:.0}%", 100.0 * chance) } else { "-".into() }
        };
        write!(f, "p1 \\ p2")?;
        self.columns.iter().try_for_each(|pick| write!(f, "{pick:>6} "))?;
        writeln!(f, "  mix")?;
        for ((pick, cells), chance) in self.rows.iter().zip(&self.cells).zip(&self.p1) {
            write!(f, "{pick:<7}")?;
            for Cell { score, proved } in cells {
                write!(
                    f,
                    "{:>+6.1}{}",
                    f64::from(*score) / f64::from(BEAN),
                    if *proved { '*' } else { ' ' }
                )?;
            }
            writeln!(f, "{:>5}", percent(chance))?;
        }
        let mix: Vec<String> =
            self.p2.iter().map(|chance| format!("{:>6}", percent(chance))).collect();
        writeln!(
            f,
            "mix    {}\n\nEach cell is p1's final lead. With *, who wins is proved.",
            mix.join(" ")
        )
    }
}
