//! The person's lines: edited on a terminal, and read plainly from a pipe or a file.

use std::io::{self, ErrorKind, IsTerminal, Write};

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::io::{LineBuffer, MAX_LINE, excerpt};

const BYTE_ORDER_MARK: char = '\u{feff}';

pub(crate) enum Input {
    Edited(Box<DefaultEditor>),
    Plain(LineBuffer),
}

impl Input {
    /// Standard input, with line editing if both it and the output are a terminal.
    pub(crate) fn open() -> Input {
        let config = Config::builder().auto_add_history(true).build();
        let on_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        if on_terminal && let Ok(editor) = DefaultEditor::with_config(config) {
            return Input::Edited(Box::new(editor));
        }
        // A `LineReader` waits for three bytes, to look for a mark, and a move may have two.
        Input::Plain(LineBuffer::new(MAX_LINE))
    }

    /// The next line. It is `None` at the end of input, and after Ctrl-C at the prompt.
    pub(super) fn read(&mut self, prompt: &str, out: &mut dyn Write) -> io::Result<Option<String>> {
        out.flush()?;
        match self {
            Input::Edited(editor) => match editor.readline(prompt) {
                Ok(line) => Ok(Some(line)),
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
                // Bytes that are not UTF-8 make a line that is no command, and the game goes on.
                Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                    Ok(Some(char::REPLACEMENT_CHARACTER.into()))
                }
                Err(error) => Err(io::Error::other(error)),
            },
            Input::Plain(lines) => {
                write!(out, "{prompt}")?;
                out.flush()?;
                let line = lines.read(&mut io::stdin().lock())?.or_else(|| lines.finish());
                let line =
                    line.map(|line| line.text.trim_start_matches(BYTE_ORDER_MARK).to_owned());
                // No terminal has echoed the line into the output.
                writeln!(out, "{}", excerpt(line.as_deref().unwrap_or_default().trim()))?;
                Ok(line)
            }
        }
    }
}
