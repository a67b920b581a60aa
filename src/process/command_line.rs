//! A program and its arguments, as a user writes them in one string.

use std::fmt;
use std::io::{self, ErrorKind};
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

    /// The same, with more arguments at the end.
    pub(crate) fn with(mut self, arguments: &[String]) -> CommandLine {
        self.arguments.extend_from_slice(arguments);
        self
    }

    /// Whether there is such a program. It is looked for, and not run.
    pub(crate) fn check(&self) -> io::Result<()> {
        let found = which::which(&self.program);
        found.map(drop).map_err(|_| self.explain(ErrorKind::NotFound.into()))
    }

    /// Turns the system's reason for not starting the program into one that says what to do.
    pub(super) fn explain(&self, error: io::Error) -> io::Error {
        let (program, kind) = (&self.program, error.kind());
        let cause = match kind {
            _ if which::which(program).is_ok() && kind == ErrorKind::NotFound => {
                "the interpreter on its first line is missing".to_owned()
            }
            _ if which::which(program).is_ok() => error.to_string(),
            _ if which::which(Path::new(".").join(program)).is_ok() => {
                format!("it is not on the PATH; write ./{program}")
            }
            _ if Path::new(program).exists() => {
                "it is not an executable file; use chmod +x, or name its interpreter".to_owned()
            }
            _ => "not found; check the path, and quote one that has spaces".to_owned(),
        };
        io::Error::new(kind, format!("cannot start '{}': {cause}", program.escape_debug()))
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
