//! What the search thinks of every move of a position, and of every move of a game.

mod ending;
mod review;
mod text;

use std::cmp::Reverse;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;

use serde::{Serialize, Serializer};

pub(crate) use ending::Ending;
pub(crate) use review::{Played, Review};
pub(crate) use text::Beans;

use crate::arena::as_text;
use crate::rules::{Hole, Leftovers, Player, Position};
use crate::search::{Limits, Report, Request, Searcher, Stop};

/// The version of the JSON. Fields may be added without a new one.
const VERSION: u32 = 1;

pub(crate) struct Analyst<'a> {
    pub(crate) searcher: &'a Searcher,
    pub(crate) leftovers: Leftovers,
    /// For each move that is scored. The picks of a race share one search.
    pub(crate) limits: Limits,
    pub(crate) threads: usize,
}

/// A legal move, and what it is worth.
#[derive(Clone, Serialize)]
pub(crate) struct Choice {
    #[serde(rename = "move", serialize_with = "as_number")]
    pub(crate) hole: Hole,
    /// The mover's final margin, in hundredths of a bean.
    pub(crate) score: i32,
    /// The score is proved.
    pub(crate) exact: bool,
    depth: u32,
    /// The play expected, from this move on.
    line: Vec<u8>,
}

/// A position with all its moves.
#[derive(Serialize)]
pub(crate) struct Survey {
    version: u32,
    #[serde(with = "as_text")]
    fen: Position,
    #[serde(with = "as_text")]
    leftovers: Leftovers,
    #[serde(with = "as_text")]
    player: Player,
    moves: Vec<Choice>,
}

impl Analyst<'_> {
    pub(crate) fn survey(&self, position: &Position) -> Survey {
        let (leftovers, player, moves) = (self.leftovers, position.mover(), self.choices(position));
        Survey { version: VERSION, fen: *position, leftovers, player, moves }
    }

    /// Every legal move, the best first.
    pub(crate) fn choices(&self, position: &Position) -> Vec<Choice> {
        self.choices_given(position, None)
    }

    /// As `choices`, but takes one move's worth as `known`. That move wins a tie.
    fn choices_given(&self, position: &Position, known: Option<Choice>) -> Vec<Choice> {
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

    /// The last word of one search on each of `only`, or on every move if that is empty.
    fn search(&self, position: &Position, only: Vec<Hole>) -> Vec<Choice> {
        let lines = if only.is_empty() { position.moves().count() } else { only.len() };
        // A timed search would make its only move at once, so the time is kept here instead.
        let limits = Limits { movetime: None, ..self.limits.clone() };
        let plain = Request::new(*position, self.leftovers, limits);
        let request = Request { only, lines, threads: self.threads, use_book: true, ..plain };
        let mut choices = Vec::<Choice>::new();
        let mut note = |report: &Report| {
            choices.retain(|choice| Some(&choice.hole) != report.line.first());
            choices.extend(Choice::new(report));
        };
        let best = self.within_time(|stop| self.searcher.think(&request, stop, &mut note));
        best.iter().for_each(note);
        choices
    }

    fn within_time<T>(&self, search: impl FnOnce(&Stop) -> T) -> T {
        let stop = &Stop::default();
        let Some(movetime) = self.limits.movetime else { return search(stop) };
        thread::scope(|scope| {
            let (_searching, ended) = channel::<()>();
            scope.spawn(move || {
                if ended.recv_timeout(movetime) == Err(RecvTimeoutError::Timeout) {
                    stop.set();
                }
            });
            search(stop)
        })
    }
}

impl Choice {
    fn new(report: &Report) -> Option<Choice> {
        let Report { score, exact, depth, .. } = *report;
        let line = report.line.iter().map(|hole| hole.number()).collect();
        Some(Choice { hole: *report.line.first()?, score, exact, depth, line })
    }
}

fn as_number<S: Serializer>(hole: &Hole, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_u8(hole.number())
}
