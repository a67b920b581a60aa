//! Plays what a schedule asks: a referee on each of several threads, and this one to store their games.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Context;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};

use super::handshake::shake_hands;
use super::pace::Pace;
use super::queue::{Fixture, Queue};
use super::referee::{Referee, Terms};
use crate::formats::Schedule;
use crate::io::Stop;
use crate::process::Cores;
use crate::records::{Record, StopRequest, Store};
use crate::settings::{Decisions, End, OptionTypes, Round, Settings};
use crate::stats::Tally;

/// How many games are handed out ahead. Those that end during one sync of the disk share the next.
const BACKLOG: usize = 64;
/// The most different warnings in one run.
const MAX_WARNINGS: usize = 1024;
/// How often it looks whether it is to finish, while no game ends.
const POLL: Duration = Duration::from_millis(100);

/// Hears how a match goes.
pub(crate) trait Watcher {
    /// These games are now on disk, and in the tally.
    fn played(&mut self, _games: &[Record], _tally: &Tally) {}
    fn warn(&mut self, warning: &str) {
        log::warn!("{warning}");
    }
    /// Something has changed since the last run, as the user asked.
    fn tell(&mut self, _news: &str) {}
    /// Comes before each `played`.
    fn timed(&mut self, _pace: Pace) {}
    /// Whether the run is to end once the games in progress have.
    fn wants_finish(&mut self) -> bool {
        false
    }
}

impl Watcher for () {}

pub(crate) struct Runner<'a> {
    terms: Terms<'a>,
    /// The cores, if any, of each game that is played at once.
    slots: &'a [Option<Cores>],
    queue: Queue<'a>,
    /// In seconds.
    budget: Option<f64>,
    option_types: OptionTypes,
    pub(super) pace: Pace,
    pub(crate) tally: Tally,
}

enum Event {
    /// With the time that its referee spent on it.
    Played(Box<Record>, Duration),
    Warning(String),
    /// A referee has stopped, for this reason unless it was told to.
    Ended(anyhow::Result<()>),
}

