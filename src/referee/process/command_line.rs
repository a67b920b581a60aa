//! A program and its arguments, as a user writes them in one string.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf, is_separator};
use std::process::Command;
use std::str::FromStr;

use super::programs::{find_installed, find_on};
#[cfg(unix)]
use super::split_posix::split;
#[cfg(windows)]
use super::split_windows::split;
use super::words::assignment;
use crate::io::{excerpt, with_advice};

const NOT_FOR_WINDOWS: &str =
    "it is not an executable file; name its interpreter, as in \"python bot.py\"";
#[cfg(windows)]
const BAD_FORMATS: [u32; 2] = [
    windows_sys::Win32::Foundation::ERROR_BAD_EXE_FORMAT,
    windows_sys::Win32::Foundation::ERROR_EXE_MACHINE_TYPE_MISMATCH,
];

/// Words are split and quoted as in this system's shell, but no shell runs them.
///
/// It is printed and stored with POSIX quotes everywhere, so that any system can read it back.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CommandLine {
    program: String,
    arguments: Vec<String>,
    /// Variables that it gets besides ours.
    pub(crate) env: BTreeMap<String, String>,
    /// The folder that it starts in, if not ours.
    pub(crate) dir: Option<PathBuf>,
    /// Further programs on our PATH, by name, whose installations its sandbox shows.
    pub(crate) tools: Vec<String>,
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
        let (program, arguments) = words.split_first()?;
        Some(CommandLine::new(program, arguments))
    }

    /// This very program, which is an engine when it has no arguments.
    pub(crate) fn own() -> io::Result<CommandLine> {
        Ok(CommandLine::without_arguments(&std::env::current_exe()?.to_string_lossy()))
    }

    fn without_arguments(program: &str) -> CommandLine {
        CommandLine { program: program.to_owned(), ..CommandLine::default() }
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

    /// Where a program is: in its folder, or if it has a bare name, on the PATH.
    pub(crate) fn find(&self, program: &str) -> Option<PathBuf> {
        if program.contains(is_separator) {
            return self.in_folder(program);
        }
        let on_path = self.on_path(program);
        // On Windows, people start a program in the current folder by its bare name.
        if on_path.is_none() && (self.dir.is_some() || cfg!(windows)) {
            return self.in_folder(program);
        }
        on_path
    }

    fn in_folder(&self, program: &str) -> Option<PathBuf> {
        which::which(Path::new(".").join(self.path(program))).ok()
    }

    fn on_path(&self, program: &str) -> Option<PathBuf> {
        match self.env.get("PATH") {
            Some(own_path) => find_on(program, own_path.as_ref()),
            None => find_installed(program),
        }
    }

    /// Fails unless the program's name leads to exactly one file. The program is not run.
    pub(crate) fn check(&self) -> io::Result<()> {
        match self.locate() {
            Ok(_) => Ok(()),
            Err(cause) => Err(self.error(ErrorKind::NotFound, &cause)),
        }
    }

    /// The program's file, if it can be started.
    pub(super) fn runnable(&self) -> io::Result<PathBuf> {
        let program = self.locate().map_err(|cause| self.error(ErrorKind::NotFound, &cause))?;
        match self.script_fault(&program) {
            Some(cause) => Err(self.error(ErrorKind::InvalidData, &cause)),
            None => Ok(program),
        }
    }

    /// The command that starts it, without its variables.
    pub(super) fn to_command(&self) -> io::Result<Command> {
        let program = self.runnable()?;
        // Systems differ on whether a relative program is taken from the old folder or the new.
        // Windows would also search by rules of its own, and might start another file than we found.
        let mut command = if self.dir.is_some() || cfg!(windows) {
            Command::new(std::path::absolute(program)?)
        } else {
            Command::new(&self.program)
        };
        command.args(&self.arguments);
        if let Some(dir) = &self.dir {
            command.current_dir(dir);
        }
        Ok(command)
    }

    /// The program's file, or why there is not exactly one.
    fn locate(&self) -> Result<PathBuf, String> {
        if let Some(dir) = &self.dir
            && !dir.is_dir()
        {
            return Err(format!("there is no folder {}", dir.display()));
        }
        let Some(found) = self.find(&self.program) else { return Err(self.why_not_found()) };
        if cfg!(windows) && !starts_on_windows(&found) {
            return Err(NOT_FOR_WINDOWS.to_owned());
        }
        let local = self.in_folder(&self.program).unwrap_or_else(|| self.path(&self.program));
        // Either guess could run an entry's own file in place of the one that confines it.
        if let Some(dir) = &self.dir
            && local.is_file()
            && found.canonicalize().ok() != local.canonicalize().ok()
        {
            return Err(format!(
                "it is both on the PATH and in {}; write {} or ./{}",
                dir.display(),
                found.display(),
                excerpt(&self.program)
            ));
        }
        Ok(found)
    }

    /// The likeliest reason that the program was not found, with what to do about it.
    fn why_not_found(&self) -> String {
        let name = excerpt(&self.program);
        let local = self.path(&self.program);
        if self.find(&format!("./{name}")).is_some() {
            format!("it is not on the PATH; write ./{name}")
        } else if local.is_dir() {
            "it is a folder".to_owned()
        } else if local.exists() && cfg!(windows) {
            NOT_FOR_WINDOWS.to_owned()
        } else if local.exists() {
            "it is not an executable file; use chmod +x, or name its interpreter".to_owned()
        } else if let Some(dir) = &self.dir {
            format!("not found from its folder, {}", dir.display())
        } else {
            "not found; check the path, and quote one that has spaces".to_owned()
        }
    }

    /// What is wrong with a script's first line, if anything. The system would give a misleading
    /// reason for not starting it.
    fn script_fault(&self, program: &Path) -> Option<String> {
        if cfg!(windows) {
            // It reads no such line.
            return None;
        }
        let line = first_line(program)?;
        let has_crlf = if line.starts_with("#!") {
            line.ends_with('\r')
        } else {
            self.first_line_of_shell_script(program).is_some_and(|line| line.ends_with('\r'))
        };
        if has_crlf {
            return Some("the script has Windows line ends (CRLF); save it with LF".to_owned());
        }
        if line.starts_with("\u{feff}#!") {
            return Some("a byte-order mark hides its #! line; save it without one".to_owned());
        }
        let interpreter = line.strip_prefix("#!")?.split_whitespace().next()?;
        if !self.path(interpreter).exists() {
            let name = excerpt(interpreter);
            return Some(format!("the interpreter on its first line, {name}, is missing"));
        }
        None
    }

    /// The first line of `bot.sh` in a command such as `sh bot.sh`. `None` if the program is no
    /// shell, or its first argument is no file.
    fn first_line_of_shell_script(&self, program: &Path) -> Option<String> {
        let is_shell = ["sh", "bash", "dash", "zsh"].iter().any(|name| program.ends_with(name));
        if !is_shell {
            return None;
        }
        first_line(&self.path(self.arguments.first()?))
    }

    /// Adds what to do to the system's reason for not starting a program that is there.
    pub(super) fn explain(&self, error: io::Error) -> io::Error {
        #[cfg(unix)]
        if error.raw_os_error() == Some(libc::ENOEXEC) {
            let cause = "it is neither a program for this machine nor a script with a #! line";
            return self.error(ErrorKind::InvalidData, cause);
        }
        #[cfg(windows)]
        if error.raw_os_error().is_some_and(|code| BAD_FORMATS.contains(&code.cast_unsigned())) {
            return self.error(ErrorKind::InvalidData, NOT_FOR_WINDOWS);
        }
        match error.kind() {
            kind @ ErrorKind::NotFound => self.error(kind, "the loader that it needs is missing"),
            kind => self.error(kind, &with_advice(&error)),
        }
    }

    fn error(&self, kind: ErrorKind, cause: &str) -> io::Error {
        io::Error::new(kind, format!("cannot start '{}': {cause}", self.program.escape_debug()))
    }
}

