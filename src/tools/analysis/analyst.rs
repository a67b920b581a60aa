//! Scores every move of a position.

use std::cmp::Reverse;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::beans::Beans;
use super::race::RaceMatrix;
use crate::engine::search::{Engine, Limits, RaceGame, Report, Request};
use crate::game::{Hole, Player, Position, Rules};
use crate::io::{Stop, as_text};

/// The version of the JSON. Fields may be added without a new one.
pub(super) const VERSION: u32 = 1;

pub(crate) struct Analyst<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) rules: Rules,
    /// For each move that is scored. The picks of a race share one search.
    pub(crate) limits: Limits,
    pub(crate) threads: usize,
}

/// A legal move, and what it is worth.
#[derive(Clone, Serialize)]
pub(crate) struct RatedMove {
    #[serde(rename = "move", serialize_with = "as_number")]
    pub(crate) hole: Hole,
    /// The mover's final margin, in hundredths of a bean.
    pub(crate) score: i32,
    /// The score is proved.
    pub(crate) exact: bool,
    pub(super) depth: u32,
    /// The play expected, from this move on.
    pub(super) line: Vec<u8>,
    /// The thousandths of such games that the mover wins, draws and loses.
    pub(super) wdl: Option<[u32; 3]>,
    #[serde(skip)]
    pub(super) race: Option<Arc<RaceGame>>,
}

/// A position with all its moves.
#[derive(Serialize)]
pub(crate) struct Survey {
    version: u32,
    #[serde(with = "as_text")]
    pub(super) fen: Position,
    #[serde(flatten)]
    pub(super) rules: Rules,
    #[serde(with = "as_text")]
    pub(super) player: Player,
    pub(super) moves: Vec<RatedMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) race: Option<RaceMatrix>,
}

impl Analyst<'_> {
    /// Rates every move of the position. In a race, it also gives the table of both players' picks.
    pub(crate) fn survey(&self, position: &Position) -> Survey {
        let rules = self.rules;
        let player = position.mover();
        let moves = self.choices(position);
        let race_game = moves.first().and_then(|pick| pick.race.as_ref());
        let race = race_game.map(|game| RaceMatrix::new(game, player));
        Survey { version: VERSION, fen: *position, rules, player, moves, race }
    }

    /// Every legal move, the best first.
    pub(crate) fn choices(&self, position: &Position) -> Vec<RatedMove> {
        self.choices_given(position, None)
    }

    /// Every legal move, the best first. The `known` move is not searched again, and wins a tie. In
    /// a race it is ignored, since one search rates all the picks.
    pub(super) fn choices_given(
        &self,
        position: &Position,
        known: Option<RatedMove>,
    ) -> Vec<RatedMove> {
        let mut choices = Vec::from_iter(known);
        if position.is_race() {
            choices = self.search(position, Vec::new());
        }
        // With a search of its own, one move can be proved where another cannot.
        for hole in position.moves() {
            if choices.iter().all(|choice| choice.hole != hole) {
                choices.extend(self.search(position, vec![hole]));
            }
        }
        choices.sort_by_key(|choice| Reverse(choice.score));
        choices
    }

    /// The `known` move and the best of the others, the better first. That takes a single search.
    /// With no `known` move, it rates every move.
    pub(super) fn best_two(&self, position: &Position, known: Option<RatedMove>) -> Vec<RatedMove> {
        let Some(known) = known else { return self.choices(position) };
        let others = Vec::from_iter(position.moves().filter(|&hole| hole != known.hole));
        let mut choices = vec![known];
        if !others.is_empty() {
            choices.extend(self.best_of(position, others));
        }
        choices.sort_by_key(|choice| Reverse(choice.score));
        choices
    }

    /// The best of the moves in `only`, from a single search.
    pub(super) fn best_of(&self, position: &Position, only: Vec<Hole>) -> Option<RatedMove> {
        let request = self.request(position, only, 1);
        let report = self.engine.search(&request, &Stop::default(), &mut |_| ())?;
        RatedMove::new(&report)
    }

    /// A search for the best `lines` moves among `only`, or among all moves if that is empty.
    fn request(&self, position: &Position, only: Vec<Hole>, lines: usize) -> Request {
        let request = Request::new(*position, self.rules, self.limits.clone());
        let threads = self.threads;
        Request { only, lines, threads, use_book: true, scores_only_move: true, ..request }
    }

    /// Rates each move in `only`, or every move if that is empty, by one search's last report on
    /// it.
    fn search(&self, position: &Position, only: Vec<Hole>) -> Vec<RatedMove> {
        let lines = if only.is_empty() { position.moves().count() } else { only.len() };
        let request = self.request(position, only, lines);
        let mut choices = Vec::<RatedMove>::new();
        // A report on a move replaces any earlier one on that move.
        let mut keep_latest = |report: &Report| {
            choices.retain(|choice| Some(&choice.hole) != report.line.first());
            choices.extend(RatedMove::new(report));
        };
        let best = self.engine.search(&request, &Stop::default(), &mut keep_latest);
        if let Some(report) = &best {
            keep_latest(report);
        }
        choices
    }
}

impl RatedMove {
    /// The move that the report's line starts with. `None` if the line is empty.
    fn new(report: &Report) -> Option<RatedMove> {
        let Report { score, exact, depth, wdl, .. } = *report;
        let line = report.line.iter().map(|hole| hole.number()).collect();
        Some(RatedMove {
            hole: *report.line.first()?,
            score,
            exact,
            depth,
            line,
            wdl,
            race: report.race.clone(),
        })
    }

    /// A move whose worth is known without a search.
    pub(super) fn known(hole: Hole, worth: Beans) -> RatedMove {
        let Beans { hundredths: score, exact } = worth;
        RatedMove { hole, score, exact, depth: 0, line: Vec::new(), wdl: None, race: None }
    }

    /// Whether this is a pick of a race that best play makes with some chance above zero.
    pub(super) fn is_in_the_mix(&self) -> bool {
        let Some(race) = &self.race else { return false };
        let mut picks = race.rows.iter().zip(&race.mixes().rows);
        picks.any(|(&pick, &chance)| pick == self.hole && chance > 0.0)
    }
}

pub(super) fn as_number<S: Serializer>(hole: &Hole, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_u8(hole.number())
}
