//! Splits a command into words as people type it in `cmd` and PowerShell.
//!
//! A backslash is part of a path, and escapes nothing. Inside quotes, a doubled quote is a quote.

use std::env;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::words::with_home;
use crate::io::excerpt;

const OPERATORS: [char; 4] = ['|', '&', '<', '>'];

/// `%NAME%` or `$env:NAME`, at the start of a text.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:%(?<cmd>[\w()]+)%|\$(?i:env):(?<powershell>\w+))").expect("it is valid")
});

/// The words of `text`. What only a running shell could do, such as a pipe, is refused.
pub(crate) fn split(text: &str) -> Result<Vec<String>, String> {
    let mut reader = WordReader { rest: text.trim_start(), word: String::new() };
    let mut words = Vec::new();
    while !reader.rest.is_empty() {
        reader.read_word()?;
        words.push(std::mem::take(&mut reader.word));
        reader.rest = reader.rest.trim_start();
    }
    Ok(words)
}

struct WordReader<'a> {
    rest: &'a str,
    word: String,
}

impl WordReader<'_> {
    /// Moves the next word from `rest` to `word`, without its quotes and with its variables
    /// expanded.
    fn read_word(&mut self) -> Result<(), String> {
        if self.rest.starts_with("~\\") || self.rest.starts_with("~/") {
            self.word = with_home("~");
            self.rest = &self.rest[1..];
        }
        loop {
            if self.read_variable()? {
                continue;
            }
            // Anywhere else it is an apostrophe, as in `C:\Users\O'Neil`.
            let may_open_single = self.word.is_empty() || self.word.ends_with('=');
            match self.take() {
                None => return Ok(()),
                Some(letter) if letter.is_whitespace() => return Ok(()),
                Some('"') => self.read_quoted('"')?,
                Some('\'') if may_open_single => self.read_quoted('\'')?,
                Some(letter) if OPERATORS.contains(&letter) => {
                    return Err(format!(
                        "'{letter}' needs a shell; put it in quotes, or run a .cmd file"
                    ));
                }
                Some(letter) => self.word.push(letter),
            }
        }
    }

    /// Reads up to the closing `quote`, and past it.
    fn read_quoted(&mut self, quote: char) -> Result<(), String> {
        loop {
            if quote == '"' && self.read_variable()? {
                continue;
            }
            let letter = self.take().ok_or("cannot split the command: missing closing quote")?;
            if letter == quote {
                if !self.rest.starts_with(quote) {
                    return Ok(());
                }
                // A doubled quote stands for one.
                self.take();
            }
            self.word.push(letter);
        }
    }

    /// If a variable comes next, reads it and adds its value to the word. Returns whether one did.
    /// The value is not split, since paths here often have spaces.
    fn read_variable(&mut self) -> Result<bool, String> {
        if !self.rest.starts_with(['%', '$']) {
            return Ok(false);
        }
        let Some(found) = VARIABLE.captures(self.rest) else { return Ok(false) };
        let Some(name) = found.name("cmd").or(found.name("powershell")) else { return Ok(false) };
        let Ok(value) = env::var(name.as_str()) else {
            return Err(format!("the variable {} is not set", excerpt(&found[0])));
        };
        self.word += &value;
        self.rest = &self.rest[found[0].len()..];
        Ok(true)
    }

    fn take(&mut self) -> Option<char> {
        let mut letters = self.rest.chars();
        let letter = letters.next()?;
        self.rest = letters.as_str();
        Some(letter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, words: &[&str]) {
        assert_eq!(split(text).unwrap(), words);
    }

    #[test]
    fn backslashes_stay_and_quotes_join() {
        check(r" python  .\bot.py ", &["python", r".\bot.py"]);
        check(r#""C:\Program Files\a.exe" "C:\b c\""#, &[r"C:\Program Files\a.exe", r"C:\b c\"]);
        check(r"\\host\c$\bot C:\O'Neil\é", &[r"\\host\c$\bot", r"C:\O'Neil\é"]);
        check(r"java -cp a;b\* A$B 50% #", &["java", "-cp", r"a;b\*", "A$B", "50%", "#"]);
        check(r#"'a b' --x='c d' "" 'it''s' "a""|""#, &["a b", "--x=c d", "", "it's", "a\"|"]);
        check("", &[]);
    }

    #[test]
    fn variables_and_the_home_folder_are_put_in_except_in_single_quotes() {
        let path = env::var("PATH").unwrap();
        let longer = format!(r"{path}\a b");
        check(r#"%PATH% "$Env:PATH\a b" '%PATH%'"#, &[&path, &longer, "%PATH%"]);
        check(r"~\bot ~a a~", &[&format!(r"{}\bot", with_home("~")), "~a", "a~"]);
    }

    #[test]
    fn what_needs_a_shell_or_an_unset_variable_is_refused() {
        for (text, cause) in [
            ("a | b", "needs a shell"),
            ("a 2>log", "needs a shell"),
            (r"%NO_SUCH_VARIABLE%\bot", "the variable %NO_SUCH_VARIABLE% is not set"),
            ("a $env:NO_SUCH_VARIABLE", "is not set"),
            ("\"a", "closing quote"),
            ("a 'b", "closing quote"),
        ] {
            assert!(split(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
