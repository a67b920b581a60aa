//! Runs a match: a referee on each of several threads, and this thread to store their games.

use std::collections::HashSet;
use std::io;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use crossbeam_channel::{Receiver, Sender, bounded};

use super::referee::Referee;
use super::schedule::{Fixture, Schedule};
use crate::io::Stop;
use crate::records::{Plan, Record, Store};
use crate::stats::{Sprt, Tally};

/// How many finished games may wait for the disk. They share one sync, which is the slow part.
const BACKLOG: usize = 64;

/// Hears how a match goes.
pub(crate) trait Watcher {
    /// These games are now on disk, and in the tally.
    fn played(&mut self, games: &[Record], tally: &Tally);
    fn warn(&mut self, warning: &str);
}

pub(crate) struct Runner<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) schedule: &'a Schedule,
    pub(crate) concurrency: usize,
    pub(crate) handshake: Duration,
    /// The test that ends the match once it is decided.
    pub(crate) sprt: Option<Sprt>,
}

enum Event {
    Played(Box<Record>),
    Warning(String),
    Failed(io::Error),
}

impl Runner<'_> {
    /// Plays the games that are not yet in `tally`, until they end, the test does or a signal comes.
    pub(crate) fn run(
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
        let stop = Stop::default();
        thread::scope(|scope| {
            let (sender, events) = bounded(BACKLOG);
            let started = (0..self.concurrency).try_for_each(|_| {
                let (sender, next, stop) = (sender.clone(), &next, &stop);
                let work = move || self.referee(next, stop, &sender);
                thread::Builder::new().name("referee".into()).spawn_scoped(scope, work).map(drop)
            });
            drop(sender);
            let ended = started
                .context("cannot start a thread for each game; lower --concurrency")
                .and_then(|()| self.collect(&events, store, tally, watcher));
            stop.set();
            ended
        })
    }

    fn referee(&self, next: &dyn Fn() -> Option<Fixture>, stop: &Stop, events: &Sender<Event>) {
        // Nobody listens once the match has ended.
        let tell = |event| events.send(event).is_ok();
        let warn = |warning| _ = tell(Event::Warning(warning));
        let played = Referee::new(self.plan, self.handshake, &warn).and_then(|mut referee| {
            while let Some(fixture) = next()
                && let Some(record) = referee.play(&fixture, stop)?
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
