//! Holds one game after another on one thread: starts the engines, gets them ready, and keeps them running.

use std::time::Instant;

use anyhow::bail;

use super::adjudicator::Adjudicator;
use super::game::{PLAYERS, play_game};
use super::handshake::not_ready;
use super::queue::Fixture;
use crate::client::{Client, Failure, Fault};
use crate::io::Stop;
use crate::openings::fresh_opening;
use crate::process::Cores;
use crate::records::{Forfeit, Logs, Manifest, Record, Scanner};
use crate::settings::Entry;

/// How often an engine that plays in every game is started for one, before the match gives up.
const STARTS: usize = 3;

/// What all the referees of a match go by.
pub(crate) struct Terms<'a> {
    pub(crate) manifest: &'a Manifest,
    pub(crate) scanner: &'a Scanner,
    pub(crate) logs: Option<Logs>,
    /// The engines play others in other runs, so any may forfeit by not getting ready.
    pub(crate) is_league: bool,
    /// Kills the engines at once.
    pub(crate) stop: &'a Stop,
}

pub(super) struct Referee<'a> {
    terms: &'a Terms<'a>,
    cores: Option<&'a Cores>,
    warn: &'a dyn Fn(String),
    idle: Vec<Client>,
    adjudicator: Option<Adjudicator>,
}

impl Terms<'_> {
    /// Whether the match must end if this engine does not get ready, as it would hand out a result.
    pub(super) fn needs(&self, engine: usize) -> bool {
        !self.is_league && self.manifest.settings.plays_every_game(engine)
    }

    /// Refuses an engine that is no longer the version that the match began with.
    pub(super) fn check_version(&self, engine: usize) -> anyhow::Result<()> {
        let (entry, was) =
            (&self.manifest.settings.engines[engine], self.manifest.roster.version(engine));
        let Some(file) = self.scanner.change(entry, was, &self.scanner.version(entry)?) else {
            return Ok(());
        };
        bail!(
            "{name} is a new version: {file} changed during the match. If {name} writes that file, \
             give it writes=GLOB; or else put it back. The same command then resumes",
            name = entry.name
        )
    }
}

