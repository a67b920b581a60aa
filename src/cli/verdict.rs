//! What `match` and `report` share: the exit codes.

use std::process::ExitCode;

use crate::stats::{Summary, Verdict};

const EXIT_H0: u8 = 1;
const EXIT_UNDECIDED: u8 = 3;
pub(super) const EXIT_FORFEIT: u8 = 4;

/// Only H1 is a success, or without a test, only all the games. No result is an error.
pub(super) fn exit_code(summary: &Summary, fail_on_forfeit: bool) -> anyhow::Result<ExitCode> {
    summary.check_result()?;
    Ok(ExitCode::from(match summary.sprt.as_ref().map(|test| test.verdict) {
        _ if fail_on_forfeit && summary.forfeits() > 0 => EXIT_FORFEIT,
        Some(Some(Verdict::H1)) => 0,
        Some(Some(Verdict::H0)) => EXIT_H0,
        None if summary.is_complete() => 0,
        _ => EXIT_UNDECIDED,
    }))
}
