//! Which games the page can replay.

use std::ops::RangeInclusive;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, space0, u64 as number};
use nom::combinator::{all_consuming, opt, value, verify};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::game::NotationError;
use crate::referee::records::Record;

/// Unless asked for more, a page has this many replays at most, and so stays small enough to mail.
const ROOM: u64 = 10_000;
/// Forfeits take no more of that room than this, when other games want it too.
const ROOM_FOR_FORFEITS: u64 = 1000;

/// The default is as many as there is room for.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Selection(Option<Vec<Choice>>);

#[derive(Clone, Debug, PartialEq)]
enum Choice {
    Games(RangeInclusive<u64>),
    Forfeits,
    Nothing,
}

impl Selection {
    /// Just the games with these numbers, which are in order.
    pub(crate) fn of(numbers: &[u64]) -> Selection {
        let mut choices = Vec::new();
        for run in numbers.chunk_by(|number, next| number + 1 == *next) {
            choices.push(Choice::Games(run[0]..=run[run.len() - 1]));
        }
        Selection(Some(choices))
    }

    /// Begins to pick among the games of a match that has this many `forfeits`.
    pub(crate) fn picker(&self, forfeits: u64) -> ReplayPicker<'_> {
        let reserved = forfeits.min(ROOM_FOR_FORFEITS);
        ReplayPicker { choices: self.0.as_deref(), reserved, open: ROOM - reserved }
    }
}

/// Says of each game in turn whether it is replayed.
pub(crate) struct ReplayPicker<'a> {
    /// With none, games are taken while there is room.
    choices: Option<&'a [Choice]>,
    /// The room that is left for forfeits alone, and for any game.
    reserved: u64,
    open: u64,
}

impl ReplayPicker<'_> {
    /// Whether this game is replayed. If games are taken while there is room, it uses up a place.
    pub(crate) fn takes(&mut self, record: &Record) -> bool {
        if let Some(choices) = self.choices {
            return choices.iter().any(|choice| choice.includes(record));
        }
        if record.termination.is_forfeit() && self.reserved > 0 {
            self.reserved -= 1;
        } else if self.open > 0 {
            self.open -= 1;
        } else {
            return false;
        }
        true
    }
}

impl Choice {
    fn includes(&self, record: &Record) -> bool {
        match self {
            Choice::Games(numbers) => numbers.contains(&record.game),
            Choice::Forfeits => record.termination.is_forfeit(),
            Choice::Nothing => false,
        }
    }
}

/// Parses `7` or `100-200`.
fn game_range(input: &str) -> IResult<&str, RangeInclusive<u64>> {
    let dash = delimited(space0, char('-'), space0);
    let (rest, first) = number(input)?;
    let (rest, last) = opt(preceded(dash, number)).parse(rest)?;
    Ok((rest, first..=last.unwrap_or(first)))
}

/// Parses one item of the list.
fn choice(input: &str) -> IResult<&str, Choice> {
    alt((
        value(Choice::Games(1..=u64::MAX), tag_no_case("all")),
        value(Choice::Forfeits, tag_no_case("forfeits")),
        value(Choice::Nothing, tag_no_case("none")),
        verify(game_range, |games| *games.start() > 0 && !games.is_empty()).map(Choice::Games),
    ))
    .parse(input)
}

impl FromStr for Selection {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Selection, NotationError> {
        let list = separated_list1(char(','), delimited(space0, choice, space0));
        let what = "all, none, forfeits or game numbers from 1, as in 7,100-200,forfeits";
        match all_consuming(list).parse(text) {
            Ok((_, choices)) => Ok(Selection(Some(choices))),
            Err(_) => Err(NotationError::expected(what, text)),
        }
    }
}
