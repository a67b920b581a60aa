//! Reads a file of openings: a position or a list of moves on each line.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};

use crate::engine::protocol::{Command, Origin, parse_command};
use crate::game::{Game, Move, NotationError, Position, Rules, Start, Turn};
use crate::game::{names_rules, rules_line};
use crate::io::{TextLine, fingerprint, is_padding, text_lines};

/// The largest openings file, in MiB: over a million positions.
const MAX_FILE: u64 = 64;
/// The name that stands for `LEVEL`, in place of a file.
pub(crate) const BUILT_IN: &str = "builtin";
/// From the command in `docs/openings.md`. Matches store its fingerprint, so it must not change.
const LEVEL: &str = include_str!("level.txt");

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Opening {
    /// Its line in the file, if it came from one.
    pub(crate) line: Option<usize>,
    pub(crate) position: Position,
}

/// The openings of a file. They stay text until they are played, which is the smaller form.
pub(crate) struct Openings {
    text: String,
    places: Vec<OpeningPlace>,
    rules: Rules,
    start: Start,
    /// The first line that holds p1's pick and not p2's.
    pub(crate) fixed_pick: Option<usize>,
    /// It has a line that names the rules.
    pub(crate) has_rules: bool,
}

struct OpeningPlace {
    /// Where it starts in the text of all the openings.
    offset: u32,
    /// Its line in the file.
    line: u32,
}

impl Openings {
    /// Reads the openings at `path`, or the built-in ones if it is `builtin` and no such file
    /// exists. Lists of moves are played from `start`. A bad line, or a file with no opening, is an
    /// error.
    pub(crate) fn read(path: &Path, rules: Rules, start: Start) -> anyhow::Result<Openings> {
        let mut openings = Openings {
            text: String::new(),
            places: Vec::new(),
            rules,
            start,
            fixed_pick: None,
            has_rules: false,
        };
        let mut line = 0;
        let mut add = |written: &str| {
            line += 1;
            openings.add(line, written).with_context(|| format!("{}:{line}", path.display()))
        };
        if path.as_os_str() == BUILT_IN && !path.is_file() {
            for written in LEVEL.lines() {
                add(written)?;
            }
        } else {
            text_lines(path, MAX_FILE, |written| add(&written))?;
        }
        let advice = "write a position or a list of moves on each line, or run 'gobeta openings'";
        ensure!(openings.len() > 0, "{}: expected openings, found none; {advice}", path.display());
        Ok(openings)
    }

    /// Keeps what is `written` on this line of the file, if it is an opening.
    fn add(&mut self, line: u32, written: &str) -> anyhow::Result<()> {
        self.has_rules |= names_rules(written, self.rules)?;
        let Some(position) = parse_opening(written, self.rules, self.start)? else { return Ok(()) };
        if matches!(position.turn(), Turn::SecondPick(_)) {
            self.fixed_pick.get_or_insert(line as usize);
        }
        self.places.push(OpeningPlace { offset: u32::try_from(self.text.len())?, line });
        self.text.push_str(written);
        self.text.push('\n');
        Ok(())
    }

    pub(crate) fn len(&self) -> usize {
        self.places.len()
    }

    /// The opening at this index, parsed again from its text. `None` past the last.
    pub(crate) fn get(&self, index: usize) -> Option<Opening> {
        let place = self.places.get(index)?;
        let written = self.text[place.offset as usize..].lines().next()?;
        let Ok(Some(position)) = parse_opening(written, self.rules, self.start) else {
            return None;
        };
        Some(Opening { line: Some(place.line as usize), position })
    }

    pub(crate) fn positions(&self) -> impl Iterator<Item = Position> {
        (0..self.len()).filter_map(|index| self.get(index)).map(|opening| opening.position)
    }

    /// A hash of the openings. It depends on the positions alone, and not on how they are written.
    pub(crate) fn fingerprint(&self) -> String {
        fingerprint(self.positions().map(|position| position.to_string()))
    }
}

/// Writes one position on each line. Other runners would send a comment to the engines as a position.
pub(crate) fn write_list(out: &mut dyn Write, rules: Rules, list: &[Position]) -> io::Result<()> {
    if let Some(line) = rules_line(rules) {
        writeln!(out, "{line}")?;
    }
    for position in list {
        writeln!(out, "{position}")?;
    }
    Ok(())
}

