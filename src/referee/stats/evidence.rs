//! What a sequential test rests on: the pairs between two engines, in the order of the schedule.
//!
//! It stops at the first pair that is missing, so no choice of games can lead it to a verdict.

use std::collections::BTreeMap;

use serde::Serialize;

use super::hypotheses::Sprt;
use super::sample::{Observation, ResultSample};
use super::sprt::Hypothesis;

/// A test is first asked whether it still learns after so many more pairs than one, and then
/// each time that they have doubled.
const FIRST_REVIEW: u64 = 500;
/// It does if its effective size has grown by this factor since half as many.
const MIN_GROWTH: f64 = 1.1;
/// Games only repeat once every opening, and at least so many pairs in a row, gave nothing new.
const MIN_REPEATS: u64 = 30;
/// Two engines are taken to play alike once so many pairs, and all, were one game played twice.
const PAIRS_ALIKE: u64 = 500;
/// A test is given up once so many pairs, and most of all its pairs, have had a forfeit.
const MAX_FORFEITED: u64 = 20;

/// Why a test has no verdict, when more games are not all that it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Withheld {
    /// The pairs without a forfeit do not give the verdict.
    Forfeits,
    /// With their repeats, the pairs point the other way.
    Repeats,
    /// More games from these openings add nothing.
    Openings,
    /// The two engines have made the same moves in every pair.
    Alike,
}

pub(crate) struct Evidence {
    /// The engine whose lead is tested.
    engine: usize,
    /// Its pentanomial counts over all the pairs that were taken.
    all: [u64; 5],
    /// The pairs with a game that is new, and of those the ones with no forfeit.
    counted: ResultSample<5>,
    played_out: ResultSample<5>,
    forfeited: u64,
    /// The pairs whose two games went move for move alike.
    alike: u64,
    /// The pairs since the last one with a game that was new.
    repeats_in_a_row: u64,
    /// The pairs that ended before an earlier one, by round.
    waiting: BTreeMap<u64, [Observation; 2]>,
    /// The effective sizes of the two samples at the last review.
    reviewed: [f64; 2],
    is_stalled: bool,
}

impl Evidence {
    /// Evidence on the lead of this `engine`, with no pairs yet.
    pub(crate) fn new(engine: usize) -> Evidence {
        Evidence {
            engine,
            all: [0; 5],
            counted: ResultSample::default(),
            played_out: ResultSample::default(),
            forfeited: 0,
            alike: 0,
            repeats_in_a_row: 0,
            waiting: BTreeMap::new(),
            reviewed: [0.0; 2],
            is_stalled: false,
        }
    }

    /// Takes in the pair of this round, once those of all earlier rounds are in.
    pub(crate) fn add(&mut self, round: u64, pair: [Observation; 2]) {
        self.waiting.insert(round, pair);
        // Rounds count from 1 and have one pair each, so the next is one past those taken.
        while let Some(pair) = self.waiting.remove(&(self.taken() + 1)) {
            self.take(pair);
        }
    }

    /// Counts the pairs that still wait for an earlier one, since no more will come.
    pub(crate) fn finish(&mut self) {
        for pair in std::mem::take(&mut self.waiting).into_values() {
            self.take(pair);
        }
    }

    /// Counts the next pair in the order of the schedule. One that only repeats earlier games stays
    /// out of the samples that the test goes by.
    fn take(&mut self, pair: [Observation; 2]) {
        let [first, second] = pair;
        self.all[first.halves_of(self.engine) + second.halves_of(self.engine)] += 1;
        let has_forfeit = first.is_forfeit || second.is_forfeit;
        if has_forfeit {
            self.forfeited += 1;
        }
        if first.line == second.line {
            self.alike += 1;
        }
        // A few games make many pairs, so it is the games that must be new.
        if pair.iter().all(|game| self.counted.has(self.engine, game)) {
            self.repeats_in_a_row += 1;
        } else {
            self.repeats_in_a_row = 0;
            self.counted.add(self.engine, &pair);
            if !has_forfeit {
                self.played_out.add(self.engine, &pair);
            }
        }
        self.review();
    }

