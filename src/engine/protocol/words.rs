//! The nom pieces that command and reply parsers share. A line is words between white space.

use std::str::FromStr;

use nom::bytes::complete::{take_till1, take_while};
use nom::combinator::{cut, eof, map_opt, verify};
use nom::error::{ContextError, ErrorKind, ParseError, context};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::game::NotationError;

/// Where a parser gave up, and what it wanted there.
#[derive(Debug)]
pub(super) struct Miss<'a> {
    at: &'a str,
    expected: Option<&'static str>,
}

pub(super) type Parsed<'a, T> = IResult<&'a str, T, Miss<'a>>;

impl<'a> ParseError<&'a str> for Miss<'a> {
    fn from_error_kind(at: &'a str, _: ErrorKind) -> Self {
        Miss { at, expected: None }
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

impl<'a> ContextError<&'a str> for Miss<'a> {
    /// The innermost context is the most exact, so it is kept.
    fn add_context(at: &'a str, expected: &'static str, other: Self) -> Self {
        if other.expected.is_some() { other } else { Miss { at, expected: Some(expected) } }
    }
}

/// Turns a parser's failure into an error for the user: what was expected, and what was found.
pub(super) fn explain(failure: nom::Err<Miss<'_>>) -> NotationError {
    match failure {
        nom::Err::Error(miss) | nom::Err::Failure(miss) => {
            NotationError::expected(miss.expected.unwrap_or("another word"), miss.at)
        }
        nom::Err::Incomplete(_) => NotationError::expected("another word", ""),
    }
}

/// Skips white space, and reads the next word. It fails at the end of the line.
pub(super) fn word(input: &str) -> Parsed<'_, &str> {
    preceded(take_while(char::is_whitespace), take_till1(char::is_whitespace)).parse(input)
}

/// This word, in any case.
pub(super) fn keyword<'a>(
    name: &'static str,
) -> impl Parser<&'a str, Output = &'a str, Error = Miss<'a>> {
    verify(word, move |found: &str| found.eq_ignore_ascii_case(name))
}

/// A word that reads as a `T`.
pub(super) fn typed<T: FromStr>(input: &str) -> Parsed<'_, T> {
    map_opt(word, |text| text.parse().ok()).parse(input)
}

/// Something that must come here. `what` names it in the error.
pub(super) fn required<'a, T>(
    what: &'static str,
    parser: impl Parser<&'a str, Output = T, Error = Miss<'a>>,
) -> impl Parser<&'a str, Output = T, Error = Miss<'a>> {
    cut(context(what, parser))
}

/// The end of the line, after any white space.
pub(super) fn end(input: &str) -> Parsed<'_, &str> {
    preceded(take_while(char::is_whitespace), eof).parse(input)
}

/// All the text before the word `stop`, or to the end of the line.
pub(super) fn until<'a>(stop: &'static str) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |input| {
        let mut rest = input;
        while let Ok((after, found)) = word(rest)
            && !found.eq_ignore_ascii_case(stop)
        {
            rest = after;
        }
        let passed = &input[..input.len() - rest.len()];
        Ok((rest, passed.trim()))
    }
}