/// Whether this has the form of `write_list`.
pub(crate) fn is_list(text: &str) -> bool {
    text.lines().all(|line| line.starts_with("rules ") || line.parse::<Position>().is_ok())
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
    let Some(text) = as_command(line)? else { return Ok(None) };
    let (first, list) = match parse_command(&TextLine { text, cut: false }) {
        Some(Ok(Command::Position(Origin::StartPos, list))) => (Position::start(start), list),
        Some(Ok(Command::Position(Origin::Fen(position), list))) => (position, list),
        Some(Err(bad)) => bail!(bad.cause),
        _ => return Ok(None),
    };
    let mut game = Game::new(rules, first);
    game.play_all(list.moves).map_err(|(step, why)| {
        let number = game.len() + 1;
        let is_second_pick = number == 2 && game.position().is_race();
        let hint = if is_second_pick { "" } else { "; is --start right?" };
        anyhow!("expected a legal move, found '{step}' as move {number}: {why}{hint}")
    })?;
    if let Some(word) = list.unreadable {
        bail!(NotationError::expected("a position, or a hole from 1 to 18", &word));
    }
    Ok(Some(game.position()))
}

/// Rewrites a line as the `position` command that it stands for. `None` for a blank line or a
/// comment.
fn as_command(line: &str) -> anyhow::Result<Option<String>> {
    let before_comment = line.split('#').next().unwrap_or_default();
    // A spreadsheet quotes a cell that has commas, and pads a row with separators.
    let unquoted = before_comment.to_ascii_lowercase().replace('"', " ");
    let mut text = unquoted.trim_matches(is_padding);
    if text.is_empty() {
        return Ok(None);
    }
    for word in ["position", "fen", "startpos"] {
        text = text.strip_prefix(word).unwrap_or(text).trim_start();
    }
    let is_position = text.contains('/');
    if is_position {
        let before_semicolon = text.split(';').next().unwrap_or_default();
        let mut words = Vec::from_iter(before_semicolon.split_whitespace());
        // In EPD, operations follow the position, and each ends with a semicolon.
        if line.contains(';')
            && let Some(place) = first_operation(&words)
        {
            words.truncate(place);
        }
        return Ok(Some(format!("position fen {}", words.join(" "))));
    }
    let words = text.split(is_padding).filter(|word| !["", "moves", "..."].contains(word));
    let moves = without_numbers(words.collect())?;
    Ok(Some(format!("position startpos moves {}", moves.join(" "))))
}

/// The index of the word at which the operations of an EPD line begin, after the position. `None`
/// if there are none, or if moves follow the position.
fn first_operation(words: &[&str]) -> Option<usize> {
    let mut of_letters =
        (0..words.len()).filter(|&place| words[place].starts_with(char::is_alphabetic));
    // The first word of letters is the turn.
    let second = of_letters.nth(1)?;
    if words[second] == "moves" { None } else { Some(second) }
}

/// Drops move numbers such as `2.` and `2...` from a list of moves. A number that is out of
/// sequence, or has no move after it, is an error: it may be a hole with a stray dot.
fn without_numbers(words: Vec<&str>) -> anyhow::Result<Vec<&str>> {
    let mut last_number = None;
    for (place, &word) in words.iter().enumerate() {
        let Some(number) = move_number(word) else { continue };
        let step = last_number.and_then(|last| number.checked_sub(last));
        last_number = Some(number);
        let has_move = words.get(place + 1).is_some_and(|next| move_number(next).is_none());
        let is_for_reply = step == Some(0) && word.ends_with("..");
        let counts_on = place == 0 || step == Some(1) || is_for_reply;
        ensure!(
            counts_on && has_move,
            "expected a hole, or the next move number and a move, found '{word}'; write a hole \
             without a dot"
        );
    }
    Ok(words.into_iter().filter(|word| move_number(word).is_none()).collect())
}

/// The number in a word such as `2.` or `2...`.
fn move_number(word: &str) -> Option<u32> {
    word.strip_suffix('.')?.trim_end_matches('.').parse().ok()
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
