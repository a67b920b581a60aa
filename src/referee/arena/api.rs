//! A match as a Rust program asks for it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::bail;

use super::play::MatchRun;
use super::watcher::WarningLogger;
use crate::engine::eval::Simd;
use crate::game::Rules;
use crate::io::Stop;
use crate::referee::process::CommandLine;
use crate::referee::records::Scanner;
use crate::referee::settings::{Config, EngineSettings, EngineSpec, LimitSettings, Within};
use crate::referee::tournament::{Standing, View};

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
    /// Limits go together, so any that is set here replaces all of a file's.
    limit: LimitSettings,
    /// The first value that was out of range.
    mistake: Option<String>,
}

impl Match {
    /// All play all among these command lines. It still needs a folder, and a movetime or nodes.
    pub fn new(commands: impl IntoIterator<Item = impl Into<String>>) -> Match {
        let mut new_match = Match::from(Config::default());
        for command in commands {
            let parsed = command.into().parse::<CommandLine>();
            if let Some(command_line) = new_match.checked("a command", parsed) {
                new_match.config.engines.push(EngineSpec::from(command_line));
            }
        }
        new_match
    }

    /// The match in a TOML file, which can hold any setting that `gobeta match --config` reads.
    pub fn from_file(path: impl AsRef<Path>) -> anyhow::Result<Match> {
        Ok(Config::read(path.as_ref())?.into())
    }

    /// Stores the games in this folder. The same match with the same folder resumes.
    pub fn with_folder(mut self, folder: impl Into<PathBuf>) -> Match {
        self.config.shared.schedule.out = Some(folder.into());
        self
    }

    /// Plays this many games between each two engines, instead of 100.
    pub fn with_games(mut self, games: u64) -> Match {
        self.config.shared.schedule.games = self.checked("games", Within::new(games));
        self
    }

    /// Plays under these rules.
    pub fn with_rules(mut self, rules: Rules) -> Match {
        self.config.shared.game.rules = rules.into();
        self
    }

    /// Gives each move this long, in whole milliseconds.
    pub fn with_movetime(mut self, time: Duration) -> Match {
        let millis = time.as_millis().try_into().unwrap_or(u64::MAX);
        self.limit.movetime = self.checked("movetime", Within::new(millis));
        self
    }

    /// Gives each move this many nodes.
    pub fn with_nodes(mut self, nodes: u64) -> Match {
        self.limit.nodes = self.checked("nodes", Within::new(nodes));
        self
    }

    /// The value, or `None` if it is an error. The first such error is kept, for `play` to return.
    fn checked<T>(&mut self, what: &str, value: Result<T, String>) -> Option<T> {
        if let Err(why) = &value {
            self.mistake.get_or_insert_with(|| format!("cannot take {what}: {why}"));
        }
        value.ok()
    }

    /// Plays to the end or until `stop` is set, and returns the standings, the best score first.
    ///
    /// A wrong setting, a missing program or a failing disk is an error. An engine's fault is a forfeit.
    /// Warnings go to the `log` crate.
    pub fn play(&self, stop: &Stop) -> anyhow::Result<Vec<Standing>> {
        Ok(self.play_to_view(stop)?.by_score().into_iter().cloned().collect())
    }

    /// As `play`, but returns all that is known of the results.
    pub(crate) fn play_to_view(&self, stop: &Stop) -> anyhow::Result<View> {
        Simd::from_environment().map_err(anyhow::Error::msg)?;
        if let Some(mistake) = &self.mistake {
            bail!("{mistake}");
        }
        let mut config = self.config.clone();
        let limit = EngineSettings { limit: self.limit, ..EngineSettings::default() };
        config.shared.engine = limit.over(config.shared.engine);
        let settings = config.settings()?;
        let scanner = Scanner::new([]);
        let run = MatchRun::new(&settings, &scanner, stop);
        let tournament = run.play(&mut WarningLogger)?;
        let view = tournament.view(&run.judging());
        if !stop.is_set() {
            view.check_result()?;
        }
        Ok(view)
    }
}

impl From<Config> for Match {
    fn from(config: Config) -> Match {
        Match { config, limit: LimitSettings::default(), mistake: None }
    }
}