/// Whether Windows can start this file, by its ending. A search for a program there finds a file
/// with any ending.
fn starts_on_windows(file: &Path) -> bool {
    let Some(ending) = file.extension() else { return true };
    ["exe", "com", "bat", "cmd"].iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// As much of a plain file's first line as Linux looks at, without its LF.
fn first_line(path: &Path) -> Option<String> {
    if !path.is_file() {
        return None;
    }
    let mut start = Vec::new();
    File::open(path).ok()?.take(256).read_to_end(&mut start).ok()?;
    String::from_utf8_lossy(&start).split('\n').next().map(str::to_owned)
}

impl FromStr for CommandLine {
    type Err = String;

    fn from_str(text: &str) -> Result<CommandLine, String> {
        // A path with spaces or backslashes needs no second pair of quotes.
        if Path::new(text).is_file() {
            return Ok(CommandLine::without_arguments(text));
        }
        let words = split(text)?;
        let mut env = BTreeMap::new();
        let mut rest = words.as_slice();
        while let [first, others @ ..] = rest
            && let Some((name, value)) = assignment(first)
        {
            env.insert(name.to_owned(), value.to_owned());
            rest = others;
        }
        let (program, arguments) =
            rest.split_first().ok_or("expected a command line, found nothing")?;
        Ok(CommandLine { env, ..CommandLine::new(program, arguments) })
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&shell_words::join([&self.program].into_iter().chain(&self.arguments)))
    }
}
