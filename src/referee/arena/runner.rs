//! Plays what an agenda asks: a referee on each of several threads, and this one to hand out the games.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Context;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};

use super::agenda::Agenda;
use super::fixture::Fixture;
use super::referee::{Referee, Venue};
use crate::io::Stop;
use crate::referee::process::Cores;
use crate::referee::records::{Record, StopRequest};

/// How many games are handed out ahead. Those that end during one sync of the disk share the next.
const BACKLOG: usize = 64;
/// The most different warnings in one run.
const MAX_WARNINGS: usize = 1024;
/// How often it looks whether it is to pause, while no game ends.
const POLL: Duration = Duration::from_millis(100);

pub(crate) struct Runner<'a> {
    pub(crate) venue: &'a Venue<'a>,
    /// The cores, if any, of each game that is played at once.
    pub(crate) slots: &'a [Option<Cores>],
    /// Lets `gobeta stop` end the run.
    pub(crate) stop_request: Option<&'a StopRequest>,
}

/// Why a run has ended.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RunEnd {
    /// The agenda has no more.
    Finished,
    /// It was paused or stopped before that.
    CutShort,
}

/// What a referee's thread says.
enum Message {
    /// With the time that the referee spent on the game.
    Played(Box<Record>, Duration),
    Warning(String),
    Failed(anyhow::Error),
}

/// What the referees' threads look at.
#[derive(Default)]
struct Signals {
    /// Begin no other game.
    pause: Stop,
    /// Drop the games in play.
    over: Stop,
}

/// The side of a run that hands out games and takes them back.
struct GameDealer<'a> {
    agenda: &'a mut dyn Agenda,
    /// Gone once no more games are handed out. Each referee ends when it has none left.
    fixtures: Option<Sender<Fixture>>,
    messages: Receiver<Message>,
    in_play: usize,
    warned: HashSet<String>,
}

impl Runner<'_> {
    /// Plays until the agenda has no more, or the run is paused or stopped.
    pub(crate) fn run(&self, agenda: &mut dyn Agenda) -> anyhow::Result<RunEnd> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.slots.len()).build();
        let pool = pool.context("cannot start a thread for each game; lower --concurrency")?;
        let (fixtures, waiting) = unbounded();
        let (sender, messages) = unbounded();
        let signals = Signals::default();
        let end = pool.in_place_scope(|scope| {
            for cores in self.slots {
                let thread = RefereeThread {
                    runner: self,
                    cores: cores.as_ref(),
                    fixtures: &waiting,
                    messages: sender.clone(),
                    signals: &signals,
                };
                scope.spawn(move |_| thread.work());
            }
            drop(sender);
            let mut dealer = GameDealer {
                agenda,
                fixtures: Some(fixtures),
                messages,
                in_play: 0,
                warned: HashSet::new(),
            };
            let end = self.deal(&mut dealer, &signals);
            signals.over.set();
            dealer.wait_for_referees();
            end
        })?;
        if end == RunEnd::CutShort && self.is_asked_to_stop() {
            self.venue.stop.set();
        }
        Ok(end)
    }

    /// Whether `gobeta stop` has asked for the run to end.
    fn is_asked_to_stop(&self) -> bool {
        self.stop_request.is_some_and(StopRequest::is_made)
    }

    /// Hands out games and takes them back, until the run ends.
    fn deal(&self, dealer: &mut GameDealer<'_>, signals: &Signals) -> anyhow::Result<RunEnd> {
        loop {
            if self.venue.stop.is_set() {
                return Ok(RunEnd::CutShort);
            }
            if dealer.agenda.has_ended() {
                return Ok(RunEnd::Finished);
            }
            if dealer.agenda.wants_pause() || self.is_asked_to_stop() {
                signals.pause.set();
                dealer.fixtures = None;
            }
            dealer.hand_out(self.slots.len() + BACKLOG)?;
            // A paused run ends only when its referees have gone, and closed the channel.
            let is_paused = dealer.fixtures.is_none();
            if dealer.in_play == 0 && !is_paused {
                return Ok(RunEnd::Finished);
            }
            match dealer.messages.recv_timeout(POLL) {
                Ok(first) => dealer.take_batch(first)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(RunEnd::CutShort),
            }
        }
    }
}

impl GameDealer<'_> {
    /// Hands out games until so many are in play, or the agenda has none for now.
    fn hand_out(&mut self, most: usize) -> anyhow::Result<()> {
        let Some(referees) = &self.fixtures else { return Ok(()) };
        while self.in_play < most {
            let fixtures = self.agenda.next(self.in_play)?;
            if fixtures.is_empty() {
                break;
            }
            self.in_play += fixtures.len();
            for fixture in fixtures {
                // The receiving end outlives the run.
                let _ = referees.send(fixture);
            }
        }
        Ok(())
    }

    /// Takes a message and all that wait behind it, and then commits their games together.
    fn take_batch(&mut self, first: Message) -> anyhow::Result<()> {
        let mut taken = self.take(first);
        while taken.is_ok()
            && !self.agenda.has_ended()
            && let Ok(message) = self.messages.try_recv()
        {
            taken = self.take(message);
        }
        self.agenda.commit()?;
        taken
    }

    /// Passes a referee's game or warning on to the agenda. A referee's failure is returned as the
    /// error.
    fn take(&mut self, message: Message) -> anyhow::Result<()> {
        match message {
            Message::Played(record, time) => {
                self.in_play -= 1;
                self.agenda.add(*record, time)
            }
            Message::Warning(warning) => {
                self.warn_once(warning);
                Ok(())
            }
            Message::Failed(error) => Err(error),
        }
    }

    /// Passes a warning on, unless it has come before or there have been too many.
    fn warn_once(&mut self, warning: String) {
        if self.warned.len() < MAX_WARNINGS && !self.warned.contains(&warning) {
            self.agenda.warn(&warning);
            self.warned.insert(warning);
        }
    }

    /// Passes on warnings until every referee has ended. Its engines may be slow to quit.
    fn wait_for_referees(mut self) {
        self.fixtures = None;
        while let Ok(message) = self.messages.recv() {
            if let Message::Warning(warning) = message {
                self.warn_once(warning);
            }
        }
    }
}

struct RefereeThread<'a> {
    runner: &'a Runner<'a>,
    cores: Option<&'a Cores>,
    fixtures: &'a Receiver<Fixture>,
    messages: Sender<Message>,
    signals: &'a Signals,
}

impl RefereeThread<'_> {
    /// Plays games, and sends any error to the dealer.
    fn work(self) {
        if let Err(error) = self.play_games() {
            self.say(Message::Failed(error));
        }
    }

    /// Plays the games that are handed out, and sends back each record. It ends when there are no
    /// more, at a pause, or at the first game that is cut short.
    fn play_games(&self) -> anyhow::Result<()> {
        let warn = |warning| self.say(Message::Warning(warning));
        let mut referee = Referee::new(self.runner.venue, self.cores, &warn)?;
        for fixture in self.fixtures {
            if self.signals.pause.is_set() || self.runner.is_asked_to_stop() {
                break;
            }
            let start = Instant::now();
            let Some(record) = referee.play(fixture, &self.signals.over)? else { break };
            self.say(Message::Played(Box::new(record), start.elapsed()));
        }
        Ok(())
    }

    fn say(&self, message: Message) {
        // The dealer listens until every referee has ended.
        let _ = self.messages.send(message);
    }
}
