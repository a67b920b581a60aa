//! Asks an engine for its move in each position of a suite.

use std::time::{Duration, Instant};

use anyhow::anyhow;

use super::file::Suite;
use crate::arena::{DEFAULT_HANDSHAKE, Solo};
use crate::check::failure::Failure;
use crate::records::Entrant;
use crate::rules::{Game, Hole};

pub(crate) struct Attempt {
    /// A legal move, or what would have forfeited a game.
    pub(super) choice: Result<Hole, Failure>,
    pub(super) elapsed: Duration,
}

/// Each position is a new game, so none depends on those before it. `done` is called after each.
///
/// A fault costs the engine only that position. The error is an engine that never got ready.
pub(crate) fn attempt_all(
    suite: &Suite,
    entrant: &Entrant,
    warn: &dyn Fn(String),
    done: &dyn Fn(),
) -> anyhow::Result<Vec<Attempt>> {
    let (mut attempts, mut running) = (Vec::new(), None);
    for problem in &suite.problems {
        let mut solo = running.take().map_or_else(|| Solo::start(entrant, warn), Ok)?;
        let ready = solo.new_game(suite.rules, Duration::from_millis(DEFAULT_HANDSHAKE));
        let started = Instant::now();
        let choice = match ready.map_err(Failure::from) {
            Ok(()) => {
                solo.play(&mut Game::new(suite.rules, problem.position)).map_err(Failure::from)
            }
            Err(failure) if attempts.is_empty() => {
                let (name, details) = (&entrant.name, failure.details());
                return Err(anyhow!("{name} did not get ready: {}\n{details}", failure.cause));
            }
            Err(failure) => Err(failure),
        };
        running = choice.is_ok().then_some(solo);
        attempts.push(Attempt { choice, elapsed: started.elapsed() });
        done();
    }
    running.into_iter().for_each(Solo::dismiss);
    Ok(attempts)
}
