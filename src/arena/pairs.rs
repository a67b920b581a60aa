//! Pairs of games between two copies of one engine, whose options change from pair to pair.

use std::time::Duration;

use super::config::{Config, Setup};
use super::referee::{Referee, Terms};
use super::schedule::Schedule;
use crate::io::{Shard, Stop};
use crate::protocol::option_key;
use crate::records::{Plan, Record, Scanner};

pub(crate) struct Pairs {
    pub(crate) plan: Plan,
    pub(crate) concurrency: usize,
    schedule: Schedule,
    handshake: Duration,
}

impl Pairs {
    pub(crate) fn new(config: &Config) -> anyhow::Result<Pairs> {
        let Setup { plan, openings, slots, handshake, .. } = config.check()?;
        let schedule = Schedule::new(&plan, None, openings, Shard::WHOLE);
        Ok(Pairs { plan, concurrency: slots.len(), schedule, handshake })
    }

    /// Plays a round, with more options for each copy. `None` if `stop` cut it short.
    pub(crate) fn play(
        &self,
        round: u64,
        options: [Vec<(String, String)>; 2],
        stop: &Stop,
        warn: &dyn Fn(String),
    ) -> anyhow::Result<Option<[Record; 2]>> {
        let mut plan = self.plan.clone();
        for (engine, options) in plan.engines.iter_mut().zip(options) {
            for (name, value) in options {
                engine.local.option_order.retain(|other| option_key(other) != option_key(&name));
                engine.local.option_order.push(name.clone());
                engine.options.insert(name, value);
            }
        }
        let (handshake, scanner) = (self.handshake, Scanner::default());
        let terms = Terms { plan: &plan, handshake, fingerprints: &[], scanner, logs: None, stop };
        let mut referee = Referee::new(&terms, None, warn)?;
        let [first, second] = self.schedule.pair(round).map(|game| referee.play(&game, stop));
        Ok(first?.zip(second?).map(Into::into))
    }
}
