//! All the settings of one run of a match. Those outside its `Plan` may change on resuming.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{bail, ensure};

use super::cores::{check_usable, share_cores};
use super::entry::{Entry, Role};
use super::game_settings::Affinity;
use super::other_runners::our_form;
use super::plan::Plan;
use super::schedule_settings::{MatchBudget, Title};
use super::scoring::Scoring;
use super::shared::SharedSettings;
use super::value::{Switch, Within, Written};
use crate::io::Shard;
use crate::referee::openings::Openings;
use crate::referee::process::{Cores, Sandbox};

const MAX_ENGINES: usize = 1024;
/// In all pairings together.
const MAX_GAMES: u64 = 100_000_000;
/// In MiB.
const LOG_LIMIT: u64 = 1024;

#[derive(Clone)]
pub(crate) struct MatchSettings {
    pub(crate) plan: Plan,
    pub(crate) out: Option<PathBuf>,
    pub(crate) budget: Option<Duration>,
    pub(crate) title: Option<String>,
    pub(crate) shard: Shard,
    /// The most that all logs may hold, in MiB, if logs are kept.
    pub(crate) log_limit: Option<u64>,
    pub(crate) scoring: Scoring,
    pub(crate) openings: Option<Arc<Openings>>,
    openings_file: Option<PathBuf>,
    concurrency: u64,
    affinity: Option<Affinity>,
    /// The cores, if any, of each game that is played at once. Empty until there is a field.
    pub(crate) slots: Vec<Option<Cores>>,
}

impl MatchSettings {
    /// The settings for a `plan` that has no engines yet, with its openings read. `with_field` adds
    /// the engines.
    pub(super) fn new(mut plan: Plan, given: &SharedSettings) -> anyhow::Result<MatchSettings> {
        let SharedSettings { schedule, game, .. } = given.clone();
        let keeps_logs = Switch::is_on(schedule.log);
        ensure!(keeps_logs || schedule.log_limit.is_none(), "--log-limit needs --log");
        let shard = schedule.shard.map_or(Shard::WHOLE, Written::get);
        let budget = schedule.budget.map(|Written(MatchBudget(time))| time);
        check_format(&plan, shard, budget)?;
        let openings = match &game.openings {
            Some(path) => Some(read_openings(path, &plan)?),
            None => None,
        };
        plan.openings = openings.as_ref().map(Openings::fingerprint);
        Ok(MatchSettings {
            plan,
            out: schedule.out,
            budget,
            title: schedule.title.map(|Written(Title(title))| title),
            shard,
            log_limit: if keeps_logs {
                Some(schedule.log_limit.map_or(LOG_LIMIT, Within::get))
            } else {
                None
            },
            scoring: given.scoring.clone(),
            openings: openings.map(Arc::new),
            openings_file: game.openings,
            concurrency: game.concurrency.map_or(1, Within::get),
            affinity: game.affinity.map(Written::get),
            slots: Vec::new(),
        })
    }

    /// The match between these engines, checked as a whole.
    pub(crate) fn with_field(mut self, engines: Vec<Entry>) -> anyhow::Result<MatchSettings> {
        let count = engines.len();
        let competitors = engines.iter().filter(|engine| engine.role != Role::Reference).count();
        // A contest's entrants come and go.
        let is_contest = engines.iter().any(|engine| engine.role == Role::Entrant);
        ensure!(
            (count >= 2 || is_contest) && competitors <= MAX_ENGINES,
            "expected 2 to {MAX_ENGINES} engines, found {count}; give --engine CMD for each"
        );
        self.plan.engines = engines;
        let plan = &self.plan;
        ensure!(
            plan.sprt.is_none() || count == 2,
            "--sprt compares two engines, but there are {count}"
        );
        let heads = plan.heads();
        ensure!(
            heads < count || is_contest,
            "expected fewer --heads than the {count} engines, found {heads}"
        );
        let total = plan.schedule().size(count);
        if self.budget.is_none()
            && let Some(total) = total
        {
            ensure!(total <= MAX_GAMES, "expected at most {MAX_GAMES} games in all, found {total}");
        }
        self.check_sandboxes()?;
        self.check_picks_are_secret()?;
        self.slots = self.slots_for(total.unwrap_or(u64::MAX))?;
        for engine in &self.plan.engines {
            if let Some(cores) = &engine.cores {
                check_usable(cores)?;
            }
            let threads = 1;
            self.check_load(engine, threads)?;
        }
        Ok(self)
    }

