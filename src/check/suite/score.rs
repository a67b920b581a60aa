//! Asks an engine for its move in each position of a suite.

use std::time::{Duration, Instant};

use anyhow::bail;

use super::file::Suite;
use crate::check::verdict::Failure;
use crate::client::{Client, Clocks, Fault};
use crate::io::Stop;
use crate::rules::{Game, Hole};
use crate::settings::Entry;

pub(crate) struct Attempt {
    /// A legal move, or what would have forfeited a game.
    pub(super) choice: Result<Hole, Failure>,
    pub(super) elapsed: Duration,
}

/// Refuses to score an engine that never made a legal move.
pub(crate) fn check_moved(name: &str, attempts: &[Attempt]) -> anyhow::Result<()> {
    match attempts.last().and_then(|last| last.choice.as_ref().err()) {
        Some(failure) if attempts.iter().all(|it| it.choice.is_err()) => {
            bail!("{name} never made a legal move, so it has no score: {failure}")
        }
        _ => Ok(()),
    }
}

/// Each position is a new game, so none depends on those before it. `done` is called after each.
///
/// A fault costs the engine only that position.
pub(crate) fn attempt_all(suite: &Suite, entry: &Entry, done: &dyn Fn()) -> Vec<Attempt> {
    let (mut attempts, mut running) = (Vec::new(), None);
    for problem in &suite.problems {
        let mut started = Instant::now();
        let mut attempt = || -> Result<Hole, Fault> {
            let start = || Client::start(entry, false, &Stop::default());
            let mut client = running.take().map_or_else(start, Ok)?;
            client.new_game(suite.rules)?;
            started = Instant::now();
            let game = &mut Game::new(suite.rules, problem.position);
            let answer = client.play(game, &mut Clocks::new([entry; 2]))?;
            client.check_memory()?;
            running = Some(client);
            Ok(answer.hole)
        };
        attempts
            .push(Attempt { choice: attempt().map_err(Failure::from), elapsed: started.elapsed() });
        running.take_if(|_| entry.restart).map(Client::quit);
        done();
    }
    running.map(Client::quit);
    attempts
}
