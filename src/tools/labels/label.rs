//! A position with the score of each legal move.

use std::cmp::Reverse;
use std::fmt;

use serde::Serialize;

use crate::engine::search::{Engine, Limits, Report};
use crate::game::{Game, Hole, Player, Position, Rules};
use crate::io::{Stop, as_text};
use crate::tools::analysis::Beans;

/// The version of the JSON. Fields may be added without a new one.
const VERSION: u32 = 1;

#[derive(Serialize)]
pub(crate) struct Label {
    version: u32,
    #[serde(rename = "fen", with = "as_text")]
    pub(crate) position: Position,
    #[serde(flatten)]
    rules: Rules,
    player: Player,
    /// What the search took, for all the moves together.
    pub(crate) nodes: u64,
    /// The best is first. There are none if the game is over.
    pub(crate) moves: Vec<ScoredMove>,
}

#[derive(Serialize)]
pub(crate) struct ScoredMove {
    #[serde(rename = "move")]
    pub(crate) hole: Hole,
    /// The mover's final margin, in hundredths of a bean.
    pub(crate) score: i32,
    /// The score is proved.
    pub(crate) exact: bool,
    depth: u32,
    /// The play expected, from this move on.
    line: Vec<Hole>,
    /// The thousandths of such games that the mover wins, draws and loses.
    wdl: Option<[u32; 3]>,
}

impl Label {
    /// Scores every move of the game's position. It clears the engine first, so that the label does
    /// not depend on earlier searches.
    pub(super) fn search(engine: &Engine, game: &Game, limits: &Limits, stop: &Stop) -> Label {
        engine.clear();
        let reports = engine.all_moves(game, limits.clone(), stop);
        let nodes = reports.first().map_or(0, |report| report.nodes);
        let mut moves = Vec::from_iter(reports.into_iter().filter_map(ScoredMove::new));
        // In the race the first report is of a pick drawn by chance, which must leave no trace.
        moves.sort_by_key(|scored| (Reverse(scored.score), scored.hole));
        let position = game.position();
        let player = position.mover();
        Label { version: VERSION, position, rules: game.rules(), player, nodes, moves }
    }
}

impl ScoredMove {
    /// The move that the report's line starts with. `None` if the line is empty.
    fn new(report: Report) -> Option<ScoredMove> {
        let Report { score, exact, depth, line, wdl, .. } = report;
        Some(ScoredMove { hole: *line.first()?, score, exact, depth, line, wdl })
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.position)?;
        if self.moves.is_empty() {
            return write!(f, "; the game is over");
        }
        for scored in &self.moves {
            let mark = if scored.exact { " exact" } else { "" };
            write!(
                f,
                "; {} {:+}{mark}",
                scored.hole,
                Beans { hundredths: scored.score, exact: scored.exact }
            )?;
        }
        Ok(())
    }
}