impl<'a> Referee<'a> {
    /// Its engines run on `cores`, unless they have their own.
    pub(super) fn new(
        terms: &'a Terms<'a>,
        cores: Option<&'a Cores>,
        warn: &'a dyn Fn(String),
    ) -> anyhow::Result<Referee<'a>> {
        let plan = &terms.manifest.settings;
        let adjudicator = plan.adjudicate.map(|beans| Adjudicator::new(beans, plan.rules));
        Ok(Referee { terms, cores, warn, idle: Vec::new(), adjudicator: adjudicator.transpose()? })
    }

    /// Plays a game. It is `None` if `over` or the match's stop cut it short, which is nobody's loss.
    pub(super) fn play(&mut self, fixture: Fixture, over: &Stop) -> anyhow::Result<Option<Record>> {
        let Fixture { mut record, engines } = fixture;
        let stop = self.terms.stop;
        let is_cut = || over.is_set() || stop.is_set();
        if is_cut() {
            return Ok(None);
        }
        let plan = &self.terms.manifest.settings;
        if plan.fresh_openings {
            // On this thread, so that the search takes no core from a game that is in play.
            record.fen = fresh_opening(plan.start, plan.rules, plan.seed, (record.game - 1) / 2)?;
        }
        let [p1, p2] = engines.each_ref().map(|(_, entry)| (self.take_idle(entry), entry));
        self.dismiss_idle();
        let [p1, p2] = [p1, p2].map(|(idle, entry)| idle.map_or_else(|| self.start(entry), Ok));
        let start = Instant::now();
        record.begin();
        let mut clients = [self.get_ready(p1, &engines[0]), self.get_ready(p2, &engines[1])];
        match &mut clients {
            [Ok(p1), Ok(p2)] => play_game([p1, p2], &mut record, self.adjudicator.as_ref(), over),
            [Err(fault), other] => {
                let forfeit = Forfeit::new(PLAYERS[0], fault.clone(), false);
                record.forfeit(Forfeit { both: other.is_err(), ..forfeit });
            }
            [_, Err(fault)] => record.forfeit(Forfeit::new(PLAYERS[1], fault.clone(), false)),
        }
        record.duration = start.elapsed().as_millis().try_into().ok();
        if is_cut() {
            self.idle.extend(clients.into_iter().flatten().filter(Client::is_running));
            return Ok(None);
        }
        let mut lines = Vec::new();
        for ((player, client), (place, entry)) in PLAYERS.into_iter().zip(clients).zip(&engines) {
            self.terms.check_version(*place)?;
            match client {
                Ok(mut client) => {
                    lines.extend(client.take_log().into_iter().map(|line| (player, line)));
                    self.idle.extend(client.is_running().then_some(client));
                }
                Err(fault) if self.ends_match(*place, &fault) => {
                    return Err(not_ready(entry, &fault));
                }
                Err(fault) => lines.extend(fault.as_log().map(|line| (player, line))),
            }
        }
        if let Some(Err(error)) = self.terms.logs.as_ref().map(|it| it.write(&record, start, lines))
        {
            (self.warn)(format!("{error:#}"));
        }
        Ok(Some(record))
    }

    fn ends_match(&self, engine: usize, fault: &Fault) -> bool {
        match fault.cause {
            Failure::Setup { .. } => true,
            Failure::Memory { .. } => false,
            _ => self.terms.needs(engine),
        }
    }

    fn take_idle(&mut self, entry: &Entry) -> Option<Client> {
        let is_it = |it: &Client| it.entry.name == entry.name && it.entry.options == entry.options;
        let place = self.idle.iter().position(is_it).filter(|_| !entry.restart)?;
        let mut client = self.idle.swap_remove(place);
        client.check_memory().inspect_err(|fault| self.restarting(entry, fault)).ok()?;
        Some(client)
    }

    fn dismiss_idle(&mut self) {
        for client in self.idle.drain(..) {
            let (name, grace) = (client.entry.name.clone(), client.entry.grace);
            if !client.quit() {
                (self.warn)(format!(
                    "{name} was killed {grace} ms after quit; if it needs longer, raise --grace"
                ));
            }
        }
    }

    fn start(&self, entry: &Entry) -> Result<Client, Fault> {
        let entry = Entry { cores: entry.cores.clone().or(self.cores.cloned()), ..entry.clone() };
        Client::start(&entry, self.terms.logs.is_some(), self.terms.stop)
    }

    /// What an engine did after its last game is no part of this one, so it is then started anew.
    fn get_ready(
        &self,
        client: Result<Client, Fault>,
        (place, entry): &(usize, Entry),
    ) -> Result<Client, Fault> {
        let rules = self.terms.manifest.settings.rules;
        let ready = |mut client: Client| client.new_game(rules).map(|()| client);
        let mut has_played = client.as_ref().is_ok_and(Client::has_played);
        let mut client = client.and_then(ready);
        for _ in 1..STARTS {
            let Err(fault) = &client else { break };
            let is_excused = has_played && !matches!(fault.cause, Failure::Memory { .. });
            if self.terms.stop.is_set() || !is_excused && !self.ends_match(*place, fault) {
                break;
            }
            self.restarting(entry, fault);
            (client, has_played) = (self.start(entry).and_then(ready), false);
        }
        client
    }

    fn restarting(&self, Entry { name, .. }: &Entry, Fault { cause, .. }: &Fault) {
        (self.warn)(format!("{name} is restarted, as it failed between games: {cause}"));
    }
}

impl Drop for Referee<'_> {
    fn drop(&mut self) {
        self.dismiss_idle();
    }
}
