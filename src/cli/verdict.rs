//! The exit codes of the commands that judge a match.

use std::process::ExitCode;

use super::output::{EXIT_ERROR, complain, note};
use crate::io::EXIT_INTERRUPTED;
use crate::referee::tournament::{Conclusion, View};

const EXIT_H0: u8 = 1;
const EXIT_UNDECIDED: u8 = 3;
pub(super) const EXIT_FORFEIT: u8 = 4;

/// The exit code for how a match ended. It is 0 only if the SPRT accepted H1 or, with no SPRT, if
/// all games were played. If the match has no result, this also prints why.
pub(super) fn exit_code(view: &View, fails_on_forfeit: bool) -> ExitCode {
    if let Err(error) = view.check_result() {
        complain(&error);
    }
    ExitCode::from(match view.conclusion(fails_on_forfeit) {
        Conclusion::Passed => 0,
        Conclusion::H0 => EXIT_H0,
        Conclusion::NoResult => EXIT_ERROR,
        Conclusion::Undecided => EXIT_UNDECIDED,
        Conclusion::Forfeited => EXIT_FORFEIT,
    })
}

/// Says that the run was interrupted, and gives the code for that.
pub(super) fn interrupted() -> ExitCode {
    note("Interrupted. The same command resumes.");
    ExitCode::from(EXIT_INTERRUPTED)
}
