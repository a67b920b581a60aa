//! A whole match, from its settings to its results.

use anyhow::{Context, ensure};

use super::referee::Terms;
use super::round_robin::RoundRobin;
use super::runner::{Runner, Watcher};
use crate::io::Stop;
use crate::openings::{Openings, rules_line};
use crate::records::{Logs, Manifest, Record, Resume, Scanner, Store};
use crate::rules::Start;
use crate::settings::{Settings, Sprt};
use crate::stats::{Summary, Tally};

/// `watch` is called once the folder is open, with the games done and planned, and the test.
pub(crate) fn play_match<W: Watcher>(
    settings: &Settings,
    resume: Resume,
    scanner: &Scanner,
    stop: &Stop,
    watch: impl FnOnce(u64, u64, Option<Sprt>) -> W,
) -> anyhow::Result<Summary> {
    let out = settings.out.as_ref().context("the games need a folder; give --out DIR")?;
    let new = Manifest::new(&settings.plan, settings.shard, scanner)?;
    let (mut store, news) = Store::open(out, new, resume, scanner)?;
    let (manifest, anchor) = (&store.manifest.clone(), settings.scoring.anchor.as_ref());
    let names = Vec::from_iter(manifest.settings.engines.iter().map(|it| it.name.clone()));
    anchor.iter().try_for_each(|anchor| anchor.check(&names))?;

    let logs = settings.log.then(|| Logs::open(out, settings.log_limit)).transpose()?;
    let terms = Terms { manifest, scanner, logs, is_league: false, stop };
    let mut runner = Runner::new(terms, settings)?;
    let openings = settings.openings.as_ref().map_or(0, Openings::len) as u64;
    let mut schedule = RoundRobin::new(manifest, openings);
    runner.resume(&mut store, &mut schedule)?;

    let mut watcher = watch(runner.tally.games(), schedule.games, schedule.sprt);
    news.iter().for_each(|news| watcher.tell(news));
    opening_warnings(settings).iter().for_each(|warning| watcher.warn(warning));
    runner.run(&mut schedule, Some(&store), &mut watcher)?;
    let mut tally = runner.tally;
    if store.has_new_rulings()? {
        tally = Tally::new(Some(&manifest.settings));
        store.recover(|game| Ok(_ = tally.add(game)))?;
    }
    Ok(Summary::new(&tally, Some(schedule.games), schedule.sprt, anchor))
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
    Runner::new(terms, settings)?.run(&mut RoundRobin::new(&manifest, 0), None, &mut last)?;
    Ok(last.0)
}

/// What wastes games. The figures allow for it.
pub(crate) fn opening_warnings(Settings { plan, openings, .. }: &Settings) -> Vec<String> {
    let repeats = "so games may repeat, and add nothing; see 'gobeta openings'";
    let few = match openings.as_ref().map(|openings| 2 * openings.len() as u64) {
        None if plan.games > 2 && !plan.fresh_openings && plan.start == Start::Alternating => {
            Some(format!("every game has the same start, {repeats}"))
        }
        Some(games) if plan.games > games => {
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
