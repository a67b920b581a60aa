//! How one stage stands: its rounds, and its entrants in order.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use super::ledger::Ledger;
use super::ranking::{TieBreak, quarters};
use super::round::Round;
use super::score::MeetingScore;
use super::situation::Situation;

#[derive(Serialize)]
pub(crate) struct StageTable {
    pub(crate) format: &'static str,
    pub(crate) planned_rounds: u64,
    /// Its entrants, the best seed first and late entries last.
    pub(crate) seeds: Vec<String>,
    /// A knockout's meetings are in the order of its bracket.
    pub(crate) rounds: Vec<Vec<MeetingScore>>,
    /// The best first. Those who are level stay in the order of their seeds.
    pub(crate) standings: Vec<Placing>,
    /// What each of the planned rounds is called.
    pub(crate) round_names: Vec<String>,
    /// Losers leave it, so it is ranked by the round reached, and not by points.
    pub(crate) is_bracket: bool,
    /// Entrants meet different opponents, so Buchholz tells them apart.
    pub(crate) shows_buchholz: bool,
    /// The games of a meeting in each round.
    #[serde(skip)]
    pub(super) games: Vec<u64>,
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Placing {
    pub(crate) name: String,
    /// With the points for byes and walkovers.
    pub(crate) points: f64,
    /// The sum of its opponents' points.
    pub(crate) buchholz: f64,
    pub(crate) sonneborn_berger: f64,
    /// The ties that it has gone through, in a knockout.
    pub(crate) rounds_won: u64,
}

impl StageTable {
    /// Scores the `rounds` and adds up the points. The standings are as yet in the order of the seeds.
    pub(super) fn new(
        format: &'static str,
        planned_rounds: u64,
        rounds: &[Round],
        ledger: &Ledger,
    ) -> StageTable {
        let seeds = Vec::from_iter(rounds.iter().flat_map(|round| round.seeds.clone()));
        let placing = |name: &String| Placing { name: name.clone(), ..Placing::default() };
        let planned_rounds = planned_rounds.max(rounds.len() as u64);
        let mut table = StageTable {
            format,
            planned_rounds,
            standings: seeds.iter().map(placing).collect(),
            seeds,
            rounds: rounds.iter().map(|round| scores(round, ledger)).collect(),
            round_names: (1..=planned_rounds).map(|number| format!("round {number}")).collect(),
            is_bracket: false,
            shows_buchholz: false,
            games: rounds.iter().map(|round| round.games).collect(),
        };
        for side in table.sides() {
            table.standings[side.seed].points += side.points;
        }
        table
    }

    pub(crate) fn meetings(&self) -> impl Iterator<Item = &MeetingScore> {
        self.rounds.iter().flatten()
    }

    pub(super) fn rounds_left(&self) -> u64 {
        self.planned_rounds - self.rounds.len() as u64
    }

    /// Each entrant's place among the seeds.
    pub(super) fn seed_places(&self) -> HashMap<&str, usize> {
        self.seeds.iter().map(String::as_str).zip(0..).collect()
    }

    /// Each meeting as each of its entrants sees it.
    pub(super) fn sides(&self) -> Vec<Side> {
        let places = self.seed_places();
        let seed_of = |name: &String| places.get(name.as_str()).copied();
        let mut sides = Vec::new();
        for (round, scores) in self.rounds.iter().enumerate() {
            for score in scores {
                let seeds = [seed_of(&score.engine), score.opponent.as_ref().and_then(seed_of)];
                for side in 0..2 {
                    let Some(seed) = seeds[side] else { continue };
                    sides.push(Side {
                        round,
                        seed,
                        opponent: seeds[1 - side],
                        points: score.points[side],
                        is_unplayed: score.is_unplayed(),
                        is_absent: score.is_absent[side],
                    });
                }
            }
        }
        sides
    }

    /// Adds up each entrant's Buchholz and Sonneborn-Berger tie-breaks from its opponents' points.
    /// A walkover counts like any other meeting. The standings must still be in the order of the
    /// seeds.
    pub(super) fn weigh_opponents(&mut self) {
        for side in self.sides() {
            let Some(opponent) = side.opponent else { continue };
            let theirs = self.standings[opponent].points;
            self.standings[side.seed].add_opponent(theirs, side.points);
        }
    }

    /// Puts the best first.
    pub(super) fn sort_standings(&mut self, situation: &Situation<'_>) {
        let mut standings = std::mem::take(&mut self.standings);
        standings.sort_by_cached_key(|placing| {
            let presence = situation.presence_of(&placing.name);
            let tie_breaks =
                Vec::from_iter(self.tie_breaks(placing).iter().map(|&(_, value)| value));
            Reverse((presence, self.merit(placing), tie_breaks))
        });
        self.standings = standings;
    }

    /// What an entrant is ranked by. More is better.
    pub(super) fn merit(&self, placing: &Placing) -> i64 {
        if self.is_bracket { placing.rounds_won as i64 } else { quarters(placing.points) }
    }

    /// What parts entrants of equal `merit`, in the order in which it is tried. More is better.
    pub(super) fn tie_breaks(&self, placing: &Placing) -> Vec<(TieBreak, i64)> {
        if self.is_bracket {
            return Vec::new();
        }
        vec![
            (TieBreak::Buchholz, quarters(placing.buchholz)),
            (TieBreak::SonnebornBerger, quarters(placing.sonneborn_berger)),
        ]
    }

    /// What it is ranked by, in words.
    pub(super) fn order(&self) -> &'static str {
        if self.is_bracket {
            "the round reached"
        } else {
            "points, then Buchholz, then Sonneborn-Berger"
        }
    }

    /// Whoever is first on points, or has won a bracket's last tie.
    pub(super) fn leader(&self) -> Option<&str> {
        if self.is_bracket {
            self.last_tie()?.winner.as_deref()
        } else {
            Some(&self.standings.first()?.name)
        }
    }

    /// The last tie of a bracket, once it has been paired.
    pub(crate) fn last_tie(&self) -> Option<&MeetingScore> {
        if !self.is_bracket || self.rounds_left() > 0 {
            return None;
        }
        self.rounds.last()?.first()
    }
}

/// One entrant's part in one meeting. Entrants are known by their places among the seeds.
pub(super) struct Side {
    /// From 0.
    pub(super) round: usize,
    pub(super) seed: usize,
    pub(super) opponent: Option<usize>,
    pub(super) points: f64,
    pub(super) is_unplayed: bool,
    pub(super) is_absent: bool,
}

impl Placing {
    /// Counts an opponent who has so many points, and from whom this entrant `took` so many.
    pub(super) fn add_opponent(&mut self, points: f64, took: f64) {
        self.buchholz += points;
        self.sonneborn_berger += took * points;
    }
}

/// The score of each meeting of a round.
fn scores(round: &Round, ledger: &Ledger) -> Vec<MeetingScore> {
    let meetings = round.pairs().into_iter();
    meetings
        .map(|(meeting, pairs)| MeetingScore::new(meeting, &pairs, round.games, ledger))
        .collect()
}
