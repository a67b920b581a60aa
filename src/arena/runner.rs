//! Plays what a schedule asks: a referee on each of several threads, and this one to store their games.

use std::collections::HashSet;

use anyhow::Context;
use crossbeam_channel::{Receiver, Sender, unbounded};

use super::handshake::shake_hands;
use super::queue::{Fixture, Queue};
use super::referee::{Referee, Terms};
use super::schedule::Schedule;
use crate::io::Stop;
use crate::process::Cores;
use crate::records::{Record, Store};
use crate::settings::Settings;
use crate::stats::Tally;

/// How many games are handed out ahead. Those that end during one sync of the disk share the next.
const BACKLOG: usize = 64;
/// The most different warnings in one run.
const MAX_WARNINGS: usize = 1024;

/// Hears how a match goes.
pub(crate) trait Watcher {
    /// These games are now on disk, and in the tally.
    fn played(&mut self, _games: &[Record], _tally: &Tally) {}
    fn warn(&mut self, warning: &str) {
        log::warn!("{warning}");
    }
    /// Something has changed since the last run, as the user asked.
    fn tell(&mut self, _news: &str) {}
}

impl Watcher for () {}

pub(crate) struct Runner<'a> {
    terms: Terms<'a>,
    /// The cores, if any, of each game that is played at once.
    slots: &'a [Option<Cores>],
    queue: Queue<'a>,
    pub(crate) tally: Tally,
}

enum Event {
    Played(Box<Record>),
    Warning(String),
    /// A referee has stopped, for this reason unless it was told to.
    Ended(anyhow::Result<()>),
}

impl<'a> Runner<'a> {
    /// Shakes hands with every engine, and stores nothing yet.
    pub(crate) fn new(terms: Terms<'a>, settings: &'a Settings) -> anyhow::Result<Runner<'a>> {
        let (plan, slots) = (&terms.manifest.settings, &settings.slots[..]);
        shake_hands(&plan.engines, plan.rules, slots.len(), |it| terms.needs(it), terms.stop)?;
        (0..plan.engines.len()).try_for_each(|engine| terms.check_version(engine))?;
        let queue = Queue::new(terms.manifest, settings.openings.as_ref());
        Ok(Runner { tally: Tally::new(Some(plan)), terms, slots, queue })
    }

    /// Takes in the games that are stored already.
    pub(super) fn resume(
        &mut self,
        store: &mut Store,
        schedule: &mut dyn Schedule,
    ) -> anyhow::Result<()> {
        store.begin()?;
        store.recover(|record| {
            self.queue.add(record);
            if self.tally.add(record) { schedule.add(record) } else { Ok(()) }
        })?;
        self.queue.start_after(store.last_game);
        Ok(())
    }

    /// Plays until the schedule has no more, or the match is stopped.
    pub(crate) fn run(
        &mut self,
        schedule: &mut dyn Schedule,
        store: Option<&Store>,
        watcher: &mut dyn Watcher,
    ) -> anyhow::Result<()> {
        let Runner { terms, slots, queue, tally } = self;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(slots.len()).build();
        let pool = pool.context("cannot start a thread for each game; lower --concurrency")?;
        let ((fixtures, waiting), (sender, events)) = (unbounded(), unbounded());
        let (over, mut warned) = (Stop::default(), HashSet::new());
        let mut warn = |watcher: &mut dyn Watcher, text: String| {
            if warned.len() < MAX_WARNINGS && warned.insert(text.clone()) {
                watcher.warn(&text);
            }
        };
        pool.in_place_scope(|scope| {
            let (terms, over, waiting) = (&*terms, &over, &waiting);
            for cores in *slots {
                let sender = sender.clone();
                scope.spawn(move |_| referee(terms, cores.as_ref(), waiting, &sender, over));
            }
            drop(sender);
            let (mut in_play, mut ended) = (0, Ok(()));
            while ended.is_ok() && !schedule.has_ended(tally) && !terms.stop.is_set() {
                while in_play < slots.len() + BACKLOG
                    && let Some(pair) = schedule.next(tally)
                {
                    let games = queue.fixtures(&pair);
                    in_play += games.len();
                    games.into_iter().for_each(|game| _ = fixtures.send(game));
                }
                let Some(first) = (in_play > 0).then(|| events.recv().ok()).flatten() else {
                    break;
                };
                let mut games = Vec::new();
                for event in [first].into_iter().chain(events.try_iter()) {
                    match event {
                        Event::Played(record) => {
                            tally.add(&record);
                            ended = schedule.add(&record);
                            games.push(*record);
                        }
                        Event::Warning(text) => warn(watcher, text),
                        Event::Ended(result) => ended = result,
                    }
                    if ended.is_err() || schedule.has_ended(tally) {
                        break;
                    }
                }
                in_play -= games.len();
                if !games.is_empty() {
                    let stored = store.map_or(Ok(()), |store| store.append(&games));
                    ended = stored.map(|()| watcher.played(&games, tally)).and(ended);
                }
            }
            over.set();
            drop(fixtures);
            // The engines are quitting, and may be slow to.
            for event in events {
                if let Event::Warning(text) = event {
                    warn(watcher, text);
                }
            }
            ended
        })
    }
}

/// One thread's work. It ends when the games do, or at the first that is cut short.
fn referee(
    terms: &Terms<'_>,
    cores: Option<&Cores>,
    fixtures: &Receiver<Fixture>,
    events: &Sender<Event>,
    over: &Stop,
) {
    let tell = |event| _ = events.send(event);
    let warn = |warning| tell(Event::Warning(warning));
    let played = Referee::new(terms, cores, &warn).and_then(|mut referee| {
        while let Ok(fixture) = fixtures.recv()
            && let Some(record) = referee.play(fixture, over)?
        {
            tell(Event::Played(Box::new(record)));
        }
        Ok(())
    });
    tell(Event::Ended(played));
}
