//! Holds one game after another on one thread: starts the engines, gets them ready, and keeps them running.

use std::time::Instant;

use anyhow::bail;

use super::adjudicator::Adjudicator;
use super::fixture::{Contestant, Fixture};
use super::game::play_game;
use super::handshake::not_ready;
use crate::game::{Player, Position, Start};
use crate::io::Stop;
use crate::referee::client::{Client, Failure, Fault};
use crate::referee::openings::{fresh_opening, fresh_race};
use crate::referee::process::Cores;
use crate::referee::records::{Forfeit, Logs, Record, Scanner};
use crate::referee::settings::{Entry, Plan};

/// How often an engine that plays in every game is started for one, before the match gives up.
const STARTS: usize = 3;

/// What all the referees of a match share.
pub(crate) struct Venue<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) scanner: &'a Scanner,
    pub(crate) logs: Option<Logs>,
    /// Kills the engines at once.
    pub(crate) stop: &'a Stop,
}

pub(super) struct Referee<'a> {
    venue: &'a Venue<'a>,
    cores: Option<&'a Cores>,
    warn: &'a dyn Fn(String),
    /// The engines of the last game that are still running.
    idle: Vec<Client>,
    adjudicator: Option<Adjudicator>,
}

/// An engine that is ready for a game, or why it is not.
type EngineSeat = Result<Client, Fault>;

