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
        let runs = numbers.chunk_by(|number, next| number + 1 == *next);
        Selection(Some(runs.map(|run| Choice::Games(run[0]..=run[run.len() - 1])).collect()))
    }

    /// Says of each game in turn whether it is wanted. The match has this many `forfeits`.
    pub(crate) fn filter(&self, forfeits: u64) -> impl FnMut(&Record) -> bool {
        let mut reserved = forfeits.min(ROOM_FOR_FORFEITS);
        let mut open = ROOM - reserved;
        move |record| {
            let is_forfeit = record.termination.is_forfeit();
            let Some(choices) = &self.0 else {
                let room = if is_forfeit && reserved > 0 { &mut reserved } else { &mut open };
                let has_room = *room > 0;
                *room = room.saturating_sub(1);
                return has_room;
            };
            choices.iter().any(|choice| match choice {
                Choice::Games(numbers) => numbers.contains(&record.game),
                Choice::Forfeits => is_forfeit,
                Choice::Nothing => false,
            })
        }
    }
}

fn choice(input: &str) -> IResult<&str, Choice> {
    let numbers = (number, opt(preceded(delimited(space0, char('-'), space0), number)))
        .map(|(first, last)| first..=last.unwrap_or(first));
    alt((
        value(Choice::Games(1..=u64::MAX), tag_no_case("all")),
        value(Choice::Forfeits, tag_no_case("forfeits")),
        value(Choice::Nothing, tag_no_case("none")),
        verify(numbers, |games| *games.start() > 0 && !games.is_empty()).map(Choice::Games),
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
