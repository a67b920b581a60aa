//! What a sequential test rests on: the pairs between two engines, in the order of the schedule.
//!
//! It stops at the first pair that is missing, so no choice of games can lead it to a verdict.

use std::collections::BTreeMap;

use serde::Serialize;

use super::sample::{Game, Sample};
use super::sprt::Verdict;
use crate::settings::Sprt;

/// A test is first asked whether it still learns after so many more pairs than one, and then
/// each time that they have doubled.
const FIRST_REVIEW: u64 = 500;
/// It does if its effective size has grown by this factor since half as many.
const MIN_GROWTH: f64 = 1.1;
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
}

#[derive(Default)]
pub(super) struct Evidence {
    /// The first engine's pentanomial counts over all the pairs that were taken.
    all: [u64; 5],
    /// Those with a game that is new, and of those the ones with no forfeit.
    counted: Sample<5>,
    played_out: Sample<5>,
    forfeited: u64,
    /// The pairs that ended before an earlier one, by round.
    waiting: BTreeMap<u64, [Game; 2]>,
    /// The effective sizes of the two samples at the last review.
    reviewed: [f64; 2],
    is_stalled: bool,
}

impl Evidence {
    pub(super) fn add(&mut self, round: u64, pair: [Game; 2]) {
        self.waiting.insert(round, pair);
        while let Some(pair) = self.waiting.remove(&(self.taken() + 1)) {
            self.take(pair);
        }
    }

    /// Takes the pairs that wait, since the match is whole and no more will come.
    pub(super) fn finish(&mut self) {
        std::mem::take(&mut self.waiting).into_values().for_each(|pair| self.take(pair));
    }

    fn take(&mut self, pair: [Game; 2]) {
        self.all[pair[0].halves_of(0) + pair[1].halves_of(0)] += 1;
        let has_forfeit = pair.iter().any(|game| game.is_forfeit);
        self.forfeited += u64::from(has_forfeit);
        // A few games make many pairs, so it is the games that must be new.
        if !pair.iter().all(|game| self.counted.has(0, game)) {
            self.counted.add(0, &pair);
            if !has_forfeit {
                self.played_out.add(0, &pair);
            }
        }
        let (later, step) = (self.taken() - 1, FIRST_REVIEW / 2);
        if later.is_multiple_of(step) && (later / step).is_power_of_two() {
            let sizes = [self.counted.effective_size(), self.played_out.effective_size()];
            let before = std::mem::replace(&mut self.reviewed, sizes);
            self.is_stalled = sizes.iter().zip(before).any(|(&now, then)| now < MIN_GROWTH * then);
        }
    }

    fn taken(&self) -> u64 {
        self.all.iter().sum()
    }

    pub(super) fn pentanomial(&self) -> [u64; 5] {
        self.counted.counts
    }

    pub(super) fn repeated_pairs(&self) -> u64 {
        self.taken() - self.counted.len()
    }

    pub(super) fn llr(&self, sprt: &Sprt) -> f64 {
        self.counted.llr(sprt)
    }

    /// `Ok(None)` if it only needs more games.
    pub(super) fn verdict(&self, sprt: &Sprt) -> Result<Option<Verdict>, Withheld> {
        let llr = self.llr(sprt);
        let Some(verdict) = sprt.verdict(llr) else {
            return match self.is_mostly_forfeits() {
                true => Err(Withheld::Forfeits),
                false if self.is_stalled => Err(Withheld::Openings),
                false => Ok(None),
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

    /// Whether the test is decided, or can learn nothing more from so many openings.
    pub(super) fn has_ended(&self, sprt: &Sprt, openings: u64) -> bool {
        let contradicts = |llr| {
            let verdicts = sprt.verdict(llr).zip(sprt.verdict(self.llr(sprt)));
            verdicts.is_some_and(|(theirs, ours)| theirs != ours)
        };
        match self.verdict(sprt) {
            Ok(verdict) => verdict.is_some(),
            Err(_) => {
                self.is_mostly_forfeits()
                    || self.is_stalled && self.taken() > openings
                    || contradicts(self.played_out.llr(sprt))
                    || contradicts(sprt.llr(&self.all))
            }
        }
    }

    fn is_mostly_forfeits(&self) -> bool {
        self.forfeited >= MAX_FORFEITED && 2 * self.forfeited > self.taken()
    }
}
