//! A played game: what each move cost, and where the result was decided.
//!
//! The game is gone through backwards, and a move that was played is worth what the position after
//! it turned out to be worth. So proofs reach back from the end, and every swing has its move.

use serde::Serialize;

use super::analyst::{Analyst, RatedMove, VERSION, as_number};
use super::beans::Beans;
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

/// A game with each move judged.
pub(super) struct AnnotatedGame {
    pub(super) moves: Vec<Annotation>,
    /// The mover's final margin where play stopped.
    pub(super) end: Option<Beans>,
}

impl Analyst<'_> {
    /// Judges each move of a game, and finds its turning point. `tick` is called after each move.
    pub(crate) fn review(&self, played: Played, tick: &dyn Fn()) -> Review {
        let Played { names: [p1, p2], game, ending } = played;
        let moves = self.annotate(&game, Self::choices_given, tick).moves;
        let last_change = moves.iter().rfind(|annotation| annotation.changes_result());
        let turning_point = last_change.map(|annotation| annotation.number);
        Review { version: VERSION, p1, p2, rules: self.rules, moves, turning_point, ending }
    }

    /// Judges each move, from the last to the first. `rate_moves` rates the moves of a position,
    /// and is given the worth of the one that was played, if that is known.
    pub(super) fn annotate(
        &self,
        game: &Game,
        rate_moves: fn(&Self, &Position, Option<RatedMove>) -> Vec<RatedMove>,
        tick: &dyn Fn(),
    ) -> AnnotatedGame {
        let positions = Vec::from_iter(game.positions());
        let holes = Vec::from_iter(game.holes());
        let end = positions.last().and_then(|last| self.value(last));
        let mut moves = Vec::new();
        // What the position after the move is worth to the player who is then to move.
        let mut value_after = end;
        for (index, &hole) in holes.iter().enumerate().rev() {
            let position = positions[index];
            let mut played = None;
            // A pick is made blind, so it is not judged by how the race then fell out.
            if !position.is_race()
                && let Some(value) = value_after
            {
                let moves_again = positions[index + 1].mover() == position.mover();
                let for_mover = if moves_again { value } else { value.negated() };
                played = Some(RatedMove::known(hole, for_mover));
            }
            let choices = rate_moves(self, &position, played);
            let annotation = Annotation::new(index + 1, position, hole, &choices);
            value_after = annotation.as_ref().map(Annotation::best_value);
            moves.extend(annotation);
            tick();
        }
        moves.reverse();
        AnnotatedGame { moves, end }
    }

    /// Judges a move afresh by searches of its own, without what the rest of its game showed.
    pub(super) fn annotate_again(&self, first: &Annotation) -> Option<Annotation> {
        let Annotation { number, fen, hole, .. } = *first;
        let played = self.best_of(&fen, vec![hole]);
        let choices = self.best_two(&fen, played);
        Annotation::new(number, fen, hole, &choices)
    }

    /// The mover's final margin: counted if the game is over, and otherwise that of the best move.
    fn value(&self, position: &Position) -> Option<Beans> {
        if position.is_over() {
            let score = self.rules.score(position);
            let own = score[position.mover().index()] as i32;
            let other = score[position.mover().opponent().index()] as i32;
            return Some(Beans { hundredths: (own - other) * BEAN, exact: true });
        }
        let choices = self.choices(position);
        let exact = choices.iter().all(|choice| choice.exact);
        Some(Beans { hundredths: choices.first()?.score, exact })
    }
}

impl Annotation {
    /// Compares the move `hole` with the best of `choices`, which are sorted best first. `None` if
    /// it is not among them.
    fn new(number: usize, fen: Position, hole: Hole, choices: &[RatedMove]) -> Option<Annotation> {
        let highest = choices.first()?;
        let played = choices.iter().find(|choice| choice.hole == hole)?;
        // In a race, best play draws among several picks for the best chance of winning. So none
        // of those picks is a mistake, whatever its margin.
        let advised = choices.iter().find(|pick| pick.is_in_the_mix()).unwrap_or(highest);
        let is_as_good = played.score >= advised.score || played.is_in_the_mix();
        let best = if is_as_good { played } else { advised };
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

    /// What the position before the move is worth to the mover.
    fn best_value(&self) -> Beans {
        Beans { hundredths: self.best_score, exact: self.exact }
    }

    /// The results that the best move and the played one lead to, to the nearest bean.
    pub(super) fn results(&self) -> [Outcome; 2] {
        [self.best_score, self.score].map(|score| {
            // A half rounds away from zero.
            let beans = (score + score.signum() * BEAN / 2) / BEAN;
            Outcome::from_margin(if self.player == Player::P1 { beans } else { -beans })
        })
    }

    /// Whether the move leads to another result than the best one. A pick is blind, so it never
    /// counts.
    fn changes_result(&self) -> bool {
        let [before, after] = self.results();
        before != after && !self.fen.is_race()
    }
}
