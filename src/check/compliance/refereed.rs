//! A check that is no transcript: the referee's own client asks the engine for moves, and judges them.

use std::time::Duration;

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_pcg::Pcg64;

use crate::check::session::{Setup, start};
use crate::check::verdict::Failure;
use crate::client::{Client, Clocks};
use crate::rules::{Game, Player};
use crate::settings::{Config, EngineSpec, Entry, Limit, MAX_MILLIS};

#[derive(Clone, Copy)]
pub(super) struct Refereed {
    /// The settings, as a match would give them for all engines.
    pub(super) keys: &'static str,
    pub(super) timing: Timing,
    pub(super) parts: fn() -> Vec<Part>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timing {
    /// The engine has the whole timeout for a move.
    Free,
    /// It has the margin, as in a match.
    Strict,
    /// It must be no later after its movetime than after 1 ms, or a longer one would outgrow any margin.
    Steady,
}

/// A game for the engine to take over, against an opponent who moves at random.
pub(super) struct Part {
    pub(super) game: Game,
    pub(super) side: Player,
    /// The most moves that it is asked for.
    pub(super) moves: usize,
}

impl Refereed {
    /// `own_keys` are the settings that the engine will be entered with.
    pub(super) fn run(&self, setup: &Setup, own_keys: &[String], seed: u64) -> anyhow::Result<()> {
        let mut client = start(&self.entry(setup, own_keys)?)?;
        let mut dice = Pcg64::seed_from_u64(seed);
        if self.timing == Timing::Steady {
            return Ok(self.check_steady(&mut client, setup.margin / 5, &mut dice)?);
        }
        for part in (self.parts)() {
            play(&mut client, part, &mut dice)?;
        }
        Ok(())
    }

    /// One part within `noise` is enough, since a busy machine can delay any single move.
    fn check_steady(
        &self,
        client: &mut Client,
        noise: Duration,
        dice: &mut Pcg64,
    ) -> Result<(), Failure> {
        let (movetime, mut growth) = (client.entry.limit.movetime.unwrap_or(1), Duration::ZERO);
        let mut lateness = |part, millis| {
            client.entry.limit.movetime = Some(millis);
            play(client, part, dice).map(|time| time.saturating_sub(Duration::from_millis(millis)))
        };
        for (short, long) in (self.parts)().into_iter().zip((self.parts)()) {
            let at_first = lateness(short, 1)?;
            growth = lateness(long, movetime)?.saturating_sub(at_first);
            if growth <= noise {
                return Ok(());
            }
        }
        let growth = growth.as_millis();
        Err(Failure::new(
            None,
            format!("it is {growth} ms later for movetime {movetime} than for 1"),
        ))
    }

    fn entry(&self, setup: &Setup, own_keys: &[String]) -> anyhow::Result<Entry> {
        let mut words = vec![setup.engine.command.to_string()];
        words.extend(setup.engine.env.iter().map(|(name, value)| format!("env.{name}={value}")));
        words.extend(self.keys.split_whitespace().map(String::from));
        words.extend_from_slice(own_keys);
        let margin = if self.timing == Timing::Free { setup.timeout } else { setup.margin };
        for (key, time) in
            [("margin", margin), ("timeout", setup.timeout), ("handshake", setup.timeout)]
        {
            words.push(format!("{key}={}", time.as_millis().min(MAX_MILLIS.into())));
        }
        let config = Config { engines: vec![EngineSpec::from_words(&words)?], ..Config::default() };
        Ok(config.entries()?.remove(0))
    }
}

/// Returns the time of the engine's last move.
fn play(client: &mut Client, part: Part, dice: &mut Pcg64) -> Result<Duration, Failure> {
    let Part { mut game, side, mut moves } = part;
    client.new_game(game.rules())?;
    // An engine that reads the wrong clock then takes far too long.
    let limit = Limit { clock: "3600".parse().ok(), ..Limit::default() };
    let mut entries = [&client.entry, &Entry { limit, ..client.entry.clone() }];
    entries.swap(0, side.index());
    let (mut clocks, mut time) = (Clocks::new(entries), Duration::ZERO);
    while let position = game.position()
        && let Some(random) = position.moves().choose(dice)
        && moves > 0
    {
        if position.mover() != side {
            game.play(random.into()).map_err(|why| Failure::new(None, why))?;
            continue;
        }
        let answer = client.play(&mut game, &mut clocks).map_err(|fault| {
            let cause = format!("{}; the position was {}", fault.cause, position.sealed());
            Failure { cause, ..fault.into() }
        })?;
        (time, moves) = (answer.time, moves - 1);
    }
    Ok(time)
}
