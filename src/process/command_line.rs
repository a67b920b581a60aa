//! A program and its arguments, as a user writes them in one string.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf, is_separator};
use std::process::Command;
use std::str::FromStr;

use super::words::{assignment, split};
use crate::io::with_advice;

/// Words are split and quoted as in a POSIX shell, but no shell runs them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CommandLine {
    program: String,
    arguments: Vec<String>,
    /// Variables that it gets besides ours.
    pub(crate) env: BTreeMap<String, String>,
    /// The folder that it starts in, if not ours.
    pub(crate) dir: Option<PathBuf>,
}

impl CommandLine {
    pub(crate) fn new(
        program: impl Into<String>,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> CommandLine {
        let arguments = arguments.into_iter().map(Into::into).collect();
        CommandLine { program: program.into(), arguments, ..CommandLine::default() }
    }

    /// Reads back what `Display` printed, in which nothing is left to expand.
    pub(crate) fn from_printed(text: &str) -> Option<CommandLine> {
        let words = shell_words::split(text).ok()?;
        words.split_first().map(|(program, arguments)| CommandLine::new(program, arguments))
    }

    /// This very program, which is an engine when it has no arguments.
    pub(crate) fn own() -> io::Result<CommandLine> {
        Ok(CommandLine::new(std::env::current_exe()?.to_string_lossy(), [""; 0]))
    }

    pub(crate) fn program(&self) -> &str {
        &self.program
    }

    pub(crate) fn arguments(&self) -> &[String] {
        &self.arguments
    }

    /// The same, with more arguments at the end.
    pub(crate) fn with(mut self, arguments: &[String]) -> CommandLine {
        self.arguments.extend_from_slice(arguments);
        self
    }

    /// A path as the running program sees it.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.dir.as_deref().unwrap_or(Path::new("")).join(name)
    }

    /// Where a program is. With a folder of its own, it is looked for there first.
    pub(crate) fn find(&self, program: &str) -> Option<PathBuf> {
        let paths = self.env.get("PATH").map(Into::into).or_else(|| std::env::var_os("PATH"));
        let own = self.dir.as_ref().and_then(|dir| which::which(dir.join(program)).ok());
        // A file there that cannot be run must not let one of ours play in its place.
        if self.dir.is_some() && program.contains(is_separator) && self.path(program).exists() {
            return own;
        }
        own.or_else(|| which::which_in(program, paths, std::env::current_dir().ok()?).ok())
    }

    /// Whether there is such a program. It is looked for, and not run.
    pub(crate) fn check(&self) -> io::Result<()> {
        let has_folder = self.dir.as_deref().is_none_or(Path::is_dir);
        let found = self.find(&self.program).filter(|_| has_folder);
        found.map(drop).ok_or_else(|| self.explain(ErrorKind::NotFound.into()))
    }

    /// Turns the system's reason for not starting the program into one that says what to do.
    pub(super) fn explain(&self, error: io::Error) -> io::Error {
        let (program, kind) = (&self.program, error.kind());
        #[cfg(unix)]
        let kind =
            if error.raw_os_error() == Some(libc::ENOEXEC) { ErrorKind::InvalidData } else { kind };
        let cause = match (&self.dir, self.find(program)) {
            (Some(dir), _) if !dir.is_dir() => format!("there is no folder {}", dir.display()),
            (_, Some(_)) if kind == ErrorKind::NotFound => {
                "the interpreter on its first line is missing".to_owned()
            }
            (_, Some(_)) => with_advice(error.to_string()),
            _ if self.find(&format!("./{program}")).is_some() => {
                format!("it is not on the PATH; write ./{program}")
            }
            _ if self.path(program).exists() => {
                "it is not an executable file; use chmod +x, or name its interpreter".to_owned()
            }
            _ => "not found; check the path, and quote one that has spaces".to_owned(),
        };
        io::Error::new(kind, format!("cannot start '{}': {cause}", program.escape_debug()))
    }

    pub(super) fn to_command(&self) -> Command {
        // Systems differ on whether a relative program is taken from the old folder or the new.
        let found = self.dir.as_ref().and_then(|_| self.find(&self.program));
        let mut command = Command::new(found.unwrap_or_else(|| (&self.program).into()));
        command.args(&self.arguments).envs(&self.env);
        if let Some(dir) = &self.dir {
            command.current_dir(dir);
        }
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
        let words = split(text)?;
        let set = Vec::from_iter(words.iter().map_while(|word| assignment(word)));
        let (program, arguments) =
            words[set.len()..].split_first().ok_or("expected a command line, found nothing")?;
        let env = set.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Ok(CommandLine { env, ..CommandLine::new(program, arguments) })
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&shell_words::join([&self.program].into_iter().chain(&self.arguments)))
    }
}
