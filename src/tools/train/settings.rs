//! What a run of training is asked for.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::excluded::Excluded;
use crate::game::{Position, Rules, Start};
use crate::referee::openings::Openings;

#[derive(clap::Args)]
pub(crate) struct TrainingSettings {
    /// The folder for the games, and for the finished gobeta.net
    #[arg(long, value_name = "DIR")]
    pub(super) out: PathBuf,

    /// Threads to use. The net does not depend on it
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub(super) threads: u16,

    /// Decides the games and the first weights
    #[arg(long, default_value_t = 1)]
    pub(super) seed: u64,

    /// Play this many times the usual number of positions, from 0.0001 to 20
    #[arg(long, default_value_t = 1.0)]
    pub(super) scale: f64,

    /// Start from this net instead of from random weights
    #[arg(long, value_name = "NET")]
    pub(super) from: Option<PathBuf>,

    /// Keep the openings of this file out of the games, for a fair test afterwards
    #[arg(long, value_name = "FILE")]
    pub(super) exclude: Option<PathBuf>,

    /// Where the moves in that file begin: simultaneous or alternating
    #[arg(long, requires = "exclude")]
    pub(super) start: Option<Start>,
}

impl TrainingSettings {
    /// The value of `--scale`, if it is in range.
    pub(super) fn scale(&self) -> anyhow::Result<f64> {
        let scale = self.scale;
        ensure!((0.0001..=20.0).contains(&scale), "--scale must be from 0.0001 to 20, not {scale}");
        Ok(scale)
    }

    /// The flags that decide the net, with a checksum in place of each file.
    pub(super) fn flags(&self, excluded: &Excluded) -> anyhow::Result<String> {
        let mut flags = format!("--seed {} --scale {}", self.seed, self.scale);
        if let Some(path) = &self.from {
            let file = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            // What follows the header line.
            let weights = file.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default();
            flags += &format!(" --from a net with CRC {:08x}", crc32fast::hash(weights));
        }
        if let Some(crc) = excluded.checksum() {
            flags += &format!(" --exclude openings with CRC {crc:08x}");
        }
        Ok(flags)
    }

    /// Reads the openings of `--exclude`. There are none without that flag.
    pub(super) fn excluded(&self) -> anyhow::Result<Excluded> {
        let Some(path) = &self.exclude else { return Ok(Excluded::default()) };
        let openings = Openings::read(path, Rules::default(), self.start.unwrap_or_default())?;
        let excluded = Excluded::new(openings.positions());
        ensure!(
            !excluded.contains(&Position::start(Start::default())),
            "--exclude has an opening on the first board, which would keep out nearly every game; \
             take it out"
        );
        Ok(excluded)
    }
}
