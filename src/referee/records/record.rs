//! One finished game: a line of `games.jsonl`.

use std::fmt;
use std::ops::Not;
use std::time::SystemTime;

use anyhow::{anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::format::{from_json, timestamp};
use super::migrate;
use crate::game::{Game, Hole, Outcome, Player, Position, Rules};
use crate::io::{Shard, as_text};
use crate::referee::client::{Deadline, Failure, Fault, PlayedMove};
use crate::referee::openings::Opening;
use crate::referee::settings::Plan;
use crate::referee::stats::Sprt;

const VERSION: u32 = 3;

/// A game's place in the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slot {
    /// From 1.
    pub(crate) round: u64,
    /// p1's and p2's places among the roster's entries.
    pub(crate) entries: [usize; 2],
    /// How often the roster had changed.
    pub(crate) changes: u32,
}

/// What an arbiter did to a game's result.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Ruling {
    #[serde(with = "as_text")]
    pub(crate) original: Outcome,
    pub(crate) why: String,
    pub(crate) time: String,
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
    pub(crate) moves: Vec<Hole>,
    /// By the referee's clock, in milliseconds.
    pub(crate) times: Vec<f64>,
    pub(crate) depths: Vec<Option<u64>>,
    /// The mover's expected final margin, in hundredths of a bean.
    pub(crate) evals: Vec<Option<i32>>,
    pub(crate) nodes: Vec<Option<u64>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fault: Option<Forfeit>,
    /// In an adjudicated game, the proved lower and upper bound on p1's final margin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) proof: Option<[i32; 2]>,
    /// The `score mate` of each move, or nothing if no move had one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) mates: Vec<Option<i32>>,
    /// The same for `wdl`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) wdl: Vec<Option<[u32; 3]>>,
    /// In RFC 3339.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) started: Option<String>,
    /// In milliseconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) duration: Option<u32>,
    /// Absent in a whole match.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "as_text::if_some", deserialize_with = "as_text::some")]
    pub(crate) shard: Option<Shard>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) slot: Option<Slot>,
    /// The games of the whole match as it then stood, by which a file of games shows that it is whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) planned: Option<u64>,
    /// The match's test, by which a file of games is judged away from its folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) sprt: Option<Sprt>,
    /// From the folder's rulings. `result` is then the one that was ruled.
    #[serde(skip)]
    pub(crate) ruling: Option<Ruling>,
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
    /// It used more memory than it was allowed.
    Memory,
}

impl Termination {
    pub(crate) fn is_forfeit(self) -> bool {
        !matches!(self, Termination::Normal | Termination::Adjudicated)
    }

    /// How a game ends when an engine fails in this way.
    fn by(failure: &Failure) -> Termination {
        match failure {
            Failure::NoHole { .. } | Failure::IllegalMove { .. } => Termination::IllegalMove,
            Failure::Timeout { deadline: Deadline::Handshake, .. } => Termination::Handshake,
            Failure::Timeout { deadline: Deadline::Clock, .. } => Termination::Time,
            Failure::Timeout { deadline: Deadline::Timeout, .. } => Termination::Hang,
            Failure::Memory { .. } => Termination::Memory,
            _ => Termination::Crash,
        }
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A formatter is a serde serializer too, so this prints the variant's name as in JSON.
        self.serialize(f)
    }
}

/// Who lost a game by a fault, and the evidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Forfeit {
    pub(crate) player: Player,
    /// The cause in words, for those who read the file. It may quote a path or the engine.
    pub(crate) detail: String,
    #[serde(flatten)]
    pub(crate) fault: Fault,
    /// Whether it had got ready for this game.
    pub(crate) ready: bool,
    /// Its opponent did not get ready either, and the game is drawn.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) both: bool,
}

impl Forfeit {
    /// A forfeit by an engine that never became ready for the game.
    pub(crate) fn before_play(player: Player, fault: Fault) -> Forfeit {
        Forfeit { player, detail: fault.cause.to_string(), fault, ready: false, both: false }
    }

    /// A forfeit by an engine that had become ready for the game.
    pub(crate) fn in_play(player: Player, fault: Fault) -> Forfeit {
        Forfeit { ready: true, ..Forfeit::before_play(player, fault) }
    }
}

impl Record {
    /// A game between the engines of these names, with no moves yet and its result still to be set.
    pub(crate) fn new(plan: &Plan, game: u64, names: [&str; 2], opening: Opening) -> Record {
        let [p1, p2] = names.map(str::to_owned);
        Record {
            version: VERSION,
            match_id: String::new(),
            game,
            p1,
            p2,
            result: Outcome::Draw,
            termination: Termination::Normal,
            score: [0, 0],
            rules: plan.rules,
            opening: opening.line,
            fen: opening.position,
            pick_shown: false,
            moves: Vec::new(),
            times: Vec::new(),
            depths: Vec::new(),
            evals: Vec::new(),
            nodes: Vec::new(),
            fault: None,
            proof: None,
            mates: Vec::new(),
            wdl: Vec::new(),
            started: None,
            duration: None,
            shard: None,
            slot: None,
            planned: None,
            sprt: plan.sprt,
            ruling: None,
        }
    }