impl<'a> Runner<'a> {
    /// Shakes hands with every engine, and stores nothing yet.
    pub(crate) fn new(terms: Terms<'a>, settings: &'a Settings) -> anyhow::Result<Runner<'a>> {
        let (plan, slots) = (&terms.manifest.settings, &settings.slots[..]);
        let needs = |engine| terms.needs(engine);
        let listed = shake_hands(&plan.engines, plan.rules, slots.len(), needs, terms.stop)?;
        let mut option_types = OptionTypes::new();
        for (entry, options) in plan.engines.iter().zip(listed) {
            let Some(options) = options else { continue };
            settings.check_load(entry, options.threads(entry))?;
            option_types.insert(entry.name.clone(), options.types(entry));
        }
        (0..plan.engines.len()).try_for_each(|engine| terms.check_version(engine))?;
        let queue = Queue::new(terms.manifest, settings.openings.as_ref());
        let (pace, budget) = (Pace::new(slots.len(), settings.budget), settings.budget);
        let budget = budget.map(|budget| budget.as_secs_f64());
        Ok(Runner {
            tally: Tally::new(Some(plan)),
            terms,
            slots,
            queue,
            budget,
            pace,
            option_types,
        })
    }

    /// Takes in the games that are stored already.
    pub(super) fn resume(
        &mut self,
        store: &mut Store,
        schedule: &mut dyn Schedule,
    ) -> anyhow::Result<()> {
        store.manifest.option_types.append(&mut self.option_types);
        store.begin()?;
        store.recover(|record| {
            self.queue.add(record);
            self.pace.add_stored(record);
            if self.tally.add(record) { schedule.add(record) } else { Ok(()) }
        })?;
        self.queue.start_after(store.last_game);
        let (games, Decisions { rounds, end }) =
            (self.tally.games(), &mut self.tally.event.decisions);
        // A round without a game is paired again, by the roster and the rulings as they now are.
        rounds.retain(|round| end.is_some() || round.first_pair <= store.last_game.div_ceil(2));
        if *end == Some(End { games, budget: self.budget }) {
            self.pace.use_up_budget();
        }
        Ok(())
    }

    /// Plays until the schedule has no more, or the match is stopped.
    pub(crate) fn run(
        &mut self,
        schedule: &mut dyn Schedule,
        mut store: Option<&mut Store>,
        watcher: &mut dyn Watcher,
    ) -> anyhow::Result<()> {
        let Runner { terms, slots, queue, budget, pace, tally, .. } = self;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(slots.len()).build();
        let pool = pool.context("cannot start a thread for each game; lower --concurrency")?;
        let ((fixtures, waiting), (sender, events)) = (unbounded(), unbounded());
        let (over, finish, mut warned) = (Stop::default(), Stop::default(), HashSet::new());
        let mut warn = |watcher: &mut dyn Watcher, text: String| {
            if warned.len() < MAX_WARNINGS && warned.insert(text.clone()) {
                watcher.warn(&text);
            }
        };
        let request = store.as_ref().map(|store| StopRequest::listen(&store.folder));
        let is_requested = || request.as_ref().is_some_and(StopRequest::is_made);
        let is_finishing = || {
            is_requested().then(|| finish.set());
            finish.is_set()
        };
        pace.begin();
        pool.in_place_scope(|scope| {
            let (terms, over, waiting, is_finishing) = (&*terms, &over, &waiting, &is_finishing);
            for cores in *slots {
                let sender = sender.clone();
                scope.spawn(move |_| {
                    referee(terms, cores.as_ref(), waiting, &sender, over, is_finishing);
                });
            }
            drop(sender);
            let (mut fixtures, mut in_play) = (Some(fixtures), 0);
            let mut play = || loop {
                if terms.stop.is_set() {
                    return Ok(false);
                } else if schedule.has_ended(tally) {
                    return Ok(true);
                } else if watcher.wants_finish() || is_finishing() {
                    finish.set();
                    fixtures = None;
                }
                while let Some(fixtures) = &fixtures
                    && in_play < slots.len() + BACKLOG
                    && let Some(pair) = schedule.next(&pace.status(tally, in_play))
                {
                    let games = queue.fixtures(&pair);
                    if !games.is_empty() && tally.event.decisions.end.is_some() {
                        decide(tally.event.decisions.rounds.clone(), None, tally, &mut store)?;
                    }
                    in_play += games.len();
                    games.into_iter().for_each(|game| _ = fixtures.send(game));
                }
                if in_play == 0 && fixtures.is_some() {
                    store.iter_mut().try_for_each(|store| heed_rulings(store, tally))?;
                    let Some(rounds) = schedule.decide(&pace.status(tally, 0)) else {
                        return Ok(true);
                    };
                    let new = rounds.get(tally.event.decisions.rounds.len()).map(heading);
                    decide(rounds, None, tally, &mut store)?;
                    new.inspect(|heading| watcher.tell(heading));
                    continue;
                }
                let first = match events.recv_timeout(POLL) {
                    Err(RecvTimeoutError::Disconnected) => return Ok(false),
                    first => first.ok(),
                };
                let (mut games, mut ended) = (Vec::new(), Ok(()));
                for event in first.into_iter().chain(events.try_iter()) {
                    match event {
                        Event::Played(record, time) => {
                            tally.add(&record);
                            pace.add(time);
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
                    store.iter().try_for_each(|store| store.append(&games))?;
                    watcher.timed(*pace);
                    watcher.played(&games, tally);
                }
                ended?;
            };
            let has_ended: anyhow::Result<bool> = play();
            over.set();
            drop(fixtures);
            // The engines are quitting, and may be slow to.
            for event in events {
                if let Event::Warning(text) = event {
                    warn(watcher, text);
                }
            }
            if !has_ended? {
                is_requested().then(|| terms.stop.set());
            } else if budget.is_some() || !terms.manifest.settings.is_dealt() {
                let end = End { games: tally.games(), budget: *budget };
                decide(tally.event.decisions.rounds.clone(), Some(end), tally, &mut store)?;
            }
            store.iter_mut().try_for_each(|store| heed_rulings(store, tally))
        })
    }
}

fn decide(
    rounds: Vec<Round>,
    end: Option<End>,
    tally: &mut Tally,
    store: &mut Option<&mut Store>,
) -> anyhow::Result<()> {
    tally.event.decisions = Decisions { rounds, end };
    store.iter_mut().try_for_each(|store| store.decide(&tally.event.decisions))
}

/// Counts the games again, if `gobeta overrule` has been here.
fn heed_rulings(store: &mut Store, tally: &mut Tally) -> anyhow::Result<()> {
    if store.has_new_rulings()? {
        let mut plan = store.manifest.settings.clone();
        plan.event.decisions = tally.event.decisions.clone();
        *tally = Tally::new(Some(&plan));
        store.recover(|game| Ok(_ = tally.add(game)))?;
    }
    Ok(())
}

fn heading(Round { stage, number, .. }: &Round) -> String {
    if *stage == 1 { format!("Round {number}") } else { format!("Stage {stage}, round {number}") }
}

/// One thread's work. It ends when the games do, or at the first that is cut short.
fn referee(
    terms: &Terms<'_>,
    cores: Option<&Cores>,
    fixtures: &Receiver<Fixture>,
    events: &Sender<Event>,
    over: &Stop,
    is_finishing: &(dyn Fn() -> bool + Sync),
) {
    let tell = |event| _ = events.send(event);
    let warn = |warning| tell(Event::Warning(warning));
    let played = Referee::new(terms, cores, &warn).and_then(|mut referee| {
        while let Ok(fixture) = fixtures.recv()
            && !is_finishing()
            && let start = Instant::now()
            && let Some(record) = referee.play(fixture, over)?
        {
            tell(Event::Played(Box::new(record), start.elapsed()));
        }
        Ok(())
    });
    tell(Event::Ended(played));
}
