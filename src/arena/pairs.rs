//! Pairs of games between two copies of one engine, whose options change from pair to pair.

use std::time::Duration;

use anyhow::bail;

use super::config::{Config, Setup};
use super::referee::{Referee, Terms};
use super::schedule::Schedule;
use super::seat::Seat;
use super::warnings::warnings;
use crate::io::{Shard, Stop};
use crate::protocol::option_key;
use crate::records::{Entrant, Fingerprint, Plan, Record, Scanner};

/// Names and values.
type Options = Vec<(String, String)>;

pub(crate) struct Pairs {
    pub(crate) plan: Plan,
    pub(crate) concurrency: usize,
    pub(crate) warnings: Vec<String>,
    /// The engine's files as they were at first.
    pub(crate) files: Fingerprint,
    pub(crate) scanner: Scanner,
    schedule: Schedule,
    handshake: Duration,
}

impl Pairs {
    pub(crate) fn new(config: &Config) -> anyhow::Result<Pairs> {
        let Setup { plan, openings, slots, handshake, .. } = config.check()?;
        let (concurrency, scanner) = (slots.len(), Scanner::default());
        let warnings = warnings(&plan, openings.as_ref(), concurrency);
        let files = scanner.fingerprint(&plan.engines[0]);
        let schedule = Schedule::new(&plan, None, openings, Shard::WHOLE);
        Ok(Pairs { plan, concurrency, warnings, files, scanner, schedule, handshake })
    }

    /// An error if the engine refuses its options with these added.
    pub(crate) fn try_options(&self, options: Options, stop: &Stop) -> anyhow::Result<()> {
        let mut engine = self.plan.engines[0].clone();
        add(&mut engine, options);
        // Whatever else is wrong shows in the first game, which says more about it.
        let Ok(mut seat) = Seat::start(&engine, None, false, stop) else { return Ok(()) };
        _ = seat.new_game(self.plan.rules, self.handshake, &|_| ());
        let refusal = seat.refusal.take();
        seat.dismiss(&|_| ());
        match refusal {
            Some(refusal) => bail!("the engine answered its options with '{refusal}'"),
            None => Ok(()),
        }
    }

    /// Plays a round, with more options for each copy. `None` if `stop` cut it short.
    pub(crate) fn play(
        &self,
        round: u64,
        options: [Options; 2],
        stop: &Stop,
        warn: &dyn Fn(String),
    ) -> anyhow::Result<Option<[Record; 2]>> {
        if self.scanner.has_new_program(&self.plan.engines[0], &self.files) {
            bail!(
                "the engine's program changed during the run; put it back, and the same command resumes"
            );
        }
        let mut plan = self.plan.clone();
        plan.engines.iter_mut().zip(options).for_each(|(engine, options)| add(engine, options));
        let (handshake, scanner) = (self.handshake, Scanner::default());
        let terms = Terms { plan: &plan, handshake, fingerprints: &[], scanner, logs: None, stop };
        let mut referee = Referee::new(&terms, None, warn)?;
        let [first, second] = self.schedule.pair(round).map(|game| referee.play(&game, stop));
        Ok(first?.zip(second?).map(Into::into))
    }
}

fn add(engine: &mut Entrant, options: Options) {
    for (name, value) in options {
        engine.local.option_order.retain(|other| option_key(other) != option_key(&name));
        engine.local.option_order.push(name.clone());
        engine.options.insert(name, value);
    }
}
