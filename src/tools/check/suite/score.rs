//! Asks an engine for its move in each position of a suite.

use std::time::{Duration, Instant};

use anyhow::bail;

use super::file::Suite;
use crate::game::{Game, Hole, Position, Rules};
use crate::io::Stop;
use crate::referee::client::{Client, Clocks, Fault};
use crate::referee::report::TestFailure;
use crate::referee::settings::Entry;

pub(super) struct Attempt {
    /// A legal move, or what would have forfeited a game.
    pub(super) choice: Result<Hole, TestFailure>,
    pub(super) elapsed: Duration,
}

/// One engine's attempt at each position.
pub(crate) struct Attempts {
    pub(super) name: String,
    pub(super) attempts: Vec<Attempt>,
}

/// Asks the engine for its move in each position, and calls `done` after each. Each position is a
/// new game, so none depends on those before it.
///
/// A fault costs the engine only that position. It is an error if it never moves legally.
pub(crate) fn attempt_all(
    suite: &Suite,
    entry: &Entry,
    done: &dyn Fn(),
) -> anyhow::Result<Attempts> {
    let mut examinee = Examinee { entry, rules: suite.rules, client: None, asked: Instant::now() };
    let mut attempts = Vec::new();
    for problem in &suite.problems {
        let choice = examinee.choose(problem.position).map_err(TestFailure::from);
        attempts.push(Attempt { choice, elapsed: examinee.asked.elapsed() });
        if entry.restart {
            examinee.quit();
        }
        done();
    }
    examinee.quit();
    let name = entry.name.clone();
    if attempts.iter().all(|attempt| attempt.choice.is_err())
        && let Some(Attempt { choice: Err(failure), .. }) = attempts.last()
    {
        bail!("{name} never made a legal move, so it has no score: {failure}");
    }
    Ok(Attempts { name, attempts })
}

struct Examinee<'a> {
    entry: &'a Entry,
    rules: Rules,
    /// `None` at first and after a fault, when the engine must be started.
    client: Option<Client>,
    /// When the last attempt began. A start that succeeded is not counted.
    asked: Instant,
}

impl Examinee<'_> {
    /// Asks for the engine's move, and first starts it if need be. A fault drops the client, so the
    /// next position gets a fresh process.
    fn choose(&mut self, position: Position) -> Result<Hole, Fault> {
        self.asked = Instant::now();
        let mut client = match self.client.take() {
            Some(client) => client,
            None => Client::start(self.entry, &Stop::default())?,
        };
        client.new_game(self.rules)?;
        self.asked = Instant::now();
        let mut game = Game::new(self.rules, position);
        let answer = client.play(&mut game, &mut Clocks::new([self.entry; 2]))?;
        client.check_memory()?;
        self.client = Some(client);
        Ok(answer.hole)
    }

    fn quit(&mut self) {
        if let Some(client) = self.client.take() {
            client.quit();
        }
    }
}
