//! Expands `~` and variables in a command, and splits it into words, as a POSIX shell does.
//!
//! `shellexpand` knows no quotes, so it is given only the pieces that quotes leave open.

use std::env;

use shell_words::{join, quote};

use super::words::{assignment, with_home};
use crate::io::excerpt;

/// Where in the command a piece stands.
#[derive(Clone, Copy)]
struct PieceContext {
    starts_word: bool,
    /// It is between double quotes.
    is_quoted: bool,
    /// Its word is `NAME=VALUE`.
    is_assignment: bool,
}

/// The words of `text`. What only a running shell could do, such as a pipe, is refused.
pub(crate) fn split(text: &str) -> Result<Vec<String>, String> {
    let mut expanded = String::new();
    let mut rest = text;
    // The text from the start of the word that is being read.
    let mut word = text;
    let mut is_quoted = false;
    while let Some(first) = rest.chars().next() {
        let (piece, after) = rest.split_at(piece_length(rest, first, is_quoted));
        if first == '\\' || first == '\'' {
            expanded += piece;
        } else {
            let context = PieceContext {
                starts_word: rest.len() == word.len(),
                is_quoted,
                is_assignment: assignment(word).is_some(),
            };
            expanded += &expand(piece, context)?;
        }
        if first == '"' {
            is_quoted = !is_quoted;
        }
        if first.is_ascii_whitespace() && !is_quoted {
            word = after;
        }
        rest = after;
    }
    shell_words::split(&expanded).map_err(|error| format!("cannot split the command: {error}"))
}

/// The bytes of the next piece: an escape, a string in single quotes, or the text up to either.
fn piece_length(rest: &str, first: char, is_quoted: bool) -> usize {
    match first {
        // The backslash, and the whole character after it.
        '\\' => rest.ceil_char_boundary(2),
        '\'' if !is_quoted => match rest[1..].find('\'') {
            Some(inside) => inside + "''".len(),
            None => rest.len(),
        },
        _ => {
            let plain = rest.find(['\\', '\'', '"', ' ', '\t', '\n']).unwrap_or(rest.len());
            // A quote or a space is a piece by itself.
            plain.max(1)
        }
    }
}

/// Expands the `~` and the variables in one piece of a word, and quotes what it puts in.
fn expand(piece: &str, context: PieceContext) -> Result<String, String> {
    if needs_shell(piece, context) {
        let found = excerpt(piece);
        return Err(format!(
            "'{found}' needs a shell; put it in single quotes, or write sh -c '...'"
        ));
    }
    let with_homes = if context.starts_word && context.is_assignment {
        // As in `PATH=~/bin:~/tools`.
        piece.split_inclusive(['=', ':']).map(with_quoted_home).collect()
    } else if context.starts_word {
        with_quoted_home(piece)
    } else {
        piece.to_owned()
    };
    let look_up = |name: &str| env::var(name).map(|value| Some(quoted(&value, context)));
    match shellexpand::env_with_context(&with_homes, look_up) {
        Ok(expanded) => Ok(expanded.into_owned()),
        Err(error) => Err(format!("the variable ${} is not set", excerpt(&error.var_name))),
    }
}

/// Whether a piece has what only a running shell knows, such as `~user`, a pipe or `$(...)`.
fn needs_shell(piece: &str, context: PieceContext) -> bool {
    let names_user = context.starts_word && piece.starts_with('~') && with_home(piece) == piece;
    let has_operator = !context.is_quoted && piece.contains(['|', '&', ';', '<', '>']);
    let has_substitution = ["`", "$(", "$$"].iter().any(|mark| piece.contains(mark));
    names_user || has_operator || has_substitution
}

/// The text with the home folder in place of a `~` at its start, quoted so that it stays one word.
fn with_quoted_home(text: &str) -> String {
    let home = || Some(quote(&with_home("~")).into_owned());
    shellexpand::tilde_with_context(text, home).into_owned()
}

/// A variable's value as it is put in. It is split into words only where a shell would split it.
fn quoted(value: &str, context: PieceContext) -> String {
    if context.is_quoted {
        // The double quotes are closed before the value, and opened again after it.
        format!("\"{}\"", quote(value))
    } else if context.is_assignment {
        quote(value).into_owned()
    } else {
        join(value.split_whitespace())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_those_of_the_real_shell() {
        for text in [
            r#"a 'b c' "d e"f\ g '' "" x#y # z"#,
            r#"~ ~/x '~'/x a~ "~/x" \~"#,
            r#"$HOME ${HOME}x "$HOME/a b" '$HOME' \$HOME "\$HOME \x \" $" $ a$"#,
            r#"${NO_SUCH_VARIABLE:-4} "it's $HOME" "$HOME"x é '>' "a|b" x"#,
            "a\\\nb \\\n c",
        ] {
            let script = format!("printf '%s\\n' {text}");
            let real = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
            let real = String::from_utf8(real.stdout).unwrap();
            assert_eq!(split(text).unwrap(), Vec::from_iter(real.lines()), "{text}");
        }
    }

    #[test]
    fn what_needs_a_shell_or_an_unset_variable_is_refused() {
        for text in ["a | b", "a 2>log", "x>log", "x;y", "a &", "\"$(b)\"", "`b`", "~root", "$$"] {
            assert!(split(text).unwrap_err().contains("needs a shell"), "{text}");
        }
        for text in ["$NO_SUCH_VARIABLE/bot", "a \"${NO_SUCH_VARIABLE}\""] {
            assert_eq!(split(text).unwrap_err(), "the variable $NO_SUCH_VARIABLE is not set");
        }
        assert!(["'a", "\"a", "a '"].iter().all(|text| split(text).is_err()));
    }
}
