//! The settings of the games themselves, whoever plays them. Each field is a flag and a key.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::rules::RulesFlags;
use super::value::{Switch, Within, Written};
use crate::game::{MAX_BEANS, Start};
use crate::referee::process::Cores;

const GAMES: &str = "Games";

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct GameSettings {
    /// How a game starts: simultaneous or alternating [default: simultaneous]
    #[arg(long, help_heading = GAMES)]
    pub(crate) start: Option<Written<Start>>,

    #[command(flatten, next_help_heading = GAMES)]
    #[serde(flatten)]
    pub(crate) rules: RulesFlags,

    /// A file with a position or a list of moves on each line, or builtin for 5000 level
    /// positions. Each is played from both sides
    #[arg(long, help_heading = GAMES, value_name = "FILE")]
    pub(crate) openings: Option<PathBuf>,

    /// Make a level opening for each pair from the seed, so that no game shows another's
    #[arg(long, help_heading = GAMES, num_args = 0, default_missing_value = "on")]
    pub(crate) fresh_openings: Option<Switch>,

    /// With --fresh-openings, begin every other pair with the race, on a board whose sides are alike
    #[arg(long, help_heading = GAMES, num_args = 0, default_missing_value = "on")]
    pub(crate) fresh_races: Option<Switch>,

    /// Take the openings in the file's order, instead of shuffling them
    #[arg(long, help_heading = GAMES, num_args = 0, default_missing_value = "on")]
    pub(crate) in_order: Option<Switch>,

    /// Decides the order of the openings, and all else that is left to chance [default: 1]
    #[arg(long, help_heading = GAMES, value_name = "N")]
    pub(crate) seed: Option<Within<0, { u64::MAX }>>,

    /// End a game once its result is proved. Proofs are tried when at most this many beans are live
    #[arg(long, help_heading = GAMES, value_name = "BEANS")]
    pub(crate) adjudicate: Option<Within<1, { MAX_BEANS as u64 }>>,

    /// How many games to play at once [default: 1]
    #[arg(long, help_heading = GAMES, value_name = "N")]
    pub(crate) concurrency: Option<Within<1, 1024>>,

    /// Pin each game's engines to cores of their own, from all or from a list such as 2-7
    #[arg(long, help_heading = GAMES, value_name = "CORES")]
    #[arg(num_args = 0..=1, default_missing_value = "all")]
    pub(crate) affinity: Option<Written<Affinity>>,
}

/// The cores that the games share.
#[derive(Clone, Debug)]
pub(crate) enum Affinity {
    All,
    Only(Cores),
}

impl GameSettings {
    /// These settings, with those `under` them wherever these say nothing.
    pub(super) fn over(self, under: GameSettings) -> GameSettings {
        GameSettings {
            start: self.start.or(under.start),
            rules: self.rules.or(under.rules),
            openings: self.openings.or(under.openings),
            fresh_openings: self.fresh_openings.or(under.fresh_openings),
            fresh_races: self.fresh_races.or(under.fresh_races),
            in_order: self.in_order.or(under.in_order),
            seed: self.seed.or(under.seed),
            adjudicate: self.adjudicate.or(under.adjudicate),
            concurrency: self.concurrency.or(under.concurrency),
            affinity: self.affinity.or(under.affinity),
        }
    }
}

impl FromStr for Affinity {
    type Err = <Cores as FromStr>::Err;

    fn from_str(text: &str) -> Result<Affinity, Self::Err> {
        if text == "all" { Ok(Affinity::All) } else { text.parse().map(Affinity::Only) }
    }
}

impl fmt::Display for Affinity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Affinity::All => f.write_str("all"),
            Affinity::Only(Cores(cores)) => {
                f.write_str(&Vec::from_iter(cores.iter().map(usize::to_string)).join(","))
            }
        }
    }
}
