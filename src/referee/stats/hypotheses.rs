//! The settings of a sequential test, which are stored with its match.

use std::fmt;

use anyhow::ensure;
use serde::{Deserialize, Serialize};

/// The widest hypothesis, in Elo.
const MAX_ELO: f64 = 500.0;

/// The scale that the hypotheses are on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum EloScale {
    /// Normalised Elo, on which a test's length does not depend on the draw rate
    #[value(alias = "normalised")]
    #[serde(alias = "normalised")]
    Normalized,
    /// Ordinary Elo
    Logistic,
}

/// A test of H0, that the first engine is `elo0` stronger, against H1, that it is `elo1` stronger.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub(crate) elo0: f64,
    pub(crate) elo1: f64,
    /// The chance of accepting H1 when H0 holds.
    pub(crate) alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    pub(crate) beta: f64,
    pub(crate) model: EloScale,
}

impl Default for Sprt {
    fn default() -> Sprt {
        Sprt { elo0: 0.0, elo1: 5.0, alpha: 0.05, beta: 0.05, model: EloScale::Normalized }
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if self.model == EloScale::Normalized { "nElo" } else { "Elo" };
        write!(f, "{} against {} {unit}", self.elo0, self.elo1)
    }
}

impl Sprt {
    /// Refuses hypotheses that are out of order or out of range, and error rates that are out of
    /// range.
    pub(crate) fn check(&self) -> anyhow::Result<()> {
        let &Sprt { elo0, elo1, alpha, beta, .. } = self;
        ensure!(
            -MAX_ELO <= elo0 && elo0 < elo1 && elo1 <= MAX_ELO,
            "expected --sprt with ELO0 below ELO1, both within {MAX_ELO} of 0, found {elo0},{elo1}"
        );
        ensure!(
            [alpha, beta].iter().all(|chance| (1e-9..0.5).contains(chance)),
            "expected --alpha and --beta above 0 and below 0.5, found {alpha} and {beta}"
        );
        Ok(())
    }
}
