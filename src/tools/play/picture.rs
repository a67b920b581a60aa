//! The board as text. Colour only repeats what the brackets and the labels say.

use anstyle::{AnsiColor, Style};

use crate::engine::protocol::ROWS;
use crate::game::{Hand, Hole, Player, Position};

const FAINT: Style = Style::new().dimmed();

pub(super) fn colour(player: Player) -> Style {
    match player {
        Player::P1 => AnsiColor::Cyan.on_default().bold(),
        Player::P2 => AnsiColor::Yellow.on_default().bold(),
    }
}

/// The board with `near`'s side at the bottom, and a number over each hole.
pub(super) fn board(position: &Position, near: Player) -> String {
    let number_lines = lines(near, |hole| format!("{FAINT}{hole:>4}   {FAINT:#}"));
    let hole_lines = lines(near, |hole| cell(position, hole, None));
    let mut picture = String::new();
    for (numbers, holes) in number_lines.iter().zip(&hole_lines) {
        picture += &format!("{numbers}\n{holes}\n");
    }
    picture
}

/// The board in the course of a move, with a mark where each hand is.
pub(super) fn lap(position: &Position, hands: &[Hand], near: Player) -> String {
    let hand_at = |hole| hands.iter().find(|hand| hand.at == hole).map(|hand| hand.player);
    let hole_lines = lines(near, |hole| cell(position, hole, hand_at(hole)));
    hole_lines.join("\n") + "\n"
}

/// The board's three rows, with `near`'s side at the bottom, and each hole as `draw` shows it.
fn lines(near: Player, draw: impl Fn(Hole) -> String) -> [String; 3] {
    ROWS.map(|row| {
        let mut cells = Vec::new();
        for hole in row.into_iter().filter_map(Hole::new) {
            // Half a turn of the board puts each of p2's holes where p1's matching one was.
            cells.push(draw(Hole::seen_by(near, hole.index())));
        }
        let (left, right) = cells.split_at(row.len() / 2);
        // Each player has half of the middle row.
        let divider = if row == ROWS[1] { '|' } else { ' ' };
        format!("    {} {divider} {}", left.join(" "), right.join(" "))
    })
}

/// One hole as text: `(  3  )` if open, `[p1  4]` if claimed, and `>  4  <` if a player's `hand` is
/// at it.
fn cell(position: &Position, hole: Hole, hand: Option<Player>) -> String {
    let beans = position.beans(hole);
    let claimant = position.claimant(hole);
    let inside = match claimant {
        Some(owner) => format!("{owner} {beans:>2}"),
        None if beans == 0 => "  .  ".to_owned(),
        None => format!("{beans:>3}  "),
    };
    let (open, close, style) = match (hand, claimant) {
        (Some(player), _) => ('>', '<', colour(claimant.unwrap_or(player)).invert()),
        (None, Some(owner)) => ('[', ']', colour(owner)),
        (None, None) => ('(', ')', Style::new()),
    };
    format!("{style}{open}{inside}{close}{style:#}")
}
