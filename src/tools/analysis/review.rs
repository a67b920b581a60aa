//! A played game: what each move cost, and where the result was decided.
//!
//! The game is gone through backwards, and a move that was played is worth what the position after
//! it turned out to be worth. So proofs reach back from the end, and every swing has its move.

use serde::Serialize;

use super::analyst::{Analyst, RatedMove, VERSION, as_number};
use super::ending::Ending;
use crate::engine::eval::BEAN;
use crate::game::{Game, Hole, Outcome, Player, Position, Rules};
use crate::io::as_text;

/// A game, as far as it was played.
pub(crate) struct Played {
    pub(crate) names: [String; 2],
    pub(crate) game: Game,
    pub(crate) ending: Option<Ending>,
}

#[derive(Serialize)]
pub(crate) struct Review {
    version: u32,
    pub(super) p1: String,
    pub(super) p2: String,
    #[serde(flatten)]
    rules: Rules,
    pub(super) moves: Vec<Annotation>,
    /// The number of the last turn that changed the result under best play.
    pub(super) turning_point: Option<usize>,
    pub(super) ending: Option<Ending>,
}

/// One move of the game. Scores are the mover's final margin, in hundredths of a bean.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Annotation {
    /// From 1, counting the picks of the race.
    pub(super) number: usize,
    #[serde(with = "as_text")]
    pub(super) player: Player,
    /// The position before it.
    #[serde(with = "as_text")]
    pub(super) fen: Position,
    #[serde(rename = "move", serialize_with = "as_number")]
    pub(super) hole: Hole,
    pub(super) score: i32,
    #[serde(serialize_with = "as_number")]
    pub(super) best: Hole,
    pub(super) best_score: i32,
    pub(super) cost: i32,
    /// Every move of the position is proved, and so the cost is.
    pub(super) exact: bool,
}

impl Analyst<'_> {
    /// `tick` counts off the moves.
    pub(crate) fn review(&self, played: Played, tick: &dyn Fn()) -> Review {
        let Played { names: [p1, p2], game, ending } = played;
        let (annotated, _) = self.annotate(&game, Self::choices_given, tick);
        let turning_point = annotated.iter().rfind(|it| it.changes_result()).map(|it| it.number);
        Review {
            version: VERSION,
            p1,
            p2,
            rules: self.rules,
            moves: annotated,
            turning_point,
            ending,
        }
    }

    /// Each move, as `choices` judges it, and the `value` of the last position.
    pub(super) fn annotate(
        &self,
        game: &Game,
        choices: fn(&Self, &Position, Option<RatedMove>) -> Vec<RatedMove>,
        tick: &dyn Fn(),
    ) -> (Vec<Annotation>, Option<(i32, bool)>) {
        let positions = Vec::from_iter(game.positions());
        let moves = Vec::from_iter(game.holes());
        let end = positions.last().and_then(|end| self.value(end));
        let mut annotated = Vec::new();
        let mut ahead = end;
        for (index, (&fen, &hole)) in positions.iter().zip(&moves).enumerate().rev() {
            // A pick is made blind, so it is not judged by how the race then fell out.
            let known = ahead.filter(|_| !fen.is_race()).map(|(score, exact)| RatedMove {
                hole,
                score: if positions[index + 1].mover() == fen.mover() { score } else { -score },
                exact,
                depth: 0,
                line: Vec::new(),
                wdl: None,
                race: None,
            });
            let choices = choices(self, &fen, known);
            let annotation = Annotation::new(index + 1, fen, hole, &choices);
            ahead = annotation.as_ref().map(|annotation| (annotation.best_score, annotation.exact));
            annotated.extend(annotation);
            tick();
        }
        annotated.reverse();
        (annotated, end)
    }

    /// One move by itself, without what the rest of its game showed.
    pub(super) fn annotate_again(&self, first: &Annotation) -> Option<Annotation> {
        let Annotation { number, fen, hole, .. } = *first;
        Annotation::new(number, fen, hole, &self.best_two(&fen, self.best_of(&fen, vec![hole])))
    }

    /// The mover's final margin, and whether it is proved.
    fn value(&self, position: &Position) -> Option<(i32, bool)> {
        if position.is_over() {
            let score = self.rules.score(position);
            let mover = position.mover();
            let [own, other] = [mover, mover.opponent()].map(|player| score[player.index()] as i32);
            return Some(((own - other) * BEAN, true));
        }
        let choices = self.choices(position);
        Some((choices.first()?.score, choices.iter().all(|choice| choice.exact)))
    }
}

impl Annotation {
    fn new(number: usize, fen: Position, hole: Hole, choices: &[RatedMove]) -> Option<Annotation> {
        let first = choices.first()?;
        let played = choices.iter().find(|it| it.hole == hole)?;
        // A mix is for the chance of winning, so none of its picks is a mistake, whatever its margin.
        let first = choices.iter().find(|pick| pick.is_in_the_mix()).unwrap_or(first);
        let best =
            if played.score >= first.score || played.is_in_the_mix() { played } else { first };
        Some(Annotation {
            number,
            player: fen.mover(),
            fen,
            hole,
            score: played.score,
            best: best.hole,
            best_score: best.score,
            cost: best.score - played.score,
            exact: choices.iter().all(|choice| choice.exact),
        })
    }

    /// The results that the best move and the played one lead to, to the nearest bean.
    pub(super) fn results(&self) -> [Outcome; 2] {
        let sign = if self.player == Player::P1 { 1 } else { -1 };
        let beans = |score: i32| (score + score.signum() * BEAN / 2) / BEAN;
        [self.best_score, self.score].map(|score| Outcome::from_margin(sign * beans(score)))
    }

    fn changes_result(&self) -> bool {
        let [before, after] = self.results();
        before != after && !self.fen.is_race()
    }
}
