//! Reads a file of openings: a position or a list of moves on each line.

use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};

use super::rules_line::names_rules;
use crate::io::{Line, read_text};
use crate::protocol::{Command, Origin, parse_command};
use crate::rules::{Game, Move, NotationError, Position, Rules, Start, Turn};

/// The largest openings file, in MiB: over a million positions.
const MAX_FILE: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Opening {
    /// Its line in the file, if it came from one.
    pub(crate) line: Option<usize>,
    pub(crate) position: Position,
}

/// All the openings of a file. Lists of moves are played from `start`.
pub(crate) fn read_openings(
    path: &Path,
    rules: Rules,
    start: Start,
) -> anyhow::Result<Vec<Opening>> {
    let mut openings = Vec::new();
    for (line, text) in (1..).zip(read_text(path, MAX_FILE)?) {
        let position = parse_opening(&text, rules, start)
            .with_context(|| format!("{}:{line}", path.display()))?;
        openings.extend(position.map(|position| Opening { line: Some(line), position }));
    }
    let advice = "write a position or a list of moves on each line, or run 'gobeta openings'";
    ensure!(!openings.is_empty(), "{}: expected openings, found none; {advice}", path.display());
    Ok(openings)
}

/// The position that a line leads to. A blank line or a comment is `None`.
pub(crate) fn parse_opening(
    line: &str,
    rules: Rules,
    start: Start,
) -> anyhow::Result<Option<Position>> {
    let Some(position) = parse_game(line, rules, start)? else { return Ok(None) };
    ensure!(!position.is_over(), "expected a game still to be played, found one that is over");
    let sealed = position.turn() == Turn::SecondPick(Move::Sealed);
    ensure!(!sealed, "expected p1's real pick, found '?'; the referee seals it by itself");
    Ok(Some(position))
}

/// As `parse_opening`, but the game may be over, or have a sealed pick.
pub(crate) fn parse_game(
    line: &str,
    rules: Rules,
    start: Start,
) -> anyhow::Result<Option<Position>> {
    if names_rules(line, rules)? {
        return Ok(None);
    }
    let Some(text) = as_command(line) else { return Ok(None) };
    let (first, list) = match parse_command(&Line { text, cut: false }) {
        Some(Ok(Command::Position(Origin::StartPos, list))) => (Position::start(start), list),
        Some(Ok(Command::Position(Origin::Fen(position), list))) => (position, list),
        Some(Err(bad)) => bail!(bad.cause),
        _ => return Ok(None),
    };
    let mut game = Game::new(rules, first);
    game.play_all(list.moves).map_err(|(step, why)| {
        let number = game.len() + 1;
        let hint =
            if number == 2 && game.position().is_race() { "" } else { "; is --start right?" };
        anyhow!("expected a legal move, found '{step}' as move {number}: {why}{hint}")
    })?;
    if let Some(word) = list.unreadable {
        bail!(NotationError::expected("a position, or a hole from 1 to 18", &word));
    }
    Ok(Some(game.position()))
}

/// Rewrites a line as the `position` command that it stands for.
fn as_command(line: &str) -> Option<String> {
    // A spreadsheet quotes a cell that has commas, and pads a row with separators.
    let padding = |c: char| c.is_whitespace() || ",;".contains(c);
    let text = line.split('#').next()?.to_ascii_lowercase().replace('"', " ");
    let text = text.trim_matches(padding);
    if text.is_empty() {
        return None;
    }
    let bare = ["position", "fen", "startpos"]
        .iter()
        .fold(text, |text, word| text.strip_prefix(word).unwrap_or(text).trim_start());
    if bare.contains('/') {
        // As in an EPD file, notes may follow a semicolon.
        return Some(format!("position fen {}", bare.split(';').next()?));
    }
    let is_move_number = |word: &str| {
        word.ends_with('.') && word.trim_end_matches('.').bytes().all(|c| c.is_ascii_digit())
    };
    let moves: Vec<&str> = bare.split(padding).filter(|word| !is_move_number(word)).collect();
    Some(format!("position startpos moves {}", moves.join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    const RACED: &str = "1,4,4,0,4,4,4,0,4/4,4,1,4,4,0,4,4,4 p2 0";

    #[test]
    fn every_way_to_write_an_opening_gives_the_same_position() {
        for line in [
            RACED,
            &format!("FEN {RACED} ; level"),
            &format!("\"{RACED}\",,"),
            "position fen 3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 race moves 1 12",
            "Position StartPos Moves 1 12",
            "moves 1 12",
            "\t1, 12 # a comment",
            "1;12",
            "1. 1 12",
        ] {
            let position =
                parse_opening(line, Rules::default(), Start::Simultaneous).unwrap().unwrap();
            assert_eq!(position.to_string(), RACED, "{line}");
        }
        assert_eq!(
            parse_opening(" # only this", Rules::default(), Start::Simultaneous).unwrap(),
            None
        );
    }

    #[test]
    fn an_opening_that_cannot_be_played_is_refused_with_the_cause() {
        for (line, cause) in [
            ("1 2", "not on p2's side"),
            ("e2e4", "found 'e2e4'"),
            ("?", "real pick"),
            ("1,2/3 p1", "nine counts"),
            ("0,0,0,0,0,0,0,0,0/1,0,0,0,0,0,0,0,0 p1", "over"),
        ] {
            let error =
                parse_opening(line, Rules::default(), Start::Simultaneous).unwrap_err().to_string();
            assert!(error.contains(cause), "{line}: {error}");
        }
    }
}
