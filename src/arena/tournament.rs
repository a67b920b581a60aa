//! A whole match, from its settings to its results.

use anyhow::{Context, ensure};

use super::referee::Terms;
use super::runner::{Runner, Watcher};
use crate::formats::{RoundRobin, schedule, shard_games};
use crate::io::Stop;
use crate::openings::{Openings, rules_line};
use crate::records::{Logs, Manifest, Record, Resume, Scanner, Store};
use crate::rules::Start;
use crate::settings::{Settings, Sprt};
use crate::stats::{Outlook, Summary, Table, Tally};

/// `watch` is called once the folder is open, with the games done and planned, and the test.
pub(crate) fn play_match<W: Watcher>(
    settings: &Settings,
    resume: Resume,
    scanner: &Scanner,
    stop: &Stop,
    watch: impl FnOnce(u64, Option<u64>, Option<Sprt>) -> W,
) -> anyhow::Result<Summary> {
    let out = settings.out.as_ref().context("the games need a folder; give --out DIR")?;
    let new = Manifest::new(&settings.plan, settings.shard, scanner)?;
    let (mut store, news) = Store::open(out, new, resume, scanner)?;
    let (manifest, anchors) = (&store.manifest.clone(), &settings.scoring.anchors);
    let names = Vec::from_iter(manifest.settings.engines.iter().map(|it| it.name.clone()));
    anchors.iter().try_for_each(|anchor| anchor.check(&names))?;

    let logs = settings.log.then(|| Logs::open(out, settings.log_limit)).transpose()?;
    let terms = Terms { manifest, scanner, logs, is_league: false, stop };
    let mut runner = Runner::new(terms, settings)?;
    let openings = settings.openings.as_ref().map_or(0, Openings::len) as u64;
    let mut schedule = schedule(manifest, openings, settings.budget.is_some());
    runner.resume(&mut store, &mut *schedule)?;

    // A shard sees only its own games, so the verdict is left to `report`.
    let (share, tally) = (shard_games(manifest), &runner.tally);
    let sprt = manifest.settings.sprt.filter(|_| share.is_none());
    let planned = share.or(Outlook::new(tally, &Table::all(tally)).planned);
    let mut watcher = watch(tally.games(), planned, sprt);
    news.iter().for_each(|news| watcher.tell(news));
    opening_warnings(settings).iter().for_each(|warning| watcher.warn(warning));
    let left = planned.map(|planned| planned.saturating_sub(tally.games()));
    if left != Some(0) && !schedule.has_ended(tally) {
        watcher.tell(&runner.pace.announce(&manifest.settings, left));
    }
    if settings.budget.is_some() && manifest.settings.is_dealt() && !news.is_empty() {
        watcher
            .tell("A new engine first plays the rounds that the others have, even past the budget");
    }
    runner.run(&mut *schedule, Some(&mut store), &mut watcher)?;
    Ok(Summary::new(&runner.tally, share, sprt, anchors))
}

/// Plays only the first game, with the first engine as p1, and stores nothing.
pub(crate) fn play_one_game(settings: &Settings, stop: &Stop) -> anyhow::Result<Option<Record>> {
    struct Last(Option<Record>);
    impl Watcher for Last {
        fn played(&mut self, games: &[Record], _: &Tally) {
            self.0 = games.last().cloned();
        }
    }
    let (count, scanner) = (settings.plan.engines.len(), &Scanner::new([]));
    ensure!(count == 2, "--psyleague plays one game between two engines, but there are {count}");
    let mut manifest = Manifest::new(&settings.plan, settings.shard, scanner)?;
    manifest.settings.games = 1;
    let terms = Terms { manifest: &manifest, scanner, logs: None, is_league: true, stop };
    let mut last = Last(None);
    Runner::new(terms, settings)?.run(
        &mut RoundRobin::new(&manifest, 0, false),
        None,
        &mut last,
    )?;
    Ok(last.0)
}

/// What wastes games. The figures allow for it.
pub(crate) fn opening_warnings(Settings { plan, openings, .. }: &Settings) -> Vec<String> {
    let repeats =
        "so games may repeat, and add nothing; see --openings builtin, and 'gobeta openings'";
    let few = match openings.as_ref().map(|openings| 2 * openings.len() as u64) {
        None if plan.games > 2 && !plan.fresh_openings && plan.start == Start::Alternating => {
            Some(format!("every game has the same start, {repeats}"))
        }
        Some(games) if plan.games > games && !plan.is_endless() => {
            Some(format!("the openings run out after {games} games, {repeats}"))
        }
        _ => None,
    };
    let line = rules_line(plan.rules).filter(|_| openings.as_ref().is_some_and(|it| !it.has_rules));
    let uneven = line.map(|line| {
        format!(
            "the openings name no rules, so they are of the default game and may not be level in \
             this one; make new ones, or add the line '{line}'"
        )
    });
    few.into_iter().chain(uneven).collect()
}
