//! A program and its arguments, as a user writes them in one string.

use std::fmt;
use std::io;
use std::path::Path;
use std::process::Command;
use std::str::FromStr;

/// Words are split and quoted as in a POSIX shell, but no shell runs them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CommandLine {
    program: String,
    arguments: Vec<String>,
}

impl CommandLine {
    pub(crate) fn new(
        program: impl Into<String>,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> CommandLine {
        let arguments = arguments.into_iter().map(Into::into).collect();
        CommandLine { program: program.into(), arguments }
    }

    /// This very program, which is an engine when it has no arguments.
    pub(crate) fn own() -> io::Result<CommandLine> {
        Ok(CommandLine::new(std::env::current_exe()?.to_string_lossy(), [""; 0]))
    }

    pub(crate) fn program(&self) -> &str {
        &self.program
    }

    pub(super) fn to_command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
    }
}

impl FromStr for CommandLine {
    type Err = String;

    fn from_str(text: &str) -> Result<CommandLine, String> {
        // A path with spaces or backslashes needs no second pair of quotes.
        if Path::new(text).is_file() {
            return Ok(CommandLine::new(text, [""; 0]));
        }
        let words = shell_words::split(text)
            .map_err(|_| "expected a command line, found a quote that is never closed")?;
        let (program, arguments) =
            words.split_first().ok_or("expected a command line, found nothing")?;
        Ok(CommandLine::new(program, arguments))
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&shell_words::join([&self.program].into_iter().chain(&self.arguments)))
    }
}
