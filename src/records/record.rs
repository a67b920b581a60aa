//! One finished game: a line of `games.jsonl`.

use std::fmt;
use std::ops::Not;
use std::time::{Duration, SystemTime};

use anyhow::{anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::format::{from_json, timestamp};
use super::plan::Plan;
use crate::io::{Shard, as_text};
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
    pub(crate) shard: Shard,
    pub(crate) slot: Option<Slot>,
}

/// A game's place in the schedule, which its number no longer tells once the roster has changed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slot {
    /// From 1.
    pub(crate) round: u64,
    /// p1's and p2's places among the roster's entries.
    pub(crate) entries: [usize; 2],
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
    /// The `score mate` of each move, or nothing if no move had one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) mates: Vec<Option<i32>>,
    /// The same for `wdl`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) wdl: Vec<Option<[u32; 3]>>,
    /// What the engines did wrong without forfeiting.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<String>,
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
    /// Whether it had got ready for this game. Older records do not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) ready: Option<bool>,
    /// Its opponent did not get ready either, and the game is drawn.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) both: bool,
}

impl Fault {
    /// The cause, without the engine's own words or any path, so that it is safe to publish.
    pub(crate) fn public_cause(&self) -> String {
        let is_public = |word: &&str| !word.starts_with(['\'', '"']) && !word.contains(['/', '\\']);
        let kept = Vec::from_iter(self.detail.split(' ').take_while(is_public)).join(" ");
        if kept == self.detail {
            return kept;
        }
        let clauses = kept.rsplit_once(';').map_or(kept.as_str(), |(whole, _)| whole);
        clauses.trim_end_matches(", found").to_owned()
    }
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
            mates: Vec::new(),
            wdl: Vec::new(),
            warnings: Vec::new(),
            started: Some(timestamp(SystemTime::now())),
            duration: None,
            shard: Some(fixture.shard).filter(|&shard| shard != Shard::WHOLE),
            slot: fixture.slot,
            planned: Some(plan.total_games()),
            ruling: None,
        }
    }

    pub(crate) fn push(&mut self, hole: Hole, time: Duration, info: &Info) {
        push_rare(&mut self.mates, self.moves.len(), info.mate);
        push_rare(&mut self.wdl, self.moves.len(), info.wdl);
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
        let record =
            from_json(line, |record: &Record| (record.version, record.rules.file_version()))?;
        record.check().map(|()| record)
    }

    fn check(&self) -> anyhow::Result<()> {
        ensure!(self.game > 0, "expected a game number from 1, found 0");
        ensure!(self.p1 != self.p2, "expected two engines, found the same name twice");
        let is_garbled = [&self.p1, &self.p2].iter().any(|name| name.contains('\u{fffd}'));
        ensure!(!is_garbled, "expected names in UTF-8, found other bytes; save the file as UTF-8");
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

    /// The player who forfeited, if one did, whatever has since been made of the result.
    pub(crate) fn offender(&self) -> Option<Player> {
        let original = self.ruling.as_ref().map_or(self.result, |ruling| ruling.original);
        match (self.fault.as_ref().map(|fault| fault.player.as_str()), original) {
            _ if !self.termination.is_forfeit() => None,
            (Some("p1"), _) => Some(Player::P1),
            (Some("p2"), _) => Some(Player::P2),
            (_, Outcome::Win(winner)) => Some(winner.opponent()),
            _ => None,
        }
    }

    pub(crate) fn has_forfeited(&self, player: Player) -> bool {
        let both = self.fault.as_ref().is_some_and(|fault| fault.both);
        self.offender().is_some_and(|offender| both || offender == player)
    }

    /// The player who forfeited without getting ready, so that no game took place.
    pub(crate) fn absentee(&self) -> Option<Player> {
        let fault = self.fault.as_ref();
        let was_ready = fault.and_then(|fault| fault.ready).unwrap_or_else(|| {
            // An older record shows it only by the last command in its traffic.
            let traffic = fault.map_or(&[][..], |fault| &fault.traffic);
            let has = |start| traffic.iter().any(|line| line.starts_with(start));
            let in_handshake = traffic.is_empty() || has("> ugi") && !has("> position");
            self.termination != Termination::Handshake
                && !(self.termination == Termination::Crash
                    && self.moves.is_empty()
                    && in_handshake)
        });
        self.offender().filter(|_| !was_ready)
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

/// Adds to a list that stays empty until some move has a value.
fn push_rare<T: Clone>(list: &mut Vec<Option<T>>, earlier_moves: usize, value: Option<T>) {
    if value.is_some() || !list.is_empty() {
        list.resize(earlier_moves, None);
        list.push(value);
    }
}
