//! The engine as an opponent. Each level names a step of the option `Skill`.

use std::fmt;
use std::str::FromStr;

use clap::ValueEnum;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde::Serialize;

use crate::engine::search::{Engine, FULL_SKILL, Limits, Request};
use crate::game::{Hole, NotationError, Position, Rules};
use crate::io::Stop;

/// The search of a move at the highest level.
const MOST_NODES: u64 = 3_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Difficulty {
    /// Or 1. Moves at random
    #[default]
    #[value(alias = "1")]
    Beginner,
    /// Or 2. Overlooks most moves
    #[value(alias = "2")]
    Easy,
    /// Or 3. Looks two moves ahead, and overlooks some
    #[value(alias = "3")]
    Medium,
    /// Or 4. Looks four moves ahead
    #[value(alias = "4")]
    Hard,
    /// Or 5. Searches three million positions for each move
    #[value(alias = "5")]
    Master,
}

impl Difficulty {
    fn skill(self) -> u64 {
        match self {
            Difficulty::Beginner => 0,
            Difficulty::Easy => 5,
            Difficulty::Medium => 11,
            Difficulty::Hard => 17,
            Difficulty::Master => FULL_SKILL,
        }
    }
}

impl FromStr for Difficulty {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Difficulty, NotationError> {
        let unknown = |_| NotationError::expected("beginner, easy, medium, hard or master", text);
        let ignore_case = true;
        ValueEnum::from_str(text.trim(), ignore_case).map_err(unknown)
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A formatter is a serde serializer too, so this prints the variant's name as in JSON.
        self.serialize(f)
    }
}

pub(crate) struct Opponent {
    pub(super) engine: Engine,
    dice: Pcg64,
}

impl Opponent {
    pub(crate) fn new(engine: Engine, seed: u64) -> Opponent {
        Opponent { engine, dice: Pcg64::seed_from_u64(seed) }
    }

    /// The engine's move at this level. `None` if the game is over.
    pub(super) fn choose(
        &mut self,
        position: Position,
        rules: Rules,
        level: Difficulty,
    ) -> Option<Hole> {
        // What a hint has left in the table must not make the level stronger.
        self.engine.clear();
        let plain = Request::new(position, rules, Limits::nodes(MOST_NODES));
        let request =
            Request { seed: self.dice.random(), use_book: true, skill: level.skill(), ..plain };
        let report = self.engine.search(&request, &Stop::default(), &mut |_| {})?;
        report.line.first().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Outcome;
    use crate::game::Player;
    use crate::game::Start;

    /// A learner's whole plan: take the most beans now.
    fn greedy(position: Position) -> Option<Hole> {
        position.moves().max_by_key(|&hole| {
            let score = position.play(hole.into()).unwrap().score(Default::default());
            score[hole.side().index()] as i32 - score[hole.side().opponent().index()] as i32
        })
    }

    /// The greedy player's wins in 400 games, half from each side.
    fn greedy_wins(level: Difficulty) -> usize {
        let mut opponent = Opponent::new(Engine::new(1).unwrap(), 1);
        let won = |&learner: &Player| {
            let mut position = Position::start(Start::Simultaneous);
            while let Some(hole) = match position.mover() == learner {
                true => greedy(position),
                false => opponent.choose(position, Rules::STANDARD, level),
            } {
                position = position.play(hole.into()).unwrap();
            }
            Rules::STANDARD.outcome(&position) == Some(Outcome::Win(learner))
        };
        Player::BOTH.into_iter().cycle().take(400).filter(won).count()
    }

    #[test]
    fn a_greedy_learner_beats_the_easiest_level_but_not_a_hard_one() {
        let wins = [Difficulty::Beginner, Difficulty::Easy, Difficulty::Medium, Difficulty::Hard]
            .map(greedy_wins);
        eprintln!("the greedy player's wins in 400 games, by level: {wins:?}");
        assert!(wins[0] > 240 && wins[3] < 160, "{wins:?}");
    }
}
