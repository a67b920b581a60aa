//! Splits a command into words as a POSIX shell does, with its quotes, `~` and variables.

use std::env;
use std::mem::take;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_while1};
use nom::character::complete::{anychar, char, one_of};
use nom::combinator::{not, recognize, verify};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::io::excerpt;

type Parsed<'a, T> = IResult<&'a str, T>;
type Values<'a> = &'a dyn Fn(&str) -> String;

/// The words of `text`. What only a running shell could do, such as a pipe, is refused.
pub(crate) fn split(text: &str) -> Result<Vec<String>, String> {
    split_with(text, &|name| env::var(name).unwrap_or_default())
}

/// As `split`, with other variables than ours.
pub(super) fn split_with(mut text: &str, values: Values<'_>) -> Result<Vec<String>, String> {
    let needs_shell = |found: &str| {
        let found = excerpt(found.split_whitespace().next().unwrap_or_default());
        format!("'{found}' needs a shell; quote it to pass it on, or write sh -c '...'")
    };
    // The word so far. An empty pair of quotes is a word, and an empty variable is none.
    let (mut words, mut word) = (Vec::<String>::new(), None::<String>);
    while let Some(first) = text.chars().next() {
        let is_value = word.as_deref().is_some_and(|word| assignment(word).is_some())
            && words.iter().all(|word| assignment(word).is_some());
        let at_start = word.as_ref().is_none_or(|word| is_value && word.ends_with(['=', ':']));
        if let Some(rest) = text.strip_prefix("\\\n") {
            text = rest;
        } else if matches!(first, ' ' | '\t' | '\n') {
            words.extend(take(&mut word));
            text = &text[1..];
        } else if word.is_none() && first == '#' {
            text = text.trim_start_matches(|c| c != '\n');
        } else if first == '`' || text.starts_with("$(") || word.is_none() && is_operator(text) {
            return Err(needs_shell(text));
        } else if let Some((home, rest)) = home(text).filter(|_| at_start) {
            word.get_or_insert_default().push_str(&home);
            text = rest;
        } else if let Ok((rest, name)) = variable(text) {
            for c in values(name).chars() {
                match c {
                    ' ' | '\t' | '\n' if !is_value => words.extend(take(&mut word)),
                    _ => word.get_or_insert_default().push(c),
                }
            }
            text = rest;
        } else if text.starts_with("${") {
            return Err(needs_shell(text));
        } else {
            let (rest, piece) = piece(text, values)
                .map_err(|_| "expected a command line, found a quote that is never closed")?;
            word.get_or_insert_default().push_str(&piece);
            text = rest;
        }
    }
    words.extend(word);
    Ok(words)
}

/// The name and the value of `NAME=VALUE`.
pub(super) fn assignment(word: &str) -> Option<(&str, &str)> {
    let (rest, name) = name(word).ok()?;
    Some((name, rest.strip_prefix('=')?))
}

/// A path, with the home folder in place of a `~` at its start.
pub(crate) fn with_home(path: &str) -> String {
    home(path).map_or_else(|| path.to_owned(), |(home, rest)| home + rest)
}

fn home(text: &str) -> Option<(String, &str)> {
    let rest = text.strip_prefix('~').filter(|it| it.is_empty() || it.starts_with(['/', ' ']))?;
    Some((env::home_dir()?.to_str()?.to_owned(), rest))
}

fn is_operator(text: &str) -> bool {
    text.starts_with(['|', '&', ';'])
        || text.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['<', '>'])
}

fn name(input: &str) -> Parsed<'_, &str> {
    let letters = take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_');
    verify(letters, |name: &str| !name.starts_with(|c: char| c.is_ascii_digit())).parse(input)
}

/// The name in `$NAME` or `${NAME}`.
pub(super) fn variable(input: &str) -> Parsed<'_, &str> {
    preceded(char('$'), alt((name, delimited(char('{'), name, char('}'))))).parse(input)
}

/// Something in quotes, or one character.
fn piece<'a>(input: &'a str, values: Values<'_>) -> Parsed<'a, String> {
    let in_double = alt((
        tag("\\\n").map(|_| String::new()),
        preceded(char('\\'), one_of("$`\"\\")).map(String::from),
        variable.map(values),
        alt((is_not("\"\\$"), recognize(one_of("\\$")))).map(String::from),
    ));
    alt((
        delimited(char('\''), take_till(|c| c == '\''), char('\'')).map(String::from),
        delimited(char('"'), many0(in_double), char('"')).map(|parts| parts.concat()),
        preceded(char('\\'), anychar).map(String::from),
        preceded(not(one_of("'\"")), anychar).map(String::from),
    ))
    .parse(input)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn words_are_those_of_the_real_shell() {
        for text in [
            r#"a 'b c' "d e"f\ g '' "" x#y # z"#,
            r#"~ ~/x '~'/x a~ "~/x" \~"#,
            r#"$HOME ${HOME}x "$HOME/a b" '$HOME' \$HOME "\$HOME \x \" $" $ a$"#,
            r#"$NO_SUCH_VARIABLE "$NO_SUCH_VARIABLE" é '>' "a|b" x"#,
            "a\\\nb \\\n c",
        ] {
            let script = format!("printf '%s\\n' {text}");
            let real = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
            let real = String::from_utf8(real.stdout).unwrap();
            assert_eq!(split(text).unwrap(), Vec::from_iter(real.lines()), "{text}");
        }
    }
}
