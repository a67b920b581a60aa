//! A game's board for a terminal and for a notebook. Neither shows p1's pick.

use crate::engine::protocol::ROWS;
use crate::game::{Game, Hole, Player, Position};

/// The side of a hole's square in the SVG, in pixels.
const CELL: usize = 64;

/// Three rows of beans, with `*` on each claim, and a line on how the game stands.
pub(super) fn text(game: &Game) -> String {
    let position = game.position();
    let mut lines = Vec::new();
    for row in ROWS {
        let holes = row.into_iter().filter_map(Hole::new);
        let cells = Vec::from_iter(holes.map(|hole| text_cell(&position, hole)));
        // The middle row belongs half to each player.
        let divider = if row == ROWS[1] { "|" } else { " " };
        let line = format!("{} {divider} {}", cells[..3].join(" "), cells[3..].join(" "));
        lines.push(line.trim_end().to_owned());
    }
    lines.push(caption(game));
    lines.join("\n")
}

fn text_cell(position: &Position, hole: Hole) -> String {
    let mark = if position.claimant(hole).is_some() { '*' } else { ' ' };
    format!("{:>2}{mark}", position.beans(hole))
}

/// How the game stands: its result or whose turn it is, and after the race the score.
fn caption(game: &Game) -> String {
    let position = game.position();
    let [p1, p2] = game.score();
    match game.outcome() {
        Some(outcome) => format!("{outcome}, {p1} to {p2}"),
        None if position.is_race() => format!("{} to pick", position.mover()),
        None => format!("{} to move, {p1} to {p2}", position.mover()),
    }
}

/// The board as an SVG picture, with its caption. A hole's rim has the colour of its side, and a
/// claim is filled with that of its owner.
pub(super) fn svg(game: &Game) -> String {
    let width = 6 * CELL;
    let height = 3 * CELL + 32;
    let caption = caption(game);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         viewBox='0 0 {width} {height}' font-family='sans-serif' text-anchor='middle' role='img'>\
         <title>{}</title><rect width='{width}' height='{height}' rx='12' fill='#f3e7d0'/>",
        game.position().sealed()
    );
    for (row, numbers) in ROWS.into_iter().enumerate() {
        for (column, hole) in numbers.into_iter().filter_map(Hole::new).enumerate() {
            svg += &format!("<g transform='translate({} {})'>", column * CELL, row * CELL);
            svg += &svg_hole(&game.position(), hole);
            svg += "</g>";
        }
    }
    svg += &format!("<text x='{}' y='{}' font-size='14'>{caption}</text>", width / 2, height - 11);
    svg + "</svg>"
}

/// One hole within its square: its number in the corner, and a circle with its beans.
fn svg_hole(position: &Position, hole: Hole) -> String {
    let claimant = position.claimant(hole);
    let rim = colour(hole.side());
    let fill = claimant.map_or("#fff", colour);
    let ink = if claimant.is_some() { "#fff" } else { "#000" };
    format!(
        "<text x='12' y='16' font-size='10' fill='#555'>{hole}</text>\
         <circle cx='34' cy='36' r='22' fill='{fill}' stroke='{rim}' stroke-width='3'/>\
         <text x='34' y='42' font-size='18' fill='{ink}'>{}</text>",
        text_cell(position, hole).trim()
    )
}

fn colour(player: Player) -> &'static str {
    match player {
        Player::P1 => "#0b6a8f",
        Player::P2 => "#a85400",
    }
}
