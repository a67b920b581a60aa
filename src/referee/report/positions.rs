//! Every position of a match as CSV, for fitting an evaluation. Figures are seen by the mover.

use std::collections::HashSet;
use std::io::{self, Write};

use super::spreadsheet::{as_text, or_blank};
use crate::game::{Outcome, Position};
use crate::referee::records::{Archive, Record, Termination};
use crate::referee::tournament::Tournament;

const HEADER: &str =
    "game,number,position,player,engine,move,score,depth,result,margin,termination";

/// Writes a row for each move of each distinct game. The `tournament` is that of the archive.
pub(crate) fn write_positions(
    out: &mut dyn Write,
    archive: &Archive,
    tournament: &Tournament,
) -> io::Result<()> {
    // As in the standings, the mark is there only if Excel needs it.
    if tournament.field().entrants().iter().any(|entrant| !as_text(&entrant.name).is_ascii()) {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(HEADER.split(','))?;
    // Engines that always play alike repeat a game, which would count twice in a fit.
    let mut written = HashSet::new();
    let write = |game: Record, _, _: &Tournament| {
        if written.insert((game.fen, game.moves.clone())) {
            for (index, position) in game.positions().iter().take(game.moves.len()).enumerate() {
                writer.write_record(row(&game, index, position))?;
            }
        }
        Ok(())
    };
    Tournament::read_each(archive, write).map_err(io::Error::other)?;
    writer.flush()
}

/// The row of the move at `index`, which was made in `position`.
fn row(game: &Record, index: usize, position: &Position) -> [String; 11] {
    let move_number = index + 1;
    let mover = position.mover();
    let as_sent = if game.pick_shown { *position } else { position.sealed() };
    let result = match game.result {
        Outcome::Draw => "0.5",
        Outcome::Win(winner) if winner == mover => "1",
        Outcome::Win(_) => "0",
    };
    let own = i64::from(game.score[mover.index()]);
    let other = i64::from(game.score[mover.opponent().index()]);
    // Only a game that was played out has a final margin.
    let margin = if game.termination == Termination::Normal { Some(own - other) } else { None };
    [
        game.game.to_string(),
        move_number.to_string(),
        as_sent.to_string(),
        mover.to_string(),
        as_text(game.name(mover)),
        game.moves[index].to_string(),
        or_blank(game.evals[index]),
        or_blank(game.depths[index]),
        result.to_owned(),
        or_blank(margin),
        game.termination.to_string(),
    ]
}

/// Whether this is a file that `write_positions` wrote.
pub(crate) fn is_positions(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').lines().next() == Some(HEADER)
}
