//! A match as a Rust program asks for it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::tournament::play_match;
use crate::eval::Simd;
use crate::io::Stop;
use crate::records::{Resume, Scanner};
use crate::rules::Rules;
use crate::settings::{Config, Layer};
use crate::stats::Standing;

/// A match between programs that speak UGI, as `gobeta match` plays it.
///
/// ```
/// use std::{thread, time::Duration};
/// use gobeta::{Match, Stop};
///
/// # if cfg!(not(unix)) { return Ok(()); }
/// # let ([new, old], folder) = (["sleep 60"; 2], tempfile::tempdir()?);
/// let stop = Stop::default();
/// let remote = stop.clone();
/// thread::spawn(move || {
///     thread::sleep(Duration::from_millis(100));
///     remote.set();
/// });
/// let games = Match::new([new, old]).with_games(1000).with_movetime(Duration::from_secs(1));
/// let standings = games.with_folder(folder.path()).play(&stop)?;
/// // The game that was cut short is nobody's loss.
/// assert_eq!([standings[0].losses, standings[1].losses], [0, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Match {
    config: Config,
}

impl Match {
    /// All play all among these command lines. It still needs a folder, and a movetime or nodes.
    pub fn new(commands: impl IntoIterator<Item = impl Into<String>>) -> Match {
        let engines = commands.into_iter().map(|command| Layer::from_words(&[command.into()]));
        Match { config: Config { engines: engines.collect(), ..Config::default() } }
    }

    /// The match in a TOML file, which can hold any setting that `gobeta match --config` reads.
    pub fn from_file(path: impl AsRef<Path>) -> anyhow::Result<Match> {
        Ok(Match { config: Config::read(path.as_ref())? })
    }

    /// Stores the games in this folder. The same match with the same folder resumes.
    pub fn with_folder(mut self, folder: impl Into<PathBuf>) -> Match {
        self.config.flags.set("out", folder.into());
        self
    }

    /// Plays this many games between each two engines, instead of 100.
    pub fn with_games(mut self, games: u64) -> Match {
        self.config.flags.set("games", games.to_string());
        self
    }

    /// Plays under these rules.
    pub fn with_rules(mut self, rules: Rules) -> Match {
        self.config.flags.set("leftovers", rules.leftovers.to_string());
        self.config.flags.set("passing", rules.passing.to_string());
        self.config.flags.set("no-first-turn-claims", (!rules.first_turn_claims).to_string());
        self
    }

    /// Gives each move this long, in whole milliseconds.
    pub fn with_movetime(mut self, time: Duration) -> Match {
        self.config.flags.set("movetime", time.as_millis().to_string());
        self
    }

    /// Gives each move this many nodes.
    pub fn with_nodes(mut self, nodes: u64) -> Match {
        self.config.flags.set("nodes", nodes.to_string());
        self
    }

    /// Plays to the end or until `stop` is set, and returns the standings, the best score first.
    ///
    /// A wrong setting, a missing program or a failing disk is an error. An engine's fault is a forfeit.
    /// Warnings go to the `log` crate.
    pub fn play(&self, stop: &Stop) -> anyhow::Result<Vec<Standing>> {
        Simd::from_environment().map_err(anyhow::Error::msg)?;
        let (settings, scanner) = (self.config.settings()?, Scanner::new([]));
        let summary = play_match(&settings, Resume::default(), &scanner, stop, |_, _, _| ())?;
        if !stop.is_set() {
            summary.check_result()?;
        }
        Ok(summary.standings)
    }
}