impl Venue<'_> {
    /// Refuses an engine that is no longer the version that the match began with.
    pub(super) fn check_version(&self, contestant: &Contestant) -> anyhow::Result<()> {
        let Contestant { entry, version, .. } = contestant;
        let version_now = self.scanner.version(entry)?;
        let Some(file) = self.scanner.change(entry, version, &version_now) else {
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
        venue: &'a Venue<'a>,
        cores: Option<&'a Cores>,
        warn: &'a dyn Fn(String),
    ) -> anyhow::Result<Referee<'a>> {
        let plan = venue.plan;
        let adjudicator = match plan.adjudicate {
            Some(most_beans) => Some(Adjudicator::new(most_beans, plan.rules)?),
            None => None,
        };
        Ok(Referee { venue, cores, warn, idle: Vec::new(), adjudicator })
    }

    /// Plays a game. It is `None` if `over` or the match's stop cut it short, which is nobody's loss.
    pub(super) fn play(&mut self, fixture: Fixture, over: &Stop) -> anyhow::Result<Option<Record>> {
        let Fixture { mut record, contestants, has_race } = fixture;
        let stop = self.venue.stop;
        let is_cut_short = || over.is_set() || stop.is_set();
        if is_cut_short() {
            return Ok(None);
        }
        if self.venue.plan.fresh_openings {
            record.fen = self.make_opening(record.game, has_race)?;
        }
        let [p1, p2] = self.seat(&contestants);
        let start = Instant::now();
        record.begin();
        let mut seats = [self.get_ready(p1, &contestants[0]), self.get_ready(p2, &contestants[1])];
        match &mut seats {
            [Ok(p1), Ok(p2)] => play_game([p1, p2], &mut record, self.adjudicator.as_ref(), over),
            [Err(fault), other] => {
                let forfeit = Forfeit::before_play(Player::P1, fault.clone());
                record.forfeit(Forfeit { both: other.is_err(), ..forfeit });
            }
            [_, Err(fault)] => record.forfeit(Forfeit::before_play(Player::P2, fault.clone())),
        }
        record.duration = start.elapsed().as_millis().try_into().ok();
        if is_cut_short() {
            for client in seats.into_iter().flatten() {
                self.keep_if_running(client);
            }
            return Ok(None);
        }
        self.wind_up(&record, start, seats, &contestants)?;
        Ok(Some(record))
    }

    /// A fresh opening for the pair that this game is in. It is made on the referee's own thread,
    /// so that the search takes no core from a game that is in play.
    fn make_opening(&self, game: u64, has_race: bool) -> anyhow::Result<Position> {
        let Plan { start, rules, seed, fresh_races, .. } = *self.venue.plan;
        // Games count from 1, and here pairs count from 0.
        let pair = (game - 1) / 2;
        if fresh_races && has_race && start == Start::Simultaneous {
            fresh_race(seed, pair)
        } else {
            fresh_opening(start, rules, seed, pair)
        }
    }

    /// Finds or starts each engine's process. Those of other engines quit first.
    fn seat(&mut self, contestants: &[Contestant; 2]) -> [EngineSeat; 2] {
        let mut kept = contestants.each_ref().map(|contestant| self.take_idle(&contestant.entry));
        self.dismiss_idle();
        [0, 1].map(|side| match kept[side].take() {
            Some(client) => Ok(client),
            None => self.start(&contestants[side].entry),
        })
    }

    /// Makes sure that a game may count, keeps the engines for the next, and writes the log.
    fn wind_up(
        &mut self,
        record: &Record,
        start: Instant,
        seats: [EngineSeat; 2],
        contestants: &[Contestant; 2],
    ) -> anyhow::Result<()> {
        let mut lines = Vec::new();
        for (player, seat) in Player::BOTH.into_iter().zip(seats) {
            let contestant = &contestants[player.index()];
            self.venue.check_version(contestant)?;
            match seat {
                Ok(mut client) => {
                    lines.extend(client.take_log().into_iter().map(|line| (player, line)));
                    self.keep_if_running(client);
                }
                Err(fault) if ends_match(contestant, &fault) => {
                    return Err(not_ready(&contestant.entry, &fault));
                }
                Err(fault) => lines.extend(fault.as_log().into_iter().map(|line| (player, line))),
            }
        }
        if let Some(logs) = &self.venue.logs
            && let Err(error) = logs.write(record, start, lines)
        {
            (self.warn)(format!("{error:#}"));
        }
        Ok(())
    }

    fn keep_if_running(&mut self, client: Client) {
        if client.is_running() {
            self.idle.push(client);
        }
    }

    /// Takes the entry's process from the last game out of `idle`. `None` if there is none, if the
    /// entry is restarted for each game, or if the process is over its memory limit.
    fn take_idle(&mut self, entry: &Entry) -> Option<Client> {
        if entry.restart {
            return None;
        }
        let place = self.idle.iter().position(|client| {
            client.entry.name == entry.name && client.entry.options == entry.options
        })?;
        let mut client = self.idle.swap_remove(place);
        if let Err(fault) = client.check_memory() {
            self.warn_of_restart(entry, &fault);
            return None;
        }
        Some(client)
    }

    /// Tells every idle engine to quit, and warns of each that had to be killed.
    fn dismiss_idle(&mut self) {
        for client in self.idle.drain(..) {
            let name = client.entry.name.clone();
            let grace = client.entry.grace;
            let ended_in_time = client.quit();
            if !ended_in_time {
                (self.warn)(format!(
                    "{name} was killed {grace} ms after quit; if it needs longer, raise --grace"
                ));
            }
        }
    }

    /// Starts an engine's process, on its own cores or else on the referee's.
    fn start(&self, entry: &Entry) -> EngineSeat {
        let cores = entry.cores.as_ref().or(self.cores).cloned();
        let pinned = Entry { cores, ..entry.clone() };
        let is_logged = self.venue.logs.is_some();
        Client::start_with(&pinned, is_logged, self.venue.stop)
    }

    /// Readies an engine for a game, or returns its last fault.
    ///
    /// An engine that fails is started again, up to `STARTS` starts in all, if its failure would
    /// end the match. One that has played before also gets a new start, unless it used too much
    /// memory: what it did after its last game is no part of this one.
    fn get_ready(&self, seat: EngineSeat, contestant: &Contestant) -> EngineSeat {
        let mut has_played = seat.as_ref().is_ok_and(Client::has_played);
        let mut attempt = self.new_game(seat);
        for _ in 1..STARTS {
            let Err(fault) = &attempt else { break };
            let is_excused = has_played && !matches!(fault.cause, Failure::Memory { .. });
            let gets_another_start = is_excused || ends_match(contestant, fault);
            if !gets_another_start || self.venue.stop.is_set() {
                break;
            }
            self.warn_of_restart(&contestant.entry, fault);
            attempt = self.new_game(self.start(&contestant.entry));
            has_played = false;
        }
        attempt
    }

    /// Tells a running engine that a new game begins. A fault is passed on.
    fn new_game(&self, seat: EngineSeat) -> EngineSeat {
        let mut client = seat?;
        client.new_game(self.venue.plan.rules)?;
        Ok(client)
    }

    fn warn_of_restart(&self, entry: &Entry, fault: &Fault) {
        let name = &entry.name;
        let cause = &fault.cause;
        (self.warn)(format!("{name} is restarted, as it failed between games: {cause}"));
    }
}

/// Whether an engine's failure to get ready ends the whole match. If not, it forfeits the game.
fn ends_match(contestant: &Contestant, fault: &Fault) -> bool {
    match fault.cause {
        Failure::Setup { .. } => true,
        Failure::Memory { .. } => false,
        _ => contestant.is_needed,
    }
}

impl Drop for Referee<'_> {
    fn drop(&mut self) {
        self.dismiss_idle();
    }
}
