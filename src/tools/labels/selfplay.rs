//! Games of the engine against itself, in which each move is drawn by its score.

use std::collections::HashSet;

use anyhow::ensure;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use super::label::Label;
use super::labeller::Labeller;
use crate::engine::eval::BEAN;
use crate::engine::search::{Engine, Limits};
use crate::game::{Game, Hole, Position, Rules};
use crate::io::Stop;

/// After this many repeated games in a row, there is taken to be no new one.
const MAX_REPEATS: usize = 200;
/// Enough to keep many threads busy while the last few games are looked for.
const MIN_ROUND: usize = 8;
/// Games are handed on after this many, which bounds the memory that their labels take.
const MAX_ROUND: usize = 2048;

pub(crate) struct SelfPlay {
    pub(crate) rules: Rules,
    pub(crate) start: Position,
    /// In beans. A move that scores this much less than another is e times less likely.
    pub(crate) temperature: f64,
    pub(crate) seed: u64,
}

/// A finished game, with the label of the position before each move.
pub(crate) struct LabelledGame {
    pub(crate) game: Game,
    pub(crate) labels: Vec<Label>,
}

impl SelfPlay {
    /// Plays `count` different games, and hands each to `keep`. There are fewer after a `stop`. It
    /// fails if the games keep repeating.
    pub(crate) fn play(
        &self,
        count: usize,
        labeller: &Labeller,
        stop: &Stop,
        mut keep: impl FnMut(LabelledGame),
    ) -> anyhow::Result<()> {
        ensure!(
            self.temperature > 0.0 && self.temperature.is_finite(),
            "expected a temperature above 0 beans, found {}",
            self.temperature
        );
        let mut seen: HashSet<Vec<Hole>> = HashSet::new();
        let mut tried = 0;
        let mut repeats = 0;
        while seen.len() < count && !stop.is_set() {
            let round = (count - seen.len()).clamp(MIN_ROUND, MAX_ROUND) as u64;
            let numbers = Vec::from_iter(tried..tried + round);
            tried += round;
            let games = labeller.share_out(&numbers, stop, |engine, &number| {
                self.play_game(number, engine, &labeller.limits, stop)
            });
            for played in games.into_iter().flatten() {
                if seen.len() == count {
                    break;
                }
                if seen.insert(played.game.holes().collect()) {
                    repeats = 0;
                    keep(played);
                    continue;
                }
                repeats += 1;
                ensure!(
                    repeats < MAX_REPEATS,
                    "expected {count} different games, found {} and then {MAX_REPEATS} repeats in \
                     a row; raise the temperature",
                    seen.len()
                );
            }
        }
        Ok(())
    }

    /// Plays one game, which the seed and `number` decide. `None` if it was stopped.
    fn play_game(
        &self,
        number: u64,
        engine: &Engine,
        limits: &Limits,
        stop: &Stop,
    ) -> Option<LabelledGame> {
        let mut dice = self.dice(number);
        let mut game = Game::new(self.rules, self.start);
        let mut labels = Vec::new();
        while game.outcome().is_none() {
            // A model must not learn from a pick that it will never be shown.
            let seen = Game::new(self.rules, game.position().sealed());
            let label = Label::search(engine, &seen, limits, stop);
            if stop.is_set() {
                return None;
            }
            let hole = self.draw(&label, &mut dice)?;
            game.play(hole.into()).ok()?;
            labels.push(label);
        }
        Some(LabelledGame { game, labels })
    }

    /// The random numbers of one game. They come by way of a hash, so that neighbouring seeds share
    /// no games.
    fn dice(&self, number: u64) -> Pcg64 {
        let words = [self.seed.to_le_bytes(), number.to_le_bytes()];
        Pcg64::from_seed(blake3::hash(words.as_flattened()).into())
    }

    /// Draws a move by a softmax of the scores.
    fn draw(&self, label: &Label, dice: &mut Pcg64) -> Option<Hole> {
        let best = label.moves.first()?.score;
        let drawn = label.moves.choose_weighted(dice, |scored| {
            let cost = f64::from(best - scored.score) / f64::from(BEAN);
            libm::exp(-cost / self.temperature)
        });
        Some(drawn.ok()?.hole)
    }
}
