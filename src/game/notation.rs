//! Positions, moves and rule settings as text.

use std::fmt;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_till};
use nom::character::complete::{char, digit1, space0, u8 as byte};
use nom::combinator::{all_consuming, map_opt, opt, value};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{IResult, Parser};

use super::board::{Board, MAX_BEANS};
use super::hole::{HOLES, Hole, Move, Player, SIDE};
use super::position::{Leftovers, Outcome, Position, Start, Turn};
use crate::io::expected;

/// Text that is not the position, move or setting that it should be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NotationError(String);

impl NotationError {
    /// Names the first word of `found`, and what belongs there.
    pub(crate) fn expected(what: &str, found: &str) -> NotationError {
        NotationError(expected(what, found))
    }
}

fn hole(input: &str) -> IResult<&str, Hole> {
    map_opt(byte, Hole::new).parse(input)
}

/// Reads a move: a hole's number, or `?` for a sealed pick.
fn step(input: &str) -> IResult<&str, Move> {
    alt((hole.map(Move::Hole), value(Move::Sealed, char('?')))).parse(input)
}

/// Reads whose turn it is: `p1`, `p2`, `race`, or `race:` and the pick that p1 has made.
fn turn(input: &str) -> IResult<&str, Turn> {
    alt((
        value(Turn::Play(Player::P1), tag_no_case("p1")),
        value(Turn::Play(Player::P2), tag_no_case("p2")),
        preceded(tag_no_case("race:"), step).map(Turn::SecondPick),
        value(Turn::FirstPick, tag_no_case("race")),
    ))
    .parse(input)
}

/// Reads the comma-separated holes of one side. Each gives the digits of its count, and whether a
/// `*` marks it as claimed.
fn side(input: &str) -> IResult<&str, Vec<(&str, bool)>> {
    let count = (digit1, opt(char('*')).map(|mark| mark.is_some()));
    separated_list1(delimited(space0, char(','), space0), count).parse(input)
}

/// Reads all of `text` with `parser`. An error says that it expected `what`.
fn whole<'a, T>(
    text: &'a str,
    what: &str,
    parser: impl Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>,
) -> Result<T, NotationError> {
    match all_consuming(parser).parse(text.trim()) {
        Ok((_, parsed)) => Ok(parsed),
        Err(_) => Err(NotationError::expected(what, text)),
    }
}

/// Splits off the next word. As in nom, what is left comes first, and then the word.
fn word(input: &str) -> (&str, &str) {
    let parsed: IResult<&str, &str> = take_till(char::is_whitespace).parse(input.trim_start());
    parsed.unwrap_or((input, ""))
}

/// Reads `HOLES_1_TO_9/HOLES_10_TO_18`, and returns the text that follows it, and the board.
fn board(text: &str) -> Result<(&str, Board), NotationError> {
    let shape = "a board of nine counts, '/' and nine counts";
    let slash = delimited(space0, char('/'), space0);
    let (rest, (first, second)) = separated_pair(side, slash, side)
        .parse(text)
        .map_err(|_| NotationError::expected(shape, text))?;
    let ends_here = rest.is_empty() || rest.starts_with(char::is_whitespace);
    if first.len() != SIDE || second.len() != SIDE || !ends_here {
        return Err(NotationError::expected(shape, text));
    }
    let mut holes = [(0, false); HOLES];
    for (hole, (digits, claimed)) in first.into_iter().chain(second).enumerate() {
        let beans = whole(digits, "a count of at most 54 beans", byte)?;
        holes[hole] = (beans, claimed);
    }
    let total: u32 = holes.iter().map(|&(beans, _)| u32::from(beans)).sum();
    if total > MAX_BEANS {
        return Err(NotationError(format!("expected at most {MAX_BEANS} beans, found {total}")));
    }
    Ok((rest, Board::new(holes)))
}

/// Refuses a race that no game could hold.
fn check_race(position: &Position) -> Result<(), NotationError> {
    let start = Position { turn: Turn::FirstPick, ..*position };
    let fault = if position.board.has_claims() {
        "expected no claimed hole in a race, found '*'".to_owned()
    } else if position.board.live_beans().contains(&0) {
        "expected beans on both sides in a race, found an empty side".to_owned()
    } else if position.played > 0 {
        format!("expected 0 turns played in a race, found '{}'", position.played)
    } else if let Turn::SecondPick(pick) = position.turn
        && let Err(cause) = start.play(pick)
    {
        format!("expected a hole that p1 can pick, found 'race:{pick}': {cause}")
    } else {
        return Ok(());
    };
    Err(NotationError(fault))
}

impl FromStr for Position {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Position, NotationError> {
        let (rest, board) = board(text.trim())?;
        let (rest, turn_word) = word(rest);
        let turn = whole(turn_word, "a turn (p1, p2, race, race:HOLE or race:?)", turn)?;
        let (rest, digits) = word(rest);
        let what = "the number of turns played, from 0 to 4294967295";
        let played =
            if digits.is_empty() { 0 } else { whole(digits, what, nom::character::complete::u32)? };
        if !rest.trim().is_empty() {
            return Err(NotationError::expected("the end of the position", rest));
        }
        let position = Position { board, turn, played };
        if position.is_race() {
            check_race(&position)?;
        }
        Ok(position)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for hole in Hole::all() {
            let before = match hole.index() {
                0 => "",
                SIDE => "/",
                _ => ",",
            };
            let mark = if self.claimant(hole).is_some() { "*" } else { "" };
            write!(f, "{before}{}{mark}", self.beans(hole))?;
        }
        match self.turn {
            Turn::FirstPick => write!(f, " race")?,
            Turn::SecondPick(pick) => write!(f, " race:{pick}")?,
            Turn::Play(player) => write!(f, " {player}")?,
        }
        write!(f, " {}", self.played)
    }
}

impl FromStr for Hole {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Hole, NotationError> {
        whole(text, "a hole from 1 to 18", hole)
    }
}

impl FromStr for Move {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Move, NotationError> {
        whole(text, "a hole from 1 to 18", step)
    }
}

/// Gives each value of a type one word, which is read in any case.
macro_rules! words {
    ($type:ty, $what:literal, $(($($value:tt)+) => $word:literal),+) => {
        impl FromStr for $type {
            type Err = NotationError;

            fn from_str(text: &str) -> Result<Self, NotationError> {
                whole(text, $what, alt(($(value($($value)+, tag_no_case($word))),+)))
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $($($value)+ => $word),+ })
            }
        }
    };
}

words!(Start, "simultaneous or alternating",
    (Start::Simultaneous) => "simultaneous", (Start::Alternating) => "alternating");
words!(Leftovers, "uncounted or owner",
    (Leftovers::Uncounted) => "uncounted", (Leftovers::Owner) => "owner");
words!(Player, "p1 or p2", (Player::P1) => "p1", (Player::P2) => "p2");
words!(Outcome, "p1win, p2win or draw",
    (Outcome::Win(Player::P1)) => "p1win", (Outcome::Win(Player::P2)) => "p2win",
    (Outcome::Draw) => "draw");