    /// Each time that the pairs have doubled, sets `is_stalled` if the samples' effective sizes
    /// have hardly grown since the last time.
    fn review(&mut self) {
        let after_first = self.taken() - 1;
        // Reviews come 1, 2, 4... steps after the first pair. The earliest only notes the sizes,
        // for the next to compare with.
        let step = FIRST_REVIEW / 2;
        let is_due = after_first.is_multiple_of(step) && (after_first / step).is_power_of_two();
        if !is_due {
            return;
        }
        let [counted_before, played_out_before] = self.reviewed;
        let counted = self.counted.effective_size();
        let played_out = self.played_out.effective_size();
        self.is_stalled =
            counted < MIN_GROWTH * counted_before || played_out < MIN_GROWTH * played_out_before;
        self.reviewed = [counted, played_out];
    }

    /// How many pairs have been counted, repeats included.
    fn taken(&self) -> u64 {
        self.all.iter().sum()
    }

    /// How many pairs gave the engine 0, ½, 1, 1½ and 2 points, without those that only repeat.
    pub(crate) fn pentanomial(&self) -> [u64; 5] {
        self.counted.counts
    }

    pub(crate) fn repeated_pairs(&self) -> u64 {
        self.taken() - self.counted.len()
    }

    /// The log-likelihood ratio of H1 to H0.
    pub(crate) fn llr(&self, sprt: &Sprt) -> f64 {
        self.counted.llr(sprt)
    }

    /// The hypothesis that is accepted, or `Ok(None)` if the test only needs more games. An error
    /// says what else keeps it from a verdict.
    pub(crate) fn verdict(&self, sprt: &Sprt) -> Result<Option<Hypothesis>, Withheld> {
        let llr = self.llr(sprt);
        let Some(verdict) = sprt.verdict(llr) else {
            return match self.why_undecided() {
                Some(withheld) => Err(withheld),
                None => Ok(None),
            };
        };
        // An engine may forfeit only games that it is losing, so both views must agree.
        if sprt.verdict(self.played_out.llr(sprt)) != Some(verdict) {
            return Err(Withheld::Forfeits);
        }
        // What is left without the repeats may be a skewed sample.
        if llr * sprt.llr(&self.all) < 0.0 {
            return Err(Withheld::Repeats);
        }
        Ok(Some(verdict))
    }

    /// Why a test that has reached neither bound is stuck. `None` if more games can still decide
    /// it.
    fn why_undecided(&self) -> Option<Withheld> {
        let is_exhausted = self.is_exhausted();
        if self.is_mostly_forfeits() {
            Some(Withheld::Forfeits)
        } else if self.alike == self.taken() && (is_exhausted || self.alike >= PAIRS_ALIKE) {
            Some(Withheld::Alike)
        } else if is_exhausted {
            Some(Withheld::Openings)
        } else {
            None
        }
    }

    /// Whether the test is decided, or can learn nothing more from so many openings.
    pub(crate) fn has_ended(&self, sprt: &Sprt, openings: u64) -> bool {
        let withheld = match self.verdict(sprt) {
            Ok(verdict) => return verdict.is_some(),
            Err(withheld) => withheld,
        };
        // A test also ends if the pairs without forfeits, or with repeats, give the other verdict.
        let own_verdict = sprt.verdict(self.llr(sprt));
        let contradicts = |other_llr| match (sprt.verdict(other_llr), own_verdict) {
            (Some(theirs), Some(ours)) => theirs != ours,
            _ => false,
        };
        withheld == Withheld::Alike
            || self.is_mostly_forfeits()
            || (self.is_exhausted() && self.taken() > openings)
            || contradicts(self.played_out.llr(sprt))
            || contradicts(sprt.llr(&self.all))
    }

    /// Whether more pairs from the same openings have stopped adding anything.
    fn is_exhausted(&self) -> bool {
        let only_repeats = self.repeats_in_a_row >= MIN_REPEATS.max(self.counted.openings());
        self.is_stalled || only_repeats
    }

    fn is_mostly_forfeits(&self) -> bool {
        self.forfeited >= MAX_FORFEITED && 2 * self.forfeited > self.taken()
    }
}
