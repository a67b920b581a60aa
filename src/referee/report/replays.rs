//! Games lap by lap, packed small. The page only adds up changes, and knows nothing of sowing.
//!
//! Laps recur from game to game, so each distinct step is stored once and games name it by its
//! place. Games go in compressed blocks, and the page unpacks only the block that it shows.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::privacy::{Audience, forfeit};
use crate::game::{Hand, Hole, Landing, Moment, Player, Position, Rules, Turn, trace};
use crate::referee::records::Record;

/// The games in a block.
pub(super) const BLOCK: usize = 100;
/// A cell is a hole's beans, plus this for a claim of p1's, or twice this for one of p2's.
const CLAIM: i16 = 100;
const COMPRESSION: u8 = 4;

/// One moment of a move, told by what it changed.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct ReplayStep {
    /// What is added to each hole's cell.
    changes: Vec<i16>,
    #[serde(serialize_with = "hands")]
    hands: Vec<Hand>,
}

#[derive(Default)]
pub(super) struct Replays {
    audience: Audience,
    steps: Vec<ReplayStep>,
    places: HashMap<ReplayStep, usize>,
    /// The blocks that this page has so far.
    ended_blocks: usize,
    /// The games of the block that is being filled.
    waiting: Vec<Record>,
    blocks: Vec<PackedBlock>,
}

struct PackedBlock {
    /// A hash of its games, by which a later page knows that it can be kept.
    hash: u64,
    text: String,
}

impl ReplayStep {
    /// The step from the board `before` to a moment.
    fn between(before: &Position, moment: Moment) -> ReplayStep {
        let change = |hole| cell(&moment.board, hole) - cell(before, hole);
        let changes = Hole::all().map(change).collect();
        ReplayStep { changes, hands: moment.hands }
    }
}

impl Replays {
    pub(super) fn new(audience: Audience) -> Replays {
        Replays { audience, ..Replays::default() }
    }

    /// Begins another page. Steps keep their places, so the old blocks stay valid.
    pub(super) fn restart(&mut self) {
        self.ended_blocks = 0;
        self.waiting.clear();
    }

    /// Adds a game to the block that is being filled, and packs the block once it is full.
    pub(super) fn add(&mut self, record: Record) -> anyhow::Result<()> {
        self.waiting.push(record);
        if self.waiting.len() == BLOCK { self.end_block() } else { Ok(()) }
    }

    /// Packs the waiting games, unless the last page had the same block in this place.
    fn end_block(&mut self) -> anyhow::Result<()> {
        let records = std::mem::take(&mut self.waiting);
        let place = self.ended_blocks;
        self.ended_blocks += 1;
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let hash = hasher.hash_one(serde_json::to_vec(&records)?);
        let is_unchanged = self.blocks.get(place).is_some_and(|block| block.hash == hash);
        if !is_unchanged {
            let replays: Vec<Value> = records.iter().map(|record| self.replay(record)).collect();
            self.blocks.truncate(place);
            self.blocks.push(PackedBlock { hash, text: pack(&replays)? });
        }
        Ok(())
    }

    /// All that the page needs to replay one game.
    fn replay(&mut self, record: &Record) -> Value {
        let positions = record.positions();
        let mut steps = Vec::new();
        for (position, &hole) in positions.iter().zip(&record.moves) {
            steps.push(self.store_move(record.rules, position, hole));
        }
        json!({
            "steps": steps,
            "cells": cells(&record.fen),
            "played": record.fen.played(),
            "turns": Value::from_iter(positions.iter().map(turn)),
            "moves": Value::from_iter(record.moves.iter().map(|hole| hole.number())),
            "evals": record.evals,
            "wdl": record.wdl,
            "depths": record.depths,
            "times": Value::from_iter(record.times.iter().map(|&time| rounded(time))),
            "proof": record.proof,
            "pickShown": record.pick_shown,
            "forfeit": forfeit(record, self.audience),
        })
    }

    /// Stores a step for each moment of a move, and returns their places in the list of steps.
    fn store_move(&mut self, rules: Rules, position: &Position, hole: Hole) -> Vec<usize> {
        let mut places = Vec::new();
        let mut before = *position;
        for moment in trace(rules, position, hole) {
            let after = moment.board;
            let step = ReplayStep::between(&before, moment);
            places.push(self.place_of(step));
            before = after;
        }
        places
    }

    /// A step's place in the list, to which it is added if it is new.
    fn place_of(&mut self, step: ReplayStep) -> usize {
        if let Some(&place) = self.places.get(&step) {
            return place;
        }
        let place = self.steps.len();
        self.steps.push(step.clone());
        self.places.insert(step, place);
        place
    }

    /// The packed steps, and then the packed blocks.
    pub(super) fn finish(&mut self) -> anyhow::Result<Vec<String>> {
        self.end_block()?;
        self.blocks.truncate(self.ended_blocks);
        let mut packed = vec![pack(&self.steps)?];
        packed.extend(self.blocks.iter().map(|block| block.text.clone()));
        Ok(packed)
    }
}

fn cells(position: &Position) -> Vec<i16> {
    Hole::all().map(|hole| cell(position, hole)).collect()
}

/// A hole's beans and its claim, as one number.
fn cell(position: &Position, hole: Hole) -> i16 {
    let claim = match position.claimant(hole) {
        None => 0,
        Some(Player::P1) => CLAIM,
        Some(Player::P2) => 2 * CLAIM,
    };
    i16::from(position.beans(hole)) + claim
}

/// Whose turn it is, as in a position's notation.
fn turn(position: &Position) -> String {
    match position.turn() {
        Turn::FirstPick => "race".to_owned(),
        Turn::SecondPick(pick) => format!("race:{pick}"),
        Turn::Play(player) => player.to_string(),
    }
}

/// Serialises the hands that are sowing, as the page's script reads them.
fn hands<S: Serializer>(hands: &[Hand], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(hands.iter().map(|hand| {
        json!({
            "player": hand.player.to_string(),
            "from": hand.from.number(),
            "at": hand.at.number(),
            "holding": hand.holding,
            "claims": hand.landing == Some(Landing::NewClaim),
            "text": hand.to_string(),
        })
    }))
}

/// A time to a tenth if it is short, and else whole. More digits would be a large part of the page.
fn rounded(millis: f64) -> f64 {
    if millis < 10.0 { (millis * 10.0).round() / 10.0 } else { millis.round() }
}

/// A value as JSON, compressed, in Base64.
fn pack(value: &impl Serialize) -> anyhow::Result<String> {
    let json = serde_json::to_vec(value)?;
    Ok(BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, COMPRESSION)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(replays: &mut Replays, games: &[Record]) -> Vec<String> {
        replays.restart();
        for game in games {
            replays.add(game.clone()).unwrap();
        }
        replays.finish().unwrap()
    }

    #[test]
    fn a_later_page_has_the_replays_that_a_first_one_would() {
        let lines = include_str!("../../../fixtures/matches/v1/games.jsonl").lines().cycle();
        let mut games = Vec::from_iter(lines.take(230).map(|line| Record::parse(line).unwrap()));
        let mut replays = Replays::default();
        for count in [0, 12, 100, 150, 230, 110] {
            games[5].times[0] = (count / 200) as f64;
            let games = &games[..count];
            assert!(page(&mut replays, games) == page(&mut Replays::default(), games), "{count}");
        }
    }
}
