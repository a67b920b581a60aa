//! All that a schedule goes by, and the pair of games that it answers with.

use std::collections::BTreeMap;

use super::field::{Entrant, Field, Status};
use super::ledger::Ledger;
use super::round::Decisions;
use crate::io::Shard;
use crate::referee::stats::Tally;

/// What has happened so far.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub(crate) field: &'a Field,
    /// The results of the event. Those against references are not in it.
    pub(crate) tally: &'a Tally,
    pub(crate) ledger: &'a Ledger,
    pub(crate) decisions: &'a Decisions,
    pub(crate) seed: u64,
    pub(crate) shard: Shard,
    /// No pair from this number on is stored, in play or part of a round.
    pub(crate) free_pair: u64,
}

/// What is being played now, and how much more there is time for.
#[derive(Clone, Copy)]
pub(crate) struct Load<'a> {
    /// p1 and p2 of each game that was handed out and has not ended, by its number.
    pub(crate) in_play: &'a BTreeMap<u64, [usize; 2]>,
    /// How many games are played at once.
    pub(crate) slots: usize,
    /// The budget in seconds, if there is one.
    pub(crate) budget: Option<f64>,
    /// How many more games that budget is expected to hold.
    pub(crate) room: Option<u64>,
}

/// Two games from one opening, with the sides swapped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    /// Its number, if that is fixed already. Otherwise it gets the next free one.
    pub(crate) number: Option<u64>,
    /// From 1. It decides the opening. Two engines meet at most once in a round.
    pub(crate) round: u64,
    /// The first is p1 in the first game.
    pub(crate) engines: [usize; 2],
    /// Which of its two games are still to be played.
    pub(crate) is_due: [bool; 2],
    /// Where half of the pairs begin with a race, whether this one does. It alternates in a meeting.
    pub(crate) has_race: bool,
}

/// How an entrant has taken part. Whoever is higher in this order ranks higher, whatever the scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Presence {
    /// It is a reference or is disqualified, and has no place at all.
    Unplaced,
    NeverStarted,
    Withdrawn,
    Present,
}

impl Situation<'_> {
    /// How an entrant has taken part, going by the games of these of its versions.
    pub(super) fn presence(&self, entrant: &Entrant, versions: &[usize]) -> Presence {
        if entrant.is_reference || entrant.status == Status::Disqualified {
            Presence::Unplaced
        } else if !versions.iter().any(|&engine| self.ledger.has_started(engine)) {
            Presence::NeverStarted
        } else if entrant.status == Status::Withdrawn {
            Presence::Withdrawn
        } else {
            Presence::Present
        }
    }

    /// How the entrant of this name has taken part, going by all its versions.
    pub(super) fn presence_of(&self, name: &str) -> Presence {
        let entrant = self.field.named(name);
        entrant.map_or(Presence::Unplaced, |entrant| self.presence(entrant, &entrant.versions))
    }

    /// Whether so many more games fit the budget. An event's first games always do.
    pub(super) fn fits(&self, load: &Load<'_>, games: u64) -> bool {
        let is_first = self.tally.games() == 0 && load.in_play.is_empty();
        is_first || load.room.is_none_or(|room| games <= room)
    }

    /// What is left to play of the pair that has this number, and an opening of its own.
    pub(super) fn numbered_pair(&self, number: u64, engines: [usize; 2], has_race: bool) -> Pair {
        let is_due = self.ledger.pair(number).map(|game| game.is_none());
        Pair { number: Some(number), round: number, engines, is_due, has_race }
    }
}
