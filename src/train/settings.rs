//! What a run of training is asked for.

use std::path::PathBuf;

use anyhow::ensure;

use super::excluded::Excluded;
use super::recipe::{GENERATIONS, Generation, adaptation, refinement};
use crate::openings::Openings;
use crate::rules::{Position, Rules, Start};
use crate::settings::RulesFlags;

#[derive(clap::Args)]
pub(crate) struct Settings {
    /// The folder for the games, and for uncounted.net and owner.net, or passing.net
    #[arg(long, value_name = "DIR")]
    pub(super) out: PathBuf,

    /// Threads for self-play. The nets do not depend on it
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub(super) threads: u16,

    /// Decides the games and the first weights
    #[arg(long, default_value_t = 1)]
    pub(super) seed: u64,

    /// Play this many times the usual number of positions, from 0.0001 to 20
    #[arg(long, default_value_t = 1.0)]
    pub(super) scale: f64,

    /// Start from this net, and make only the one for the rules that the flags give
    #[arg(long, value_name = "NET")]
    pub(super) from: Option<PathBuf>,

    /// With --from: train at length, with its own weights for each phase of the game
    #[arg(long, requires = "from")]
    pub(super) refine: bool,

    /// Keep the openings of this file out of the games, for a fair test afterwards
    #[arg(long, value_name = "FILE")]
    pub(super) exclude: Option<PathBuf>,

    /// Where the moves in that file begin: simultaneous or alternating
    #[arg(long, requires = "exclude")]
    pub(super) start: Option<Start>,

    #[command(flatten)]
    pub(super) rules: RulesFlags,
}

impl Settings {
    pub(super) fn generations(&self) -> anyhow::Result<Vec<Generation>> {
        let (rules, scale) = (self.rules.rules(), self.scale);
        ensure!(
            self.from.is_some() || rules == Rules::default(),
            "a net for other rules starts from one for these; give --from NET"
        );
        ensure!((0.0001..=20.0).contains(&scale), "--scale must be from 0.0001 to 20, not {scale}");
        Ok(match self.from {
            None => GENERATIONS.to_vec(),
            Some(_) if self.refine => refinement(rules, scale),
            Some(_) => adaptation(rules).to_vec(),
        })
    }

    pub(super) fn excluded(&self) -> anyhow::Result<Excluded> {
        let Some(path) = &self.exclude else { return Ok(Excluded::default()) };
        let openings = Openings::read(path, self.rules.rules(), self.start.unwrap_or_default())?;
        let excluded = Excluded::new(openings.positions());
        ensure!(
            !excluded.contains(&Position::start(Start::default())),
            "--exclude has an opening on the first board, which would keep out nearly every game; \
             take it out"
        );
        Ok(excluded)
    }
}
