//! Every position of a match as CSV, for fitting an evaluation. Figures are seen by the mover.

use std::io::{self, Write};

use super::spreadsheet::{as_text, or_blank};
use crate::records::{Archive, Record, Termination};
use crate::rules::Outcome;
use crate::stats::Tally;

const HEADER: &str =
    "game,number,position,player,engine,move,score,depth,result,margin,termination";

/// `names` are those of the archive's engines.
pub(crate) fn write_positions(
    out: &mut dyn Write,
    archive: &Archive,
    names: &[String],
) -> io::Result<()> {
    // As in the standings, the mark is there only if Excel needs it.
    if names.iter().any(|name| !as_text(name).is_ascii()) {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(HEADER.split(','))?;
    let write = |game: Record, tally: &Tally| {
        Ok(rows(&tally.by_version(game)).try_for_each(|it| writer.write_record(it))?)
    };
    Tally::read(archive, write).map_err(io::Error::other)?;
    writer.flush()
}

fn rows(game: &Record) -> impl Iterator<Item = [String; 11]> {
    game.positions().into_iter().zip(&game.moves).enumerate().map(|(index, (position, hole))| {
        let mover = position.mover();
        let result = match game.result {
            Outcome::Draw => "0.5",
            Outcome::Win(winner) if winner == mover => "1",
            Outcome::Win(_) => "0",
        };
        let [own, other] = [mover, mover.opponent()].map(|it| i64::from(game.score[it.index()]));
        [
            game.game.to_string(),
            (index + 1).to_string(),
            position.to_string(),
            mover.to_string(),
            as_text(game.name(mover)),
            hole.to_string(),
            or_blank(game.evals[index]),
            or_blank(game.depths[index]),
            result.to_owned(),
            // Only a game that was played out has a final margin.
            or_blank((game.termination == Termination::Normal).then_some(own - other)),
            game.termination.to_string(),
        ]
    })
}

pub(crate) fn is_positions(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').lines().next() == Some(HEADER)
}
