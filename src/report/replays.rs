//! Games lap by lap, packed small. The page only adds up changes, and knows nothing of sowing.
//!
//! Laps recur from game to game, so each distinct step is stored once and games name it by its
//! place. Games go in compressed blocks, and the page unpacks only the block that it shows.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde_json::{Value, json};

use super::figures::forfeit;
use crate::records::Record;
use crate::rules::{Hand, Hole, Landing, Position, Rules, Turn, trace};

/// The games in a block.
pub(super) const BLOCK: usize = 100;
/// A cell is a hole's beans, plus this for a claim of p1's, or twice this for one of p2's.
const CLAIM: i16 = 100;
const COMPRESSION: u8 = 4;

/// One moment of a move, told by what it changed.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Step {
    changes: Vec<i16>,
    hands: Vec<Hand>,
}

#[derive(Default)]
pub(super) struct Replays {
    steps: Vec<Step>,
    places: HashMap<Step, usize>,
    /// A row of the list of games for each replay, in the order of the blocks.
    rows: Vec<Value>,
    block: Vec<Value>,
    packed: Vec<String>,
}

impl Replays {
    pub(super) fn add(&mut self, record: &Record, opening: Option<usize>) -> anyhow::Result<()> {
        let Record { game, p1, p2, termination, score, .. } = record;
        let (result, moves) = (record.result.to_string(), record.moves.len());
        self.rows.push(json!([game, p1, p2, result, termination, score, moves, opening]));
        let positions = record.positions();
        let steps = positions
            .iter()
            .zip(&record.moves)
            .map(|(from, &hole)| self.steps(record.rules, from, hole));
        let replay = json!({
            "steps": steps.collect::<Vec<_>>(),
            "cells": cells(&record.fen),
            "played": record.fen.played(),
            "turns": Value::from_iter(positions.iter().map(turn)),
            "moves": Value::from_iter(record.moves.iter().map(|hole| hole.number())),
            "evals": record.evals,
            "depths": record.depths,
            "times": Value::from_iter(record.times.iter().map(|&time| rounded(time))),
            "proof": record.proof,
            "forfeit": forfeit(record),
        });
        self.block.push(replay);
        if self.block.len() == BLOCK {
            self.packed.push(pack(&std::mem::take(&mut self.block))?);
        }
        Ok(())
    }

    fn steps(&mut self, rules: Rules, position: &Position, hole: Hole) -> Vec<usize> {
        let mut before = cells(position);
        let steps = trace(rules, position, hole).into_iter().map(|moment| {
            let after = cells(&moment.board);
            let changes = after.iter().zip(&before).map(|(new, old)| new - old).collect();
            before = after;
            *self.places.entry(Step { changes, hands: moment.hands }).or_insert_with_key(|step| {
                self.steps.push(step.clone());
                self.steps.len() - 1
            })
        });
        steps.collect()
    }

    /// The list of games, and the packed steps followed by the packed blocks.
    pub(super) fn finish(mut self) -> anyhow::Result<(Vec<Value>, Vec<String>)> {
        let step = |Step { changes, hands }: &Step| json!({ "changes": changes, "hands": Value::from_iter(hands.iter().map(hand)) });
        self.packed.insert(0, pack(&Value::from_iter(self.steps.iter().map(step)))?);
        self.packed.push(pack(&self.block)?);
        Ok((self.rows, self.packed))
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

fn hand(hand: &Hand) -> Value {
    json!({
        "player": hand.player.to_string(),
        "from": hand.from.number(),
        "at": hand.at.number(),
        "holding": hand.holding,
        "claims": hand.landing == Some(Landing::NewClaim),
        "text": hand.to_string(),
    })
}

/// Digits that nobody reads would be a large part of the page.
fn rounded(millis: f64) -> f64 {
    if millis < 10.0 { (millis * 10.0).round() / 10.0 } else { millis.round() }
}

fn pack(value: &impl Serialize) -> anyhow::Result<String> {
    let json = serde_json::to_vec(value)?;
    Ok(BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, COMPRESSION)))
}
