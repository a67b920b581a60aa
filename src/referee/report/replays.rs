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

use super::privacy::forfeit;
use crate::game::{Hand, Hole, Landing, Position, Rules, Turn, trace};
use crate::referee::records::Record;

/// The games in a block.
pub(super) const BLOCK: usize = 100;
/// A cell is a hole's beans, plus this for a claim of p1's, or twice this for one of p2's.
const CLAIM: i16 = 100;
const COMPRESSION: u8 = 4;

/// One moment of a move, told by what it changed.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct ReplayStep {
    changes: Vec<i16>,
    #[serde(serialize_with = "hands")]
    hands: Vec<Hand>,
}

#[derive(Default)]
pub(super) struct Replays {
    is_private: bool,
    steps: Vec<ReplayStep>,
    places: HashMap<ReplayStep, usize>,
    /// The blocks that this page has so far.
    ended_blocks: usize,
    /// The games of the block that is being filled.
    waiting: Vec<Record>,
    /// Each block with a hash of its games, by which a later page knows that it can be kept.
    blocks: Vec<(u64, String)>,
}

impl Replays {
    pub(super) fn new(is_private: bool) -> Replays {
        Replays { is_private, ..Replays::default() }
    }

    /// Begins another page. Steps keep their places, so the old blocks stay valid.
    pub(super) fn restart(&mut self) {
        self.ended_blocks = 0;
        self.waiting.clear();
    }

    pub(super) fn add(&mut self, record: Record) -> anyhow::Result<()> {
        self.waiting.push(record);
        if self.waiting.len() == BLOCK { self.end_block() } else { Ok(()) }
    }

    fn end_block(&mut self) -> anyhow::Result<()> {
        let records = std::mem::take(&mut self.waiting);
        let place = self.ended_blocks;
        self.ended_blocks += 1;
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let hash = hasher.hash_one(serde_json::to_vec(&records)?);
        if self.blocks.get(place).is_none_or(|(known, _)| *known != hash) {
            let block: Vec<Value> = records.iter().map(|record| self.replay(record)).collect();
            self.blocks.truncate(place);
            self.blocks.push((hash, pack(&block)?));
        }
        Ok(())
    }

    fn replay(&mut self, record: &Record) -> Value {
        let positions = record.positions();
        let moves = positions.iter().zip(&record.moves);
        let steps = moves.map(|(from, &hole)| self.steps(record.rules, from, hole));
        json!({
            "steps": steps.collect::<Vec<_>>(),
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
            "forfeit": forfeit(record, self.is_private),
        })
    }

    fn steps(&mut self, rules: Rules, position: &Position, hole: Hole) -> Vec<usize> {
        let mut before = cells(position);
        let mut places = Vec::new();
        for moment in trace(rules, position, hole) {
            let after = cells(&moment.board);
            let changes = after.iter().zip(&before).map(|(new, old)| new - old).collect();
            places.push(self.place_of(ReplayStep { changes, hands: moment.hands }));
            before = after;
        }
        places
    }

    /// Stores the step, if it is new.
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
        packed.extend(self.blocks.iter().map(|(_, block)| block.clone()));
        Ok(packed)
    }
}

fn cells(position: &Position) -> Vec<i16> {
    let claim = |hole| position.claimant(hole).map_or(0, |owner| owner.index() as i16 + 1);
    Hole::all().map(|hole| i16::from(position.beans(hole)) + CLAIM * claim(hole)).collect()
}

/// As in a position's notation.
fn turn(position: &Position) -> String {
    match position.turn() {
        Turn::FirstPick => "race".to_owned(),
        Turn::SecondPick(pick) => format!("race:{pick}"),
        Turn::Play(player) => player.to_string(),
    }
}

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

/// Digits that nobody reads would be a large part of the page.
fn rounded(millis: f64) -> f64 {
    if millis < 10.0 { (millis * 10.0).round() / 10.0 } else { millis.round() }
}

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
