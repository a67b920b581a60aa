//! The person's lines: edited on a terminal, and read plainly from a pipe or a file.

use std::io::{self, ErrorKind, IsTerminal, StdinLock, Write};

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::io::{LineReader, excerpt};

pub(crate) enum Input {
    Edited(Box<DefaultEditor>),
    Plain(LineReader<StdinLock<'static>>),
}

impl Input {
    pub(crate) fn open() -> Input {
        let config = Config::builder().auto_add_history(true).build();
        let on_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        match on_terminal.then(|| DefaultEditor::with_config(config)) {
            Some(Ok(editor)) => Input::Edited(Box::new(editor)),
            _ => Input::Plain(LineReader::new(io::stdin().lock())),
        }
    }

    /// The next line. It is `None` at the end of input, and after Ctrl-C at the prompt.
    pub(super) fn read(&mut self, prompt: &str, out: &mut dyn Write) -> io::Result<Option<String>> {
        out.flush()?;
        match self {
            Input::Edited(editor) => match editor.readline(prompt) {
                Ok(line) => Ok(Some(line)),
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
                Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                    Ok(Some(char::REPLACEMENT_CHARACTER.into()))
                }
                Err(error) => Err(io::Error::other(error)),
            },
            Input::Plain(lines) => {
                write!(out, "{prompt}")?;
                out.flush()?;
                let line = lines.next().transpose()?.map(|line| line.text);
                // No terminal has echoed the line into the output.
                writeln!(out, "{}", excerpt(line.as_deref().unwrap_or_default().trim()))?;
                Ok(line)
            }
        }
    }
}
