//! All the settings of one run of a match. Those outside its `Plan` may change on resuming.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{bail, ensure};
use clap::value_parser;

use super::cores::share_cores;
use super::entry::Entry;
use super::format::Format;
use super::layer::Layer;
use super::other_runners::our_form;
use super::plan::{GAMES, Plan, SCHEDULE};
use super::rules::RulesFlags;
use super::scoring::Scoring;
use crate::io::Shard;
use crate::openings::Openings;
use crate::process::{Cores, Sandbox};

const MAX_ENGINES: usize = 1024;
/// In all pairings together.
const MAX_GAMES: u64 = 100_000_000;
/// In characters.
const MAX_TITLE: usize = 200;

#[derive(clap::Args)]
pub(crate) struct Settings {
    /// The folder for the games. The same command with the same folder resumes
    #[arg(long, help_heading = SCHEDULE, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) plan: Plan,

    /// Fit the games to this much playing time in all, such as 2h or "1h 30m"
    #[arg(long, help_heading = SCHEDULE, value_name = "TIME", value_parser = budget)]
    pub(crate) budget: Option<Duration>,

    /// The event's name, for the reports and the PGN
    #[arg(long, help_heading = SCHEDULE, value_name = "TEXT", value_parser = title)]
    title: Option<String>,

    /// Play only part I of N of the match; `gobeta report` merges the parts
    #[arg(long, help_heading = SCHEDULE, value_name = "I/N", default_value_t = Shard::WHOLE)]
    pub(crate) shard: Shard,

    /// Keep each game's traffic and standard error, with times, in DIR/logs
    #[arg(long, help_heading = SCHEDULE)]
    pub(crate) log: bool,

    /// The size of all logs together
    #[arg(long, help_heading = SCHEDULE, value_name = "MIB", default_value_t = 1024)]
    #[arg(value_parser = value_parser!(u64).range(1..=1 << 30))]
    pub(crate) log_limit: u64,

    #[command(flatten, next_help_heading = GAMES)]
    rules: RulesFlags,

    /// A file with a position or a list of moves on each line, or builtin for 5000 level
    /// positions. Each is played from both sides
    #[arg(long = "openings", help_heading = GAMES, value_name = "FILE")]
    openings_file: Option<PathBuf>,

    /// How many games to play at once
    #[arg(long, help_heading = GAMES, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u64).range(1..=1024))]
    concurrency: u64,

    /// Pin each game's engines to cores of their own, from all or from a list such as 2-7
    #[arg(long, help_heading = GAMES, value_name = "CORES")]
    #[arg(num_args = 0..=1, default_missing_value = "all")]
    affinity: Option<String>,

    #[command(flatten)]
    pub(crate) scoring: Scoring,

    #[arg(skip)]
    pub(crate) openings: Option<Openings>,

    /// The cores, if any, of each game that is played at once.
    #[arg(skip)]
    pub(crate) slots: Vec<Option<Cores>>,
}

impl Settings {
    /// Reads the settings of a match between `engines`, and checks them as a whole.
    pub(super) fn read(
        layer: &Layer,
        stages: &[Layer],
        engines: Vec<Entry>,
    ) -> anyhow::Result<Settings> {
        let (mut settings, count) = (layer.parse::<Settings>()?, engines.len());
        ensure!(
            (2..=MAX_ENGINES).contains(&count),
            "expected 2 to {MAX_ENGINES} engines, found {count}; give --engine CMD for each"
        );
        ensure!(settings.log || layer.values("log-limit").count() == 0, "--log-limit needs --log");
        let plan = &mut settings.plan;
        plan.engines = engines;
        plan.rules = settings.rules.rules();
        plan.event.title = settings.title.clone();
        plan.sprt = settings.scoring.test(None)?;
        ensure!(
            plan.sprt.is_none() || count == 2,
            "--sprt compares two engines, but there are {count}"
        );
        plan.set_format(layer, stages)?;
        ensure!(plan.is_dealt() || plan.sprt.is_none(), "--sprt needs --format round-robin");
        if settings.shard != Shard::WHOLE {
            ensure!(
                plan.is_dealt(),
                "--shard needs a round robin or a gauntlet: this format pairs by the results so \
                 far, and a shard sees only its own; use --concurrency"
            );
            ensure!(
                settings.budget.is_none(),
                "--shard cannot have a --budget, as each shard would end at another round"
            );
        }
        let total = plan.total_games();
        ensure!(
            total <= MAX_GAMES || settings.budget.is_some() || plan.format == Format::Ladder,
            "expected at most {MAX_GAMES} games in all, found {total}"
        );

        settings.check_sandboxes()?;
        settings.openings = settings.read_openings()?;
        settings.plan.openings = settings.openings.as_ref().map(Openings::fingerprint);
        let (at_once, affinity) =
            (settings.concurrency.min(total.max(1)), settings.affinity.as_deref());
        settings.slots = share_cores(&settings.plan.engines, at_once as usize, affinity)?;
        settings.plan.engines.iter().try_for_each(|engine| settings.check_load(engine, 1))?;
        Ok(settings)
    }

