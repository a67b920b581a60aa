//! Many games that each take one move at a step, and start again when they end.

use super::observation::{ACTIONS, OBSERVATION_SIZE, action_mask, hole_of, observe};
use crate::game::{Hole, IllegalMove, Player, Position, Rules};

pub(crate) struct Batch {
    rules: Rules,
    start: Position,
    positions: Vec<Position>,
}

/// What a step came to, with a row for each game.
pub(crate) struct BatchStep {
    /// The position that is now to be played, as its mover sees it.
    pub(crate) observations: Vec<[u8; OBSERVATION_SIZE]>,
    pub(crate) masks: Vec<[u8; ACTIONS]>,
    /// Who is to move: 0 for p1, and 1 for p2.
    pub(crate) players: Vec<u8>,
    /// Whether the move ended the game, so that this is the start of the next.
    pub(crate) done: Vec<bool>,
    /// If so, the final lead of the player who made that move. Otherwise it is 0.
    pub(crate) margins: Vec<i8>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StepError {
    #[error("expected {expected} actions, one for each game, found {found}")]
    Count { expected: usize, found: usize },
    #[error("game {game}: expected an action from 0 to 8, found {action}")]
    NoSuchAction { game: usize, action: i64 },
    #[error("game {game}: expected a legal action, found {action}, which is hole {hole}: {why}")]
    Illegal { game: usize, action: i64, hole: Hole, why: IllegalMove },
}

impl Batch {
    pub(crate) fn new(games: usize, rules: Rules, start: Position) -> Batch {
        Batch { rules, start, positions: vec![start; games] }
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// Starts every game again.
    pub(crate) fn reset(&mut self) -> BatchStep {
        self.positions.fill(self.start);
        let done = vec![false; self.positions.len()];
        let margins = vec![0; self.positions.len()];
        self.step_result(done, margins)
    }

    /// Makes one move in each game. After an error, no game has changed.
    pub(crate) fn step(&mut self, actions: &[i64]) -> Result<BatchStep, StepError> {
        let games = self.positions.len();
        if actions.len() != games {
            return Err(StepError::Count { expected: games, found: actions.len() });
        }
        let mut positions = Vec::with_capacity(games);
        let mut done = vec![false; games];
        let mut margins = vec![0; games];
        for (game, (before, &action)) in self.positions.iter().zip(actions).enumerate() {
            let Some(hole) = hole_of(before, action) else {
                return Err(StepError::NoSuchAction { game, action });
            };
            let after = self.rules.play(before, hole.into());
            let after = after.map_err(|why| StepError::Illegal { game, action, hole, why })?;
            if after.is_over() {
                done[game] = true;
                margins[game] = lead(self.rules.score(&after), before.mover());
                positions.push(self.start);
            } else {
                positions.push(after);
            }
        }
        self.positions = positions;
        Ok(self.step_result(done, margins))
    }

    /// What the caller sees of the games as they now stand, with the step's `done` and `margins`.
    fn step_result(&self, done: Vec<bool>, margins: Vec<i8>) -> BatchStep {
        let positions = &self.positions;
        BatchStep {
            observations: positions
                .iter()
                .map(|position| observe(position, position.mover()))
                .collect(),
            masks: positions.iter().map(action_mask).collect(),
            players: positions.iter().map(|position| position.mover().index() as u8).collect(),
            done,
            margins,
        }
    }
}

/// How far `player` is ahead in p1's and p2's score. A board has at most 54 beans.
pub(super) fn lead(score: [u32; 2], player: Player) -> i8 {
    score[player.index()] as i8 - score[player.opponent().index()] as i8
}