    /// One item for each game that is played at once, in a match of so many `games`. It holds the
    /// cores that the game is pinned to, if any.
    pub(crate) fn slots_for(&self, games: u64) -> anyhow::Result<Vec<Option<Cores>>> {
        share_cores(self.concurrency.min(games.max(1)) as usize, self.affinity.as_ref())
    }

    /// Refuses timed games for which an engine with so many `threads` has too few cores, since a
    /// clock runs while its engine waits for one.
    pub(crate) fn check_load(&self, engine: &Entry, threads: usize) -> anyhow::Result<()> {
        if !self.plan.engines.iter().any(|engine| engine.limit.is_timed()) {
            return Ok(());
        }
        let cores = self.cores_for(engine);
        let games = self.slots.len();
        let needed = games.saturating_mul(threads);
        ensure!(
            needed <= cores,
            "{} needs {needed} cores and has {cores}, so it could lose on time by no fault of its \
             own; lower --concurrency ({games}) or its --threads ({threads}), or limit by --nodes",
            engine.name
        );
        Ok(())
    }

    /// How many cores an engine has for all the games that are played at once.
    fn cores_for(&self, engine: &Entry) -> usize {
        let of_machine = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
        if let Some(Cores(own)) = &engine.cores {
            return own.len().min(of_machine);
        }
        let mut pinned = 0;
        for slot in &self.slots {
            let Some(Cores(cores)) = slot else { return of_machine };
            pinned += cores.len();
        }
        pinned.min(of_machine)
    }

    /// Refuses a sandbox in which an engine could read the games, the openings or another engine's
    /// folder.
    fn check_sandboxes(&self) -> anyhow::Result<()> {
        let engines = &self.plan.engines;
        // A contest's builds lie side by side and see the same of the system, so one stands for all.
        let own = engines.iter().filter(|engine| engine.role != Role::Entrant);
        let entrant = engines.iter().find(|engine| engine.role == Role::Entrant);
        for engine in own.chain(entrant).filter(|engine| engine.sandbox) {
            let others = engines.iter().filter(|other| other.dir != engine.dir);
            let files = self.out.iter().chain(&self.openings_file).cloned();
            let secrets = Vec::from_iter(files.chain(others.filter_map(Entry::folder)));
            if let Some((secret, folder)) = Sandbox::exposed(&engine.launch(), &secrets) {
                bail!(
                    "{} could read {}, as its sandbox shows {}; move it out of there",
                    engine.name,
                    secret.display(),
                    folder.display()
                );
            }
        }
        Ok(())
    }

    /// Refuses an opening that fixes only p1's pick. Both engines play it as p1, so the one that is
    /// p2 second would know it.
    fn check_picks_are_secret(&self) -> anyhow::Result<()> {
        if let (Some(openings), Some(path)) = (&self.openings, &self.openings_file)
            && let Some(line) = openings.fixed_pick
            && !self.plan.engines.iter().all(|engine| engine.show_pick)
        {
            bail!(
                "{}:{line}: this opening fixes p1's pick, which cannot be kept secret; give both \
                 picks or neither, or show it to all with --show-pick",
                path.display()
            );
        }
        Ok(())
    }
}

/// Refuses a sequential test or a shard unless all meetings are known in advance, and a shard with
/// a budget.
fn check_format(plan: &Plan, shard: Shard, budget: Option<Duration>) -> anyhow::Result<()> {
    let is_dealt = plan.schedule().is_dealt();
    ensure!(is_dealt || plan.sprt.is_none(), "--sprt needs --format round-robin");
    if shard != Shard::WHOLE {
        ensure!(
            is_dealt,
            "--shard needs a round robin or a gauntlet: this format pairs by the results so far, \
             and a shard sees only its own; use --concurrency"
        );
        ensure!(
            budget.is_none(),
            "--shard cannot have a --budget, as each shard would end at another round"
        );
    }
    Ok(())
}

fn read_openings(path: &Path, plan: &Plan) -> anyhow::Result<Openings> {
    ensure!(!plan.fresh_openings, "give --openings or --fresh-openings, and not both");
    if let Some(tip) = our_form(&path.to_string_lossy())
        && !path.exists()
    {
        bail!("there is no file {}; {tip}", path.display());
    }
    Openings::read(path, plan.rules, plan.start)
}
