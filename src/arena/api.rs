//! A whole match, from its settings to its results.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};

use super::config::{Config, Setup};
use super::referee::{Referee, Terms};
use super::runner::{Runner, Watcher};
use super::schedule::Schedule;
use super::settings::EngineSettings;
use super::warnings::warnings;
use crate::eval::Simd;
use crate::io::{Shard, Stop};
use crate::openings::Openings;
use crate::records::{Logs, Record, Scanner, Sprt, Store, keep_commands};
use crate::rules::Rules;
use crate::stats::{Standing, Summary, Tally};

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
    pub(crate) config: Config,
}

impl Match {
    /// All play all among these command lines. It still needs a folder, and a movetime or nodes.
    pub fn new(commands: impl IntoIterator<Item = impl Into<String>>) -> Match {
        let mut config = Config::default();
        config.engine = commands.into_iter().map(EngineSettings::new).collect();
        Match { config }
    }

    /// The match in a TOML file, which can hold any setting that `gobeta match --config` reads.
    pub fn from_file(path: impl AsRef<Path>) -> anyhow::Result<Match> {
        Ok(Match { config: Config::read(path.as_ref())? })
    }

    /// Stores the games in this folder. The same match with the same folder resumes.
    pub fn with_folder(mut self, folder: impl Into<PathBuf>) -> Match {
        self.config.out = Some(folder.into());
        self
    }

    /// Plays this many games between each two engines, instead of 100.
    pub fn with_games(mut self, games: u64) -> Match {
        self.config.games = Some(games);
        self
    }

    /// Plays under these rules.
    pub fn with_rules(mut self, rules: Rules) -> Match {
        self.config.rules = rules;
        self
    }

    /// Gives each move this long, in whole milliseconds.
    pub fn with_movetime(mut self, time: Duration) -> Match {
        self.config.shared[0].movetime = Some(time.as_millis().try_into().unwrap_or(u64::MAX));
        self
    }

    /// Gives each move this many nodes.
    pub fn with_nodes(mut self, nodes: u64) -> Match {
        self.config.shared[0].nodes = Some(nodes);
        self
    }

    /// Plays to the end or until `stop` is set, and returns the standings, the best score first.
    ///
    /// A wrong setting, a missing program or a failing disk is an error. An engine's fault is a forfeit.
    /// Warnings go to the `log` crate.
    pub fn play(&self, stop: &Stop) -> anyhow::Result<Vec<Standing>> {
        Simd::from_environment().map_err(anyhow::Error::msg)?;
        let summary = self.run(stop, |_, _, _| ())?;
        if !stop.is_set() {
            summary.check_result()?;
        }
        Ok(summary.standings)
    }

    /// `watch` is called once the folder is open, with the games done and planned, and the test.
    pub(crate) fn run<W: Watcher>(
        &self,
        stop: &Stop,
        watch: impl FnOnce(u64, u64, Option<Sprt>) -> W,
    ) -> anyhow::Result<Summary> {
        let Setup { mut plan, openings, slots, handshake, log_limit } = self.config.check()?;
        let out = self.config.out.as_ref().context("the games need a folder; give --out DIR")?;
        let kept = keep_commands(out, &mut plan);
        let (shard, scanner) = (self.config.shard.unwrap_or(Shard::WHOLE), Scanner::default());
        let fingerprints = plan.engines.iter().map(|engine| scanner.fingerprint(engine)).collect();
        let (mut store, news) = Store::open(out, &plan, fingerprints, shard, self.config.leeway)?;
        let plan = store.plan().clone();
        let warnings = warnings(&plan, openings.as_ref(), slots.len());
        let count = openings.as_ref().map_or(0, Openings::len) as u64;
        let mut schedule = Schedule::new(&plan, store.roster(), openings, shard);
        let (mut tally, planned) = (Tally::new(Some(&plan)), schedule.len());
        store.recover(|game| {
            tally.add(game);
            schedule.note(game);
        })?;
        // A shard sees only its own games, so the verdict is left to `report`.
        let sprt = plan.sprt.filter(|_| shard == Shard::WHOLE);
        let logs = log_limit.map(|limit| Logs::open(out, limit)).transpose()?;

        let mut watcher = watch(tally.games(), planned, sprt);
        kept.iter().chain(&news).for_each(|news| watcher.tell(news));
        warnings.iter().for_each(|warning| watcher.warn(warning));
        let fingerprints = store.fingerprints();
        let terms = &Terms { plan: &plan, handshake, fingerprints, scanner, logs, stop };
        let runner = Runner { terms, schedule: &schedule, slots: &slots, sprt, openings: count };
        runner.run(&store, &mut tally, &mut watcher)?;
        if store.has_new_rulings()? {
            tally = Tally::new(Some(&plan));
            store.recover(|game| _ = tally.add(game))?;
        }
        Ok(Summary::new(&tally, Some(planned), sprt, self.config.anchor.as_ref()))
    }

    /// Plays only the first game, with the first engine as p1, and stores nothing.
    pub(crate) fn play_one(
        &self,
        stop: &Stop,
        warn: &dyn Fn(String),
    ) -> anyhow::Result<Option<Record>> {
        let Setup { plan, openings, handshake, slots, .. } = self.config.check()?;
        let count = plan.engines.len();
        ensure!(
            count == 2,
            "--psyleague plays one game between two engines, but there are {count}"
        );
        let schedule = Schedule::new(&plan, None, openings, Shard::WHOLE);
        let fixture = schedule.fixtures(0).next().context("there is no game to play")?;
        let scanner = Scanner::default();
        let terms = Terms { plan: &plan, handshake, fingerprints: &[], scanner, logs: None, stop };
        let played = Referee::new(&terms, slots[0].as_ref(), warn)?.play(&fixture, stop);
        Ok(played?)
    }
}
