//! A race as a table, with p1's picks in the rows, and both players' mixes.

use std::fmt::{self, Formatter};

use serde::Serialize;

use crate::engine::eval::BEAN;
use crate::engine::search::{RaceCell, RaceGame};
use crate::game::{Hole, Player};

#[derive(Serialize)]
pub(super) struct RaceMatrix {
    rows: Vec<u8>,
    columns: Vec<u8>,
    cells: Vec<Vec<MatrixCell>>,
    /// The chance of each row, and of each column.
    p1: Vec<f64>,
    p2: Vec<f64>,
}

#[derive(Serialize)]
struct MatrixCell {
    /// p1's final margin, in hundredths of a bean.
    score: i32,
    /// Who wins is proved.
    proved: bool,
    /// The proved bounds on p1's final margin, in beans.
    lower: i32,
    upper: i32,
}

impl RaceMatrix {
    /// From a game with the picks of `mover` in its rows.
    pub(super) fn new(game: &RaceGame, mover: Player) -> RaceMatrix {
        let game = if mover == Player::P1 { game } else { &game.flipped() };
        let numbers = |holes: &[Hole]| holes.iter().map(|hole| hole.number()).collect();
        let mut cells = Vec::new();
        for row in &game.cells {
            cells.push(row.iter().map(MatrixCell::new).collect());
        }
        RaceMatrix {
            rows: numbers(&game.rows),
            columns: numbers(&game.columns),
            cells,
            p1: game.mixes().rows.clone(),
            p2: game.mixes().columns.clone(),
        }
    }
}

impl MatrixCell {
    fn new(cell: &RaceCell) -> MatrixCell {
        let RaceCell { score, bounds } = *cell;
        let proved = bounds.outcome().is_some();
        MatrixCell { score, proved, lower: bounds.lower, upper: bounds.upper }
    }

    /// `*` if the result is proved, and `~` if it is only proved that one player does not lose.
    fn mark(&self) -> char {
        if self.proved {
            '*'
        } else if self.lower == 0 || self.upper == 0 {
            '~'
        } else {
            ' '
        }
    }
}

impl fmt::Display for RaceMatrix {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let percent = |chance: &f64| {
            if *chance > 0.0 { format!("{:.0}%", 100.0 * chance) } else { "-".into() }
        };
        write!(f, "p1 \\ p2")?;
        for pick in &self.columns {
            write!(f, "{pick:>6} ")?;
        }
        writeln!(f, "  mix")?;
        for ((pick, cells), chance) in self.rows.iter().zip(&self.cells).zip(&self.p1) {
            write!(f, "{pick:<7}")?;
            for cell in cells {
                write!(f, "{:>+6.1}{}", f64::from(cell.score) / f64::from(BEAN), cell.mark())?;
            }
            writeln!(f, "{:>5}", percent(chance))?;
        }
        let mix: Vec<String> =
            self.p2.iter().map(|chance| format!("{:>6}", percent(chance))).collect();
        writeln!(
            f,
            "mix    {}\n\nEach cell is p1's final lead. With *, who wins is proved.\n\
             With ~, it is proved that the player in front does not lose.",
            mix.join(" ")
        )
    }
}
