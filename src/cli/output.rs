//! Where results go: standard output, which may be closed, and the files that flags name.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use serde::Serialize;

use crate::io::{OutputFile, advice_for, sanitise};
use crate::referee::openings::is_list;
use crate::referee::report::is_junit;
use crate::tools::check::suite::is_suite;

/// The exit code of a wrong call, or of an error that kept a command from doing its job.
pub(super) const EXIT_ERROR: u8 = 2;

pub(super) const JUNIT: OutputFile = OutputFile::new("--junit", is_junit);
pub(super) const OPENINGS: OutputFile = OutputFile::new("--out", is_list).also_handmade();
pub(super) const SUITE: OutputFile = OutputFile::new("--out", is_suite).also_handmade();
#[cfg(feature = "train")]
pub(super) const GUIDE: OutputFile =
    OutputFile::new("--out", |text| text.starts_with("gobeta guide "));

/// Prints a result as JSON, or as text.
pub(super) fn show(value: &(impl Serialize + Display), json: bool) -> anyhow::Result<()> {
    let text = if json { serde_json::to_string_pretty(value)? + "\n" } else { value.to_string() };
    print(&text)?;
    Ok(())
}

/// As `show`, for one of many results, whose JSON takes a line. Says whether anyone is still reading.
pub(super) fn show_next(value: &(impl Serialize + Display), json: bool) -> io::Result<bool> {
    let text = if json { serde_json::to_string(value)? + "\n" } else { value.to_string() };
    print(&text)
}

/// Prints `text`, and says whether anyone is still reading.
///
/// A reader that leaves early, as `head` does, must not turn the exit code into a success.
pub(super) fn print(text: &str) -> io::Result<bool> {
    match io::stdout().write_all(text.as_bytes()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(error),
    }
}

/// Tells the person something on standard error. If that is closed, it is no reason to stop.
pub(super) fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

pub(super) fn warn(warning: String) {
    note(format!("warning: {warning}"));
}

/// Prints an error with its causes on standard error, and returns the message as printed, without
/// its `error:`.
pub(super) fn complain(error: &anyhow::Error) -> String {
    let message = format!("{error:#}{}", advice_for(error.as_ref()));
    // Any error may quote a file or a name. Some take several lines to point at the fault.
    let safe_lines = Vec::from_iter(message.lines().map(sanitise));
    let words = safe_lines.join("\n");
    note(format!("error: {words}"));
    words
}
