//! What the page says beyond the summary: results by side and by opening, time, and forfeits.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::privacy::forfeit;
use crate::game::{Outcome, Player, Turn};
use crate::referee::records::Record;
use crate::referee::tournament::percent;

const MAX_OPENINGS: usize = 10_000;
/// The forfeits that are listed with their evidence. Any replay has its own.
const MAX_FORFEITS: usize = 100;

/// p1's wins, the draws, and p2's wins.
type Results = [u64; 3];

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
    sides: [Results; 2],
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
    results: Results,
}

impl Figures {
    /// Counts a game, and returns its opening's place in the list. `in_rows` says for p1 and p2
    /// whether that entrant's row of the standings counts it.
    pub(super) fn add(
        &mut self,
        record: &Record,
        in_rows: [bool; 2],
        is_private: bool,
    ) -> Option<usize> {
        let result = match record.result {
            Outcome::Win(Player::P1) => 0,
            Outcome::Draw => 1,
            Outcome::Win(Player::P2) => 2,
        };
        for (player, own_result) in [(Player::P1, result), (Player::P2, 2 - result)] {
            if in_rows[player.index()] {
                let engine = self.engines.entry(record.name(player).to_owned()).or_default();
                engine.sides[player.index()][own_result] += 1;
                engine.add_moves(record, player);
            }
        }
        if self.forfeits.len() < MAX_FORFEITS {
            self.forfeits.extend(forfeit(record, is_private));
        }
        if !record.termination.is_forfeit() {
            let game = (&record.p1, &record.p2, record.fen, &record.moves);
            let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(game);
            self.copies += u64::from(!self.seen.insert(hash));
        }
        let place = self.opening(record);
        match place {
            Some(place) => self.openings[place].results[result] += 1,
            None => self.unlisted += 1,
        }
        place
    }

    fn opening(&mut self, record: &Record) -> Option<usize> {
        // With no file of openings, the picks of the race are all that sets games apart.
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
    fn add_moves(&mut self, record: &Record, player: Player) {
        for place in (0..record.moves.len()).filter(|&place| record.moves[place].side() == player) {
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

/// The share of the points in so many wins, draws and losses, as it is written.
pub(super) fn score([wins, draws, losses]: [u64; 3]) -> String {
    let games = wins + draws + losses;
    let share = (wins as f64 + draws as f64 / 2.0) / games as f64;
    percent(Some(share).filter(|_| games > 0))
}

fn with_scores<S: Serializer>(sides: &[Results; 2], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(sides.map(|results| json!({ "results": results, "score": score(results) })))
}
