//! What `match` and `report` share: the printed results and the exit codes.

use std::process::ExitCode;

use super::output;
use crate::stats::{Summary, Verdict};

const EXIT_H0: u8 = 1;
const EXIT_UNDECIDED: u8 = 3;
const EXIT_FORFEIT: u8 = 4;

pub(super) fn print(summary: &Summary, json: bool) -> anyhow::Result<()> {
    let text =
        if json { serde_json::to_string_pretty(summary)? + "\n" } else { summary.to_string() };
    output::print(&text)?;
    Ok(())
}

/// With `by_verdict`, only H1 is a success, or without a test, only a match with all its games.
pub(super) fn exit_code(
    summary: &Summary,
    by_verdict: bool,
    lacks_games: bool,
    fail_on_forfeit: bool,
) -> ExitCode {
    let unfinished = summary.planned.is_some_and(|planned| summary.games < planned);
    ExitCode::from(match summary.sprt.as_ref().map(|test| test.verdict) {
        _ if fail_on_forfeit && summary.forfeits() > 0 => EXIT_FORFEIT,
        _ if lacks_games || by_verdict && summary.has_surplus() => EXIT_UNDECIDED,
        Some(Some(Verdict::H0)) if by_verdict => EXIT_H0,
        Some(None) if by_verdict => EXIT_UNDECIDED,
        None if by_verdict && unfinished => EXIT_UNDECIDED,
        _ => 0,
    })
}
