//! What a transcript expects of one line: words, wildcards and alternatives.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag};
use nom::character::complete::{char, i64 as integer};
use nom::combinator::{all_consuming, eof, not, rest, value, verify};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{IResult, Parser};

use crate::engine::protocol::is_error;
use crate::game::NotationError;

/// Matching takes time in proportion to this.
const MAX_WORDS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Word(String),
    /// `*`
    AnyWord,
    /// `...`
    AnyWords,
    /// `{a|b|1..9}`
    OneOf(Vec<Token>),
    /// `1..9`, among alternatives.
    Between(RangeInclusive<i64>),
}

impl Token {
    fn accepts(&self, word: &str) -> bool {
        match self {
            Token::Word(wanted) => wanted == word,
            Token::AnyWord | Token::AnyWords => true,
            Token::OneOf(choices) => choices.iter().any(|choice| choice.accepts(word)),
            Token::Between(range) => word.parse().is_ok_and(|number| range.contains(&number)),
        }
    }
}

/// Reads one word of a pattern. A backslash before it makes it stand for itself.
fn token(word: &str) -> IResult<&str, Token> {
    let any_word = value(Token::AnyWord, (char('*'), eof));
    let any_words = value(Token::AnyWords, (tag("..."), eof));
    let choices = separated_list1(char('|'), is_not("|{}").map(choice));
    let one_of = delimited(char('{'), choices, char('}')).map(Token::OneOf);
    let escaped = preceded(char('\\'), verify(rest, |text: &str| !text.is_empty())).map(literal);
    let plain = preceded(not(char('{')), rest).map(literal);
    all_consuming(alt((any_word, any_words, one_of, escaped, plain))).parse(word)
}

fn literal(word: &str) -> Token {
    Token::Word(word.to_owned())
}

/// One of the alternatives in braces: a range of numbers, or else a word.
fn choice(text: &str) -> Token {
    match range(text) {
        Ok((_, range)) => range,
        Err(_) => literal(text),
    }
}

/// Reads all of `text` as `LOW..HIGH`, with both ends included.
fn range(text: &str) -> IResult<&str, Token> {
    let bounds = all_consuming(separated_pair(integer, tag(".."), integer));
    bounds.map(|(low, high)| Token::Between(low..=high)).parse(text)
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pattern {
    terms: Vec<PatternTerm>,
}

/// One word of a pattern, as it was written, and what it means.
#[derive(Clone, Debug, PartialEq)]
struct PatternTerm {
    written: String,
    token: Token,
}

impl Pattern {
    /// Whether the whole line fits the pattern, word for word.
    pub(crate) fn matches(&self, line: &str) -> bool {
        let words: Vec<&str> = line.split_whitespace().collect();
        // Most lines differ in their first word.
        if let Some(term) = self.terms.first()
            && let Some(word) = words.first()
            && !term.token.accepts(word)
        {
            return false;
        }
        let misses_in_all = self.misses(&words)[0][0];
        misses_in_all == Some(0)
    }

    /// As `matches`, but an error must be named, so that no wildcard swallows it.
    pub(super) fn expects(&self, line: &str) -> bool {
        self.matches(line) && (!is_error(line) || self.names_error())
    }

    /// Whether the pattern is meant for an error: it has "error" or "unknown" in it.
    pub(super) fn names_error(&self) -> bool {
        let text = self.to_string().to_ascii_lowercase();
        text.contains("error") || text.contains("unknown")
    }

    pub(super) fn first_word(&self) -> &str {
        self.terms.first().map_or("", |term| &term.written)
    }

    /// The words before the first that starts with `#`, if one does.
    pub(super) fn before_comment(&self) -> Option<Pattern> {
        let place = self.terms.iter().position(|term| term.written.starts_with('#'))?;
        Some(Pattern { terms: self.terms[..place].to_vec() })
    }

    /// The text of the nearest pattern that matches `line`, and how many words had to change for
    /// it. If no change of words would do, it is the line itself, and the count is `usize::MAX`.
    pub(crate) fn updated(&self, line: &str) -> (String, usize) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let misses = self.misses(&words);
        let Some(changed) = misses[0][0] else { return (Pattern::quote(line), usize::MAX) };
        let mut updated = Vec::new();
        let mut next_word = 0;
        for (index, term) in self.terms.iter().enumerate() {
            if term.token == Token::AnyWords {
                // It takes words until the later tokens can match the rest at no further cost.
                while misses[index + 1][next_word] != misses[index][next_word] {
                    next_word += 1;
                }
                updated.push(term.written.clone());
            } else {
                let word = words[next_word];
                let still_fits = term.token.accepts(word);
                updated.push(if still_fits { term.written.clone() } else { escape(word) });
                next_word += 1;
            }
        }
        (updated.join(" "), changed.into())
    }

    /// The text of a pattern for just this line. If the line is too long, `...` stands for its end.
    pub(crate) fn quote(line: &str) -> String {
        let mut words = Vec::from_iter(line.split_whitespace().take(MAX_WORDS).map(escape));
        if words.len() == MAX_WORDS {
            words[MAX_WORDS - 1] = "...".to_owned();
        }
        words.join(" ")
    }

    /// A table as for an edit distance. At `[t][w]` is the fewest tokens that must change for those
    /// from `t` on to match the words from `w` on. It is `None` if no change would do.
    fn misses(&self, words: &[&str]) -> Vec<Vec<Option<u16>>> {
        let mut misses = vec![vec![None; words.len() + 1]; self.terms.len() + 1];
        misses[self.terms.len()][words.len()] = Some(0);
        for (index, PatternTerm { token, .. }) in self.terms.iter().enumerate().rev() {
            for at in (0..=words.len()).rev() {
                misses[index][at] = match (token, words.get(at)) {
                    (Token::AnyWords, None) => misses[index + 1][at],
                    (Token::AnyWords, Some(_)) => {
                        let if_it_ends = misses[index + 1][at];
                        let if_it_goes_on = misses[index][at + 1];
                        [if_it_ends, if_it_goes_on].into_iter().flatten().min()
                    }
                    (_, None) => None,
                    (_, Some(word)) if token.accepts(word) => misses[index + 1][at + 1],
                    (_, Some(_)) => misses[index + 1][at + 1].map(|rest| rest + 1),
                };
            }
        }
        misses
    }
}

