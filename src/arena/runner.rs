//! Runs a match: a referee on each of several threads, and this thread to store their games.

use std::collections::HashSet;
use std::io;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use crossbeam_channel::{Receiver, Sender, bounded};

use super::referee::Referee;
use super::schedule::Schedule;
use crate::io::Stop;
use crate::records::{Fixture, Plan, Record, Sprt, Store};
use crate::stats::Tally;

/// How many finished games may wait for the disk. They share one sync, which is the slow part.
const BACKLOG: usize = 64;

/// Hears how a match goes.
pub(crate) trait Watcher {
    /// These games are now on disk, and in the tally.
    fn played(&mut self, _games: &[Record], _tally: &Tally) {}
    fn warn(&mut self, _warning: &str) {}
}

impl Watcher for () {}

pub(super) struct Runner<'a> {
    pub(super) plan: &'a Plan,
    pub(super) schedule: &'a Schedule,
    pub(super) concurrency: usize,
    pub(super) handshake: Duration,
    /// The test that ends the match once it is decided.
    pub(super) sprt: Option<Sprt>,
    pub(super) stop: &'a Stop,
}

enum Event {
    Played(Box<Record>),
    Warning(String),
    Failed(io::Error),
}

impl Runner<'_> {
    /// Plays the games that are not yet in `tally`, until they end, the test does or `stop` is set.
    pub(super) fn run(
        &self,
        store: &mut Store,
        tally: &mut Tally,
        watcher: &mut dyn Watcher,
    ) -> anyhow::Result<()> {
        if self.is_decided(tally) {
            return Ok(());
        }
        let done = tally.played().clone();
        let queue = Mutex::new(self.schedule.fixtures().filter(|next| !done.contains(next.game)));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let over = Stop::default();
        thread::scope(|scope| {
            let (sender, events) = bounded(BACKLOG);
            let started = (0..self.concurrency).try_for_each(|_| {
                let (sender, next, over) = (sender.clone(), &next, &over);
                let work = move || self.referee(next, over, &sender);
                thread::Builder::new().name("referee".into()).spawn_scoped(scope, work).map(drop)
            });
            drop(sender);
            let ended = started
                .context("cannot start a thread for each game; lower --concurrency")
                .and_then(|()| self.collect(&events, store, tally, watcher));
            over.set();
            ended
        })
    }

    fn referee(&self, next: &dyn Fn() -> Option<Fixture>, over: &Stop, events: &Sender<Event>) {
        // Nobody listens once the match has ended.
        let tell = |event| events.send(event).is_ok();
        let warn = |warning| _ = tell(Event::Warning(warning));
        let played =
            Referee::new(self.plan, self.handshake, self.stop, &warn).and_then(|mut referee| {
                while let Some(fixture) = next()
                    && let Some(record) = referee.play(&fixture, over)?
                    && tell(Event::Played(Box::new(record)))
                {}
                Ok(())
            });
        if let Err(error) = played {
            tell(Event::Failed(error));
        }
    }

    fn collect(
        &self,
        events: &Receiver<Event>,
        store: &mut Store,
        tally: &mut Tally,
        watcher: &mut dyn Watcher,
    ) -> anyhow::Result<()> {
        let mut warned = HashSet::new();
        while let Ok(first) = events.recv() {
            let (mut games, mut end) = (Vec::new(), None);
            for event in [first].into_iter().chain(events.try_iter().take(BACKLOG)) {
                match event {
                    Event::Played(record) => {
                        tally.add(&record);
                        games.push(*record);
                        // A later game could undo the verdict, so none is kept.
                        end = self.is_decided(tally).then_some(Ok(()));
                    }
                    Event::Warning(text) if warned.len() < BACKLOG && !warned.contains(&text) => {
                        watcher.warn(&text);
                        warned.insert(text);
                    }
                    Event::Warning(_) => {}
                    Event::Failed(error) => end = Some(Err(error.into())),
                }
                if end.is_some() {
                    break;
                }
            }
            if !games.is_empty() {
                store.append(&games)?;
                watcher.played(&games, tally);
            }
            if let Some(end) = end {
                return end;
            }
        }
        Ok(())
    }

    fn is_decided(&self, tally: &Tally) -> bool {
        self.sprt.is_some_and(|sprt| sprt.verdict(tally.between(0, 1).llr(&sprt)).is_some())
    }
}
