//! One finished game: a line of `games.jsonl`.

use std::fmt;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::format::from_json;
use super::plan::Plan;
use crate::io::as_text;
use crate::openings::Opening;
use crate::protocol::Info;
use crate::rules::{Game, Hole, Outcome, Player, Position, Rules};

/// A game to be played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fixture {
    pub(crate) game: u64,
    /// p1's and p2's place among the plan's engines.
    pub(crate) engines: [usize; 2],
    pub(crate) opening: Opening,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) version: u32,
    #[serde(rename = "match")]
    pub(crate) match_id: String,
    /// Its place in the schedule, from 1. Games 2N - 1 and 2N are a pair.
    pub(crate) game: u64,
    pub(crate) p1: String,
    pub(crate) p2: String,
    #[serde(with = "as_text")]
    pub(crate) result: Outcome,
    pub(crate) termination: Termination,
    /// p1's and p2's beans when play ended.
    pub(crate) score: [u32; 2],
    #[serde(flatten)]
    pub(crate) rules: Rules,
    /// The line of the openings file.
    pub(crate) opening: Option<usize>,
    /// Where the engines took over.
    #[serde(with = "as_text")]
    pub(crate) fen: Position,
    /// p2 saw p1's pick before making its own.
    pub(crate) pick_shown: bool,
    /// Legal moves only. Each of the next four lists has an entry for each.
    #[serde(with = "holes")]
    pub(crate) moves: Vec<Hole>,
    /// By the referee's clock, in milliseconds.
    pub(crate) times: Vec<f64>,
    pub(crate) depths: Vec<Option<u64>>,
    /// The mover's expected final margin, in hundredths of a bean.
    pub(crate) evals: Vec<Option<i32>>,
    pub(crate) nodes: Vec<Option<u64>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fault: Option<Fault>,
    /// In an adjudicated game, the proved lower and upper bound on p1's final margin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) proof: Option<[i32; 2]>,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Termination {
    /// By the rules.
    Normal,
    /// The solver proved the result under best play.
    Adjudicated,
    IllegalMove,
    Crash,
    /// No move within the clock or the movetime, and the margin.
    Time,
    /// No move within the timeout of an untimed search, or the input was not read.
    Hang,
    /// No `ugiok` or `readyok` in time.
    Handshake,
}

impl Termination {
    pub(crate) fn is_forfeit(self) -> bool {
        !matches!(self, Termination::Normal | Termination::Adjudicated)
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The evidence for a forfeit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fault {
    /// `p1` or `p2`.
    pub(crate) player: String,
    pub(crate) detail: String,
    /// The last lines sent to the engine (`> `) and heard from it (`< `).
    pub(crate) traffic: Vec<String>,
    pub(crate) stderr: Vec<String>,
}

impl Record {
    /// A game with no moves yet, whose result is still to be set.
    pub(crate) fn new(match_id: &str, plan: &Plan, fixture: &Fixture) -> Record {
        let [p1, p2] = fixture.engines.map(|place| plan.engines[place].name.clone());
        Record {
            version: plan.rules.file_version(),
            match_id: match_id.to_owned(),
            game: fixture.game,
            p1,
            p2,
            result: Outcome::Draw,
            termination: Termination::Normal,
            score: [0, 0],
            rules: plan.rules,
            opening: fixture.opening.line,
            fen: fixture.opening.position,
            pick_shown: false,
            moves: Vec::new(),
            times: Vec::new(),
            depths: Vec::new(),
            evals: Vec::new(),
            nodes: Vec::new(),
            fault: None,
            proof: None,
        }
    }

    pub(crate) fn push(&mut self, hole: Hole, time: Duration, info: &Info) {
        self.moves.push(hole);
        self.times.push(time.as_micros() as f64 / 1000.0);
        self.depths.push(info.depth);
        self.evals.push(info.score);
        self.nodes.push(info.nodes);
    }

    /// Reads a line, and replays it. So a record that was read holds a legal game.
    ///
    /// The result is taken as written, since an arbiter may overrule one.
    pub(crate) fn parse(line: &str) -> anyhow::Result<Record> {
        let record = from_json(line, |record: &Record| record.version)?;
        record.check().map(|()| record)
    }

    fn check(&self) -> anyhow::Result<()> {
        ensure!(self.game > 0, "expected a game number from 1, found 0");
        ensure!(self.p1 != self.p2, "expected two engines, found the same name twice");
        let lengths = [self.times.len(), self.depths.len(), self.evals.len(), self.nodes.len()];
        ensure!(lengths == [self.moves.len(); 4], "expected a time, depth, eval and nodes a move");
        self.replay().map(drop)
    }

    pub(crate) fn replay(&self) -> anyhow::Result<Game> {
        let mut game = Game::new(self.rules, self.fen);
        let played = game.play_all(self.moves.iter().copied());
        played.map(|()| game).map_err(|(hole, why)| anyhow!("the move {hole} is illegal: {why}"))
    }

    /// The position before each move, and then the last one.
    pub(crate) fn positions(&self) -> Vec<Position> {
        self.replay().map(|game| game.positions().collect()).unwrap_or_default()
    }

    pub(crate) fn name(&self, player: Player) -> &str {
        if player == Player::P1 { &self.p1 } else { &self.p2 }
    }

    /// The player who forfeited, if one did.
    pub(crate) fn offender(&self) -> Option<Player> {
        match self.result {
            Outcome::Win(winner) if self.termination.is_forfeit() => Some(winner.opponent()),
            _ => None,
        }
    }
}

/// Holes as their numbers.
mod holes {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::rules::Hole;

    pub(super) fn serialize<S: Serializer>(holes: &[Hole], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(holes.iter().map(|hole| hole.number()))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Hole>, D::Error> {
        let holes: Option<_> = Vec::<u8>::deserialize(from)?.into_iter().map(Hole::new).collect();
        holes.ok_or_else(|| D::Error::custom("expected holes from 1 to 18"))
    }
}
