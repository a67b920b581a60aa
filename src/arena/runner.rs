//! Runs a match: a referee on each of several threads, and this thread to store their games.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use crossbeam_channel::{Receiver, Sender, bounded};

use super::absences::Absences;
use super::referee::{Referee, Terms};
use super::schedule::Schedule;
use super::seat::Seat;
use crate::io::Stop;
use crate::process::Cores;
use crate::records::{Fixture, Record, Scanner, Sprt, Store, Watch};
use crate::stats::Tally;

/// How many finished games may wait for the disk. They share one sync, which is the slow part.
const BACKLOG: usize = 64;
/// The most different warnings in one run.
const MAX_WARNINGS: usize = 1024;
/// How often the engines' files are looked at, while games come in.
const WATCH_PERIOD: Duration = Duration::from_secs(1);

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

pub(super) struct Runner<'a> {
    pub(super) terms: &'a Terms<'a>,
    pub(super) schedule: &'a Schedule,
    /// The cores, if any, of each game that is played at once.
    pub(super) slots: &'a [Option<Cores>],
    /// The test that ends the match once it is decided.
    pub(super) sprt: Option<Sprt>,
    pub(super) openings: u64,
}

enum Event {
    Played(Box<Record>),
    Warning(String),
    Failed(io::Error),
}

/// Where events end up.
struct Desk<'a> {
    store: &'a Store,
    tally: &'a mut Tally,
    watcher: &'a mut dyn Watcher,
    /// Games that are in the tally, and not yet on disk.
    games: Vec<Record>,
    warned: HashSet<String>,
    scanner: &'a Scanner,
    watch: Watch,
    watched: Option<Instant>,
}

impl Runner<'_> {
    /// Plays the games that are not yet stored, until they end, the test does or `stop` is set.
    pub(super) fn run(
        &self,
        store: &Store,
        tally: &mut Tally,
        watcher: &mut dyn Watcher,
    ) -> anyhow::Result<()> {
        if tally.has_ended(self.sprt.as_ref(), self.openings) {
            return Ok(());
        }
        let mut desk = Desk {
            store,
            tally,
            watcher,
            games: Vec::new(),
            warned: HashSet::new(),
            scanner: &self.terms.scanner,
            watch: store.watch(),
            watched: None,
        };
        self.ask_for_the_rules(&mut desk);
        let queue = Mutex::new(self.schedule.fixtures(store.last_game));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let over = Stop::default();
        thread::scope(|scope| {
            let (sender, events) = bounded(BACKLOG);
            let started = self.slots.iter().try_for_each(|cores| {
                let (sender, next, over) = (sender.clone(), &next, &over);
                let work = move || self.referee(cores.as_ref(), next, over, &sender);
                thread::Builder::new().name("referee".into()).spawn_scoped(scope, work).map(drop)
            });
            drop(sender);
            let ended = started
                .context("cannot start a thread for each game; lower --concurrency")
                .and_then(|()| self.collect(&events, &mut desk));
            over.set();
            let stored = desk.flush();
            // The engines are quitting, and may be slow to.
            for event in events {
                if let Event::Warning(text) = event {
                    desk.warn(text);
                }
            }
            ended.and(stored).and(desk.watch_files())
        })
    }

    /// Greets every engine before a variant is played, so that the user hears at once which of them do
    /// not list its options. One that fails here forfeits in its games.
    fn ask_for_the_rules(&self, desk: &mut Desk<'_>) {
        let Terms { plan, handshake, stop, .. } = *self.terms;
        if plan.rules.variants().is_empty() || desk.tally.games() >= self.schedule.len() {
            return;
        }
        let desk = RefCell::new(desk);
        let warn = |warning| desk.borrow_mut().warn(warning);
        for entrant in plan.engines.iter().take_while(|_| !stop.is_set()) {
            if let Ok(mut seat) = Seat::start(entrant, None, false, stop)
                && seat.new_game(plan.rules, handshake, &warn).is_ok()
            {
                seat.dismiss(&warn);
            }
        }
    }

    fn referee(
        &self,
        cores: Option<&Cores>,
        next: &dyn Fn() -> Option<Fixture>,
        over: &Stop,
        events: &Sender<Event>,
    ) {
        let tell = |event| _ = events.send(event);
        let warn = |warning| tell(Event::Warning(warning));
        let played = Referee::new(self.terms, cores, &warn).and_then(|mut referee| {
            while let Some(fixture) = next()
                && let Some(record) = referee.play(&fixture, over)?
            {
                tell(Event::Played(Box::new(record)));
            }
            Ok(())
        });
        if let Err(error) = played {
            tell(Event::Failed(error));
        }
    }

    fn collect(&self, events: &Receiver<Event>, desk: &mut Desk<'_>) -> anyhow::Result<()> {
        let mut absences = Absences::new(self.terms.plan);
        while let Ok(first) = events.recv() {
            for event in [first].into_iter().chain(events.try_iter().take(BACKLOG)) {
                match event {
                    Event::Played(record) => {
                        if self.count(absences.take(*record)?, desk) {
                            return Ok(());
                        }
                    }
                    Event::Warning(text) => desk.warn(text),
                    Event::Failed(error) => return Err(error.into()),
                }
            }
            desk.flush()?;
        }
        if !self.terms.stop.is_set() {
            self.count(absences.finish()?, desk);
        }
        Ok(())
    }

    /// Returns whether the match has ended. A later game could undo a verdict, so none is kept.
    fn count(&self, games: Vec<Record>, desk: &mut Desk<'_>) -> bool {
        games.into_iter().any(|record| {
            desk.tally.add(&record);
            desk.games.push(record);
            desk.tally.has_ended(self.sprt.as_ref(), self.openings)
        })
    }
}

impl Desk<'_> {
    fn flush(&mut self) -> anyhow::Result<()> {
        let games = std::mem::take(&mut self.games);
        if !games.is_empty() {
            // Before the games are stored, so that a kill cannot leave them with a stale fingerprint.
            if self.watched.is_none_or(|watched| watched.elapsed() >= WATCH_PERIOD) {
                // A disk that fails is best explained by the games, and is tried again at the end.
                let _ = self.watch_files();
            }
            self.store.append(&games)?;
            self.watcher.played(&games, self.tally);
        }
        Ok(())
    }

    fn watch_files(&mut self) -> anyhow::Result<()> {
        self.watched = Some(Instant::now());
        self.watch.look(self.scanner)?.into_iter().for_each(|warning| self.warn(warning));
        Ok(())
    }

    fn warn(&mut self, text: String) {
        if self.warned.len() < MAX_WARNINGS && !self.warned.contains(&text) {
            self.watcher.warn(&text);
            self.warned.insert(text);
        }
    }
}