/// The word as a pattern must write it, so that it is taken for no wildcard.
fn escape(word: &str) -> String {
    let is_literal = token(word).is_ok_and(|(_, read)| read == literal(word));
    // A control character must not reach a file that people will print.
    if word.contains(char::is_control) {
        "*".to_owned()
    } else if is_literal {
        word.to_owned()
    } else {
        format!("\\{word}")
    }
}

impl FromStr for Pattern {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Pattern, NotationError> {
        let mut terms = Vec::new();
        for word in text.split_whitespace() {
            if terms.len() == MAX_WORDS {
                return Err(NotationError::expected(
                    &format!("no more than {MAX_WORDS} words"),
                    word,
                ));
            }
            let Ok((_, token)) = token(word) else {
                return Err(NotationError::expected("alternatives such as {a|b|1..9}", word));
            };
            terms.push(PatternTerm { written: word.to_owned(), token });
        }
        if terms.is_empty() {
            Err(NotationError::expected("a line", ""))
        } else {
            Ok(Pattern { terms })
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<&str> = self.terms.iter().map(|term| term.written.as_str()).collect();
        f.pad(&words.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_are_whole_words() {
        for (pattern, yes, no) in [
            ("bestmove *", "bestmove\t 3 ", "bestmove"),
            ("bestmove *", "bestmove none", "bestmove 3 ponder 4"),
            ("response 4*,3", "response 4*,3", "response 44,3"),
            ("info ... pv 1 ...", "info pv 2 pv 1", "info pv 12"),
            ("... b", "b", "b a"),
            ("{none|-2..9}", "-2", "10"),
            ("{none|-2..9}", "none", "None"),
            ("\\* \\... \\{a a|b", "* ... {a a|b", "x ... {a a|b"),
        ] {
            let pattern: Pattern = pattern.parse().unwrap();
            assert!(pattern.matches(yes) && !pattern.matches(no), "{pattern}");
        }
    }

    #[test]
    fn updating_changes_only_the_words_that_miss() {
        for (pattern, line, updated) in [
            (
                "info ... cp 5 ... pv {1|2}",
                "info depth 1 cp 7 time 3 pv 2",
                "info ... cp 7 ... pv {1|2}",
            ),
            ("response * {1|2}", "response 4 *", "response * \\*"),
            ("info depth 1", "info depth 2 time 5 nps 9", "info depth 2 time 5 nps 9"),
        ] {
            assert_eq!(pattern.parse::<Pattern>().unwrap().updated(line).0, updated);
        }
    }
}
