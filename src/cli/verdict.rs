//! What `match` and `report` share: the flags of the SPRT, and the exit codes.

use std::process::ExitCode;

use crate::records::{Model, Sprt};
use crate::stats::{Summary, Verdict};

const EXIT_H0: u8 = 1;
const EXIT_UNDECIDED: u8 = 3;
pub(super) const EXIT_FORFEIT: u8 = 4;

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Sequential test")]
pub(super) struct SprtFlags {
    /// Test whether the first engine is ELO0 (H0) or ELO1 (H1) stronger than the second
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = hypotheses)]
    pub(super) sprt: Option<[f64; 2]>,

    /// The chance of accepting H1 when H0 holds [default: 0.05]
    #[arg(long, value_name = "P")]
    pub(super) alpha: Option<f64>,

    /// The chance of accepting H0 when H1 holds [default: 0.05]
    #[arg(long, value_name = "P")]
    pub(super) beta: Option<f64>,

    /// The scale of ELO0 and ELO1 [default: normalized]
    #[arg(long, value_name = "MODEL")]
    pub(super) sprt_model: Option<Model>,
}

fn hypotheses(text: &str) -> Result<[f64; 2], &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    text.split_once(',')
        .and_then(|(elo0, elo1)| Some([number(elo0)?, number(elo1)?]))
        .ok_or("expected two numbers with a comma between them, such as 0,5")
}

impl SprtFlags {
    pub(super) fn test(self, stored: Option<Sprt>) -> anyhow::Result<Option<Sprt>> {
        Sprt::choose(self.sprt, [self.alpha, self.beta], self.sprt_model, stored)
    }
}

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
