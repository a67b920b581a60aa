//! The board drawn for the `show` command.

use crate::game::{Hole, Position};

/// The holes of the three rows, top to bottom.
pub(crate) const ROWS: [[u8; 6]; 3] =
    [[15, 14, 13, 12, 11, 10], [16, 17, 18, 9, 8, 7], [1, 2, 3, 4, 5, 6]];

/// Three lines of bean counts. Protocol lines have single spaces, so dots line the columns up.
pub(crate) fn diagram(position: &Position) -> [String; 3] {
    ROWS.map(|row| {
        let holes = row.into_iter().filter_map(Hole::new);
        let cells: Vec<String> = holes.map(|hole| cell(position, hole)).collect();
        // The middle row belongs half to each player.
        let divider = if row == ROWS[1] { "|" } else { "." };
        format!("{} {divider} {}", cells[..3].join(" "), cells[3..].join(" "))
    })
}

/// A hole's beans and its claim mark, padded with dots to three characters.
fn cell(position: &Position, hole: Hole) -> String {
    let mark = if position.claimant(hole).is_some() { "*" } else { "" };
    let text = format!("{}{mark}", position.beans(hole));
    format!("{text:.>3}")
}
