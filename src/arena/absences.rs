//! Engines that fail to get ready. One that plays in every game must not hand out a result that way.

use anyhow::bail;

use crate::records::{Plan, Record};
use crate::rules::Player;

/// The failures in a row that end the match, if the engine has never got ready, and if it has.
const TRIES: [usize; 2] = [3, 10];

pub(super) struct Absences<'a> {
    plan: &'a Plan,
    engines: Vec<Attendance>,
}

#[derive(Clone, Default)]
struct Attendance {
    was_ready: bool,
    /// Its forfeits since it was last ready. They are not stored yet, so a mended engine starts clean.
    held: Vec<Record>,
}

impl<'a> Absences<'a> {
    pub(super) fn new(plan: &'a Plan) -> Absences<'a> {
        Absences { plan, engines: vec![Attendance::default(); plan.engines.len()] }
    }

    /// Takes a game, and returns those that are now to be stored.
    pub(super) fn take(&mut self, record: Record) -> anyhow::Result<Vec<Record>> {
        let (absentee, mut released) = (record.absentee(), Vec::new());
        // p2 is greeted only once p1 is ready.
        for player in [Player::P1, Player::P2] {
            let is_it = |&place: &usize| self.plan.engines[place].name == record.name(player);
            let Some(place) = (0..self.engines.len()).find(is_it) else { continue };
            let engine = &mut self.engines[place];
            if absentee != Some(player) {
                engine.was_ready = true;
                released.append(&mut engine.held);
            } else if self.plan.plays_every_game(place) {
                engine.held.push(record);
                if engine.held.len() >= TRIES[usize::from(engine.was_ready)] {
                    return engine.give_up(&self.plan.engines[place].name);
                }
                return Ok(released);
            } else {
                break;
            }
        }
        released.push(record);
        Ok(released)
    }

    /// The forfeits that are still held when the games have run out.
    pub(super) fn finish(self) -> anyhow::Result<Vec<Record>> {
        let mut released = Vec::new();
        for (entrant, engine) in self.plan.engines.iter().zip(self.engines) {
            if self.plan.sprt.is_some() && !engine.was_ready && !engine.held.is_empty() {
                return engine.give_up(&entrant.name);
            }
            released.extend(engine.held);
        }
        Ok(released)
    }
}

impl Attendance {
    fn give_up<T>(&self, name: &str) -> anyhow::Result<T> {
        let what = if self.was_ready { "no longer gets ready" } else { "never got ready" };
        let mut text = format!("{name} {what}, so the match has no result");
        if let Some(fault) = self.held.last().and_then(|record| record.fault.as_ref()) {
            text += &format!(": {}", fault.detail);
            let said = fault.traffic.iter().filter_map(|line| line.strip_prefix("< "));
            let words = Vec::from_iter(said.chain(fault.stderr.iter().map(String::as_str)));
            if !words.is_empty() {
                text += &format!("\nIts last words:\n  {}", words.join("\n  "));
            }
        }
        bail!("{text}\nMend it, or raise --handshake if it is slow; the same command then resumes.")
    }
}
