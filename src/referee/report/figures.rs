//! What the page says beyond the summary: results by side and by opening, time, and forfeits.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::privacy::{Audience, forfeit};
use crate::game::{Outcome, Player, Turn};
use crate::referee::records::Record;
use crate::referee::tournament::percent;

const MAX_OPENINGS: usize = 10_000;
/// The forfeits that are listed with their evidence. Any replay has its own.
const MAX_FORFEITS: usize = 100;

/// One side's wins, draws and losses.
type ResultCounts = [u64; 3];

#[derive(Default, Serialize)]
pub(super) struct Figures {
    engines: BTreeMap<String, EngineFigures>,
    openings: Vec<OpeningFigures>,
    /// Games from openings past `MAX_OPENINGS`.
    unlisted: u64,
    forfeits: Vec<Value>,
    /// Games that went move for move as an earlier one between the same p1 and p2 did.
    copies: u64,
    #[serde(skip)]
    places: HashMap<String, usize>,
    #[serde(skip)]
    seen: HashSet<u64>,
}

#[derive(Default, Serialize)]
struct EngineFigures {
    /// Its wins, draws and losses as p1, and as p2.
    #[serde(serialize_with = "with_scores")]
    sides: [ResultCounts; 2],
    moves: u64,
    /// In milliseconds, as are `longest` and `counted_time`.
    time: f64,
    longest: f64,
    /// The sum of the depths that it reported, and their number.
    depth_total: f64,
    depth_count: u64,
    nodes: f64,
    /// The time of the moves for which it reported nodes.
    counted_time: f64,
}

#[derive(Serialize)]
struct OpeningFigures {
    name: String,
    fen: String,
    /// As p1 sees them.
    results: ResultCounts,
}

impl Figures {
    /// Counts a game, and returns its opening's place in the list. `in_rows` says for p1 and p2
    /// whether that entrant's row of the standings counts it.
    pub(super) fn add(
        &mut self,
        record: &Record,
        in_rows: [bool; 2],
        audience: Audience,
    ) -> Option<usize> {
        for player in Player::BOTH {
            if in_rows[player.index()] {
                let engine = self.engines.entry(record.name(player).to_owned()).or_default();
                count(&mut engine.sides[player.index()], record.result, player);
                engine.add_moves(record, player);
            }
        }
        if self.forfeits.len() < MAX_FORFEITS {
            self.forfeits.extend(forfeit(record, audience));
        }
        if !record.termination.is_forfeit() {
            self.count_if_copy(record);
        }
        let place = self.opening(record);
        match place {
            Some(place) => count(&mut self.openings[place].results, record.result, Player::P1),
            None => self.unlisted += 1,
        }
        place
    }

    /// Remembers a game, and counts it as a copy if the same players have made the same moves
    /// before.
    fn count_if_copy(&mut self, record: &Record) {
        let game = (&record.p1, &record.p2, record.fen, &record.moves);
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(game);
        let is_new = self.seen.insert(hash);
        if !is_new {
            self.copies += 1;
        }
    }

    /// The place of a game's opening in the list, to which it is added if there is room.
    fn opening(&mut self, record: &Record) -> Option<usize> {
        // With no file of openings, the picks of the race are all that sets games apart.
        // `picks` is how many of the game's moves belong to its opening.
        let (name, picks) = match (record.opening, record.fen.turn(), &record.moves[..]) {
            (Some(line), ..) => (format!("Line {line}"), 0),
            (None, Turn::FirstPick, [first, second, ..]) => (format!("Race {first}, {second}"), 2),
            (None, ..) => ("Start".to_owned(), 0),
        };
        if !self.places.contains_key(&name) && self.openings.len() < MAX_OPENINGS {
            let fen = record.positions().get(picks)?.to_string();
            self.places.insert(name.clone(), self.openings.len());
            self.openings.push(OpeningFigures { name: name.clone(), fen, results: [0; 3] });
        }
        self.places.get(&name).copied()
    }
}

impl EngineFigures {
    /// Adds the times, depths and nodes of the moves that `player` made in a game.
    fn add_moves(&mut self, record: &Record, player: Player) {
        for (place, hole) in record.moves.iter().enumerate() {
            if hole.side() != player {
                continue;
            }
            let time = record.times[place];
            self.moves += 1;
            self.time += time;
            self.longest = self.longest.max(time);
            if let Some(depth) = record.depths[place] {
                self.depth_total += depth as f64;
                self.depth_count += 1;
            }
            if let Some(nodes) = record.nodes[place] {
                self.nodes += nodes as f64;
                self.counted_time += time;
            }
        }
    }
}

/// Adds a game to the counts of this `side`.
fn count(counts: &mut ResultCounts, result: Outcome, side: Player) {
    let [wins, draws, losses] = counts;
    match result {
        Outcome::Win(winner) if winner == side => *wins += 1,
        Outcome::Draw => *draws += 1,
        Outcome::Win(_) => *losses += 1,
    }
}

/// The share of the points in so many wins, draws and losses, as it is written.
pub(super) fn score(counts: ResultCounts) -> String {
    let [wins, draws, losses] = counts;
    let games = wins + draws + losses;
    if games == 0 {
        return percent(None);
    }
    let points = wins as f64 + draws as f64 / 2.0;
    percent(Some(points / games as f64))
}

/// Serialises each side's counts together with the score that they make.
fn with_scores<S: Serializer>(sides: &[ResultCounts; 2], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(sides.map(|results| json!({ "results": results, "score": score(results) })))
}