    /// Notes that the game starts now.
    pub(crate) fn begin(&mut self) {
        self.started = Some(timestamp(SystemTime::now()));
    }

    /// Adds a move, with its time and what the engine said of it.
    pub(crate) fn push(&mut self, played: PlayedMove) {
        let PlayedMove { hole, time, info } = played;
        push_rare(&mut self.mates, self.moves.len(), info.mate);
        push_rare(&mut self.wdl, self.moves.len(), info.wdl);
        self.moves.push(hole);
        self.times.push(time.as_micros() as f64 / 1000.0);
        self.depths.push(info.depth);
        self.evals.push(info.score);
        self.nodes.push(info.nodes);
    }

    /// Ends the game by this forfeit. The opponent wins, unless both have forfeited.
    pub(crate) fn forfeit(&mut self, forfeit: Forfeit) {
        let winner = forfeit.player.opponent();
        self.result = if forfeit.both { Outcome::Draw } else { Outcome::Win(winner) };
        self.termination = Termination::by(&forfeit.fault.cause);
        self.fault = Some(forfeit);
        self.proof = None;
    }

    /// Reads a line, and replays it. So a record that was read holds a legal game.
    ///
    /// The result is taken as written, since an arbiter may overrule one.
    pub(crate) fn parse(line: &str) -> anyhow::Result<Record> {
        let record: Record = from_json(line, VERSION, migrate::record)?;
        record.check()?;
        Ok(record)
    }

    /// Refuses a record that gobeta could not have written, such as one with an illegal move.
    fn check(&self) -> anyhow::Result<()> {
        ensure!(self.game > 0, "expected a game number from 1, found 0");
        ensure!(self.p1 != self.p2, "expected two engines, found the same name twice");
        let is_garbled = [&self.p1, &self.p2].iter().any(|name| name.contains('\u{fffd}'));
        ensure!(!is_garbled, "expected names in UTF-8, found other bytes; save the file as UTF-8");
        let lengths = [self.times.len(), self.depths.len(), self.evals.len(), self.nodes.len()];
        ensure!(lengths == [self.moves.len(); 4], "expected a time, depth, eval and nodes a move");
        ensure!(self.game < 1 << 62, "expected a lower game number, found {}", self.game);
        self.replay()?;
        Ok(())
    }

    /// The game after all its moves. The error names a move that is illegal.
    pub(crate) fn replay(&self) -> anyhow::Result<Game> {
        let mut game = Game::new(self.rules, self.fen);
        let played = game.play_all(self.moves.iter().copied());
        played.map_err(|(hole, why)| anyhow!("the move {hole} is illegal: {why}"))?;
        Ok(game)
    }

    /// The position before each move, and then the last one.
    pub(crate) fn positions(&self) -> Vec<Position> {
        self.replay().map(|game| game.positions().collect()).unwrap_or_default()
    }

    pub(crate) fn name(&self, player: Player) -> &str {
        if player == Player::P1 { &self.p1 } else { &self.p2 }
    }

    /// The player who forfeited, if one did, whatever has since been made of the result.
    pub(crate) fn offender(&self) -> Option<Player> {
        if !self.termination.is_forfeit() {
            return None;
        }
        let as_played = self.ruling.as_ref().map_or(self.result, |ruling| ruling.original);
        match (&self.fault, as_played) {
            (Some(forfeit), _) => Some(forfeit.player),
            // The evidence may have been taken out before the games were passed on.
            (None, Outcome::Win(winner)) => Some(winner.opponent()),
            (None, Outcome::Draw) => None,
        }
    }

    /// Whether the player forfeited, alone or together with its opponent, whatever was ruled later.
    pub(crate) fn has_forfeited(&self, player: Player) -> bool {
        let both = self.fault.as_ref().is_some_and(|fault| fault.both);
        self.offender().is_some_and(|offender| both || offender == player)
    }

    /// Whether the player forfeited and that still counts: the result is as it was played, or was
    /// ruled a loss for the player.
    pub(crate) fn forfeit_stands(&self, player: Player) -> bool {
        let is_as_played = self.ruling.as_ref().is_none_or(|ruling| ruling.original == self.result);
        self.has_forfeited(player)
            && (is_as_played || self.result == Outcome::Win(player.opponent()))
    }

    pub(crate) fn has_moved(&self, player: Player) -> bool {
        self.moves.iter().any(|hole| hole.side() == player)
    }

    /// The player who forfeited without getting ready, so that no game took place.
    pub(crate) fn absentee(&self) -> Option<Player> {
        let forfeit = self.fault.as_ref()?;
        if forfeit.ready { None } else { Some(forfeit.player) }
    }
}

/// Adds a move's value to a list that stays empty until some move has one. The `earlier_moves` are
/// then filled in with `None`.
fn push_rare<T: Clone>(list: &mut Vec<Option<T>>, earlier_moves: usize, value: Option<T>) {
    if value.is_some() || !list.is_empty() {
        list.resize(earlier_moves, None);
        list.push(value);
    }
}