    /// Refuses timed games for which an engine with so many `threads` has too few cores, since a
    /// clock runs while its engine waits for one.
    pub(crate) fn check_load(&self, engine: &Entry, threads: usize) -> anyhow::Result<()> {
        let machine = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
        let count = |cores: &Option<Cores>| cores.as_ref().map(|it| it.0.len());
        let pinned = count(&engine.cores).or_else(|| self.slots.iter().map(count).sum());
        let (cores, games) = (pinned.unwrap_or(machine).min(machine), self.slots.len());
        let needed = games.saturating_mul(threads);
        ensure!(
            needed <= cores || !self.plan.engines.iter().any(|it| it.limit.is_timed()),
            "{} needs {needed} cores and has {cores}, so it could lose on time by no fault of its \
             own; lower --concurrency ({games}) or its --threads ({threads}), or limit by --nodes",
            engine.name
        );
        Ok(())
    }

    /// Refuses a sandbox that would hold what it is there to hide.
    fn check_sandboxes(&self) -> anyhow::Result<()> {
        for engine in self.plan.engines.iter().filter(|engine| engine.sandbox) {
            let others = self.plan.engines.iter().filter(|other| other.dir != engine.dir);
            let dirs = others.filter_map(|other| other.dir.as_ref().map(PathBuf::from));
            let files = self.out.iter().chain(&self.openings_file).cloned();
            let secrets = Vec::from_iter(files.chain(dirs));
            if let Some((secret, folder)) = Sandbox::exposed(&engine.launch(), &secrets) {
                let (secret, name, folder) = (secret.display(), &engine.name, folder.display());
                bail!(
                    "{name} could read {secret}, as its sandbox shows {folder}; move it out of there"
                );
            }
        }
        Ok(())
    }

    fn read_openings(&self) -> anyhow::Result<Option<Openings>> {
        let Some(path) = &self.openings_file else { return Ok(None) };
        ensure!(!self.plan.fresh_openings, "give --openings or --fresh-openings, and not both");
        if let Some(tip) = our_form(&path.to_string_lossy()).filter(|_| !path.exists()) {
            bail!("there is no file {}; {tip}", path.display());
        }
        let openings = Openings::read(path, self.plan.rules, self.plan.start)?;
        // Both engines play that pick as p1, so the one that is p2 second would know it.
        let is_open = self.plan.engines.iter().all(|engine| engine.show_pick);
        if let Some(line) = openings.fixed_pick.filter(|_| !is_open) {
            bail!(
                "{}:{line}: this opening fixes p1's pick, which cannot be kept secret; give both \
                 picks or neither, or show it to all with --show-pick",
                path.display()
            );
        }
        Ok(Some(openings))
    }
}

fn budget(text: &str) -> Result<Duration, &'static str> {
    let time = humantime::parse_duration(text.trim()).ok().filter(|time| !time.is_zero());
    time.ok_or("expected a time with its unit, such as 90s, 45m, 2h or 3days")
}

fn title(text: &str) -> Result<String, String> {
    let title = text.trim();
    if (1..=MAX_TITLE).contains(&title.chars().count()) && !title.contains(char::is_control) {
        Ok(title.to_owned())
    } else {
        Err(format!("expected a title on one line, of 1 to {MAX_TITLE} characters"))
    }
}
