//! How one stage stands: its rounds, and its entrants in order.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::score::{Decider, Score};
use super::tally::Tally;
use crate::settings::{Format, Round, Stage};

#[derive(Serialize)]
pub(crate) struct Table {
    pub(crate) format: Format,
    pub(crate) planned_rounds: u64,
    /// Its entrants, the best seed first and late entries last.
    pub(crate) seeds: Vec<String>,
    /// A knockout's meetings are in the order of its bracket.
    pub(crate) rounds: Vec<Vec<Score>>,
    /// The best first. Those who are level stay in the order of their seeds.
    pub(crate) standings: Vec<Placing>,
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Placing {
    pub(crate) name: String,
    /// With those for byes and walkovers.
    pub(crate) points: f64,
    /// The sum of its opponents' points. A bye counts as a meeting with an equal.
    pub(crate) buchholz: f64,
    pub(crate) sonneborn_berger: f64,
    /// The ties that it has gone through, in a knockout.
    pub(crate) rounds_won: u64,
}

impl Table {
    /// One for each stage that has begun.
    pub(crate) fn all(tally: &Tally) -> Vec<Table> {
        let stages = tally.event.decisions.rounds.chunk_by(|a, b| a.stage == b.stage);
        stages.zip(&tally.stages).map(|(rounds, stage)| Table::new(stage, rounds, tally)).collect()
    }

    fn new(stage: &Stage, rounds: &[Round], tally: &Tally) -> Table {
        let seeds = Vec::from_iter(rounds.iter().flat_map(|round| round.seeds.clone()));
        let seed: HashMap<&str, usize> = seeds.iter().map(String::as_str).zip(0..).collect();
        let scores = |(place, round): (usize, &Round)| {
            let later = rounds.get(place + 1).into_iter().flat_map(|next| &next.meetings);
            let later: HashSet<&String> = later.flat_map(|meeting| meeting.names()).collect();
            let scores = round.pairs().map(|(meeting, pairs)| {
                let mut score = Score::new(meeting, &pairs, round.games, tally);
                if stage.format == Format::Knockout {
                    let seed = |name: &str| seed.get(name).copied().unwrap_or(usize::MAX);
                    score.settle(&meeting.absent, stage.tiebreak_pairs, seed);
                    let went_on = meeting.names().find(|name| later.contains(name));
                    if went_on.is_some() && went_on != score.winner.as_ref() {
                        score.winner = went_on.cloned();
                        score.decided_by =
                            (score.games_left == 0).then_some(Decider::ResultBeforeRuling);
                    }
                }
                score
            });
            Vec::from_iter(scores)
        };
        let planned_rounds = stage.rounds(rounds[0].seeds.len()).max(rounds.len() as u64);
        let planned_rounds = match stage.format {
            // Late entries make room for more of the rounds that were asked for.
            Format::Swiss if stage.rounds.is_some() => {
                planned_rounds.max(stage.rounds(seeds.len()))
            }
            _ => planned_rounds,
        };
        let rounds = Vec::from_iter(rounds.iter().enumerate().map(scores));
        let mut standings = placings(&seeds, &seed, &rounds);
        standings.sort_by_key(|placing| Reverse(placing.merit(stage.format)));
        Table { format: stage.format, planned_rounds, seeds, rounds, standings }
    }

    pub(crate) fn meetings(&self) -> impl Iterator<Item = &Score> {
        self.rounds.iter().flatten()
    }

    /// Whether a knockout has yet to find its winner.
    pub(crate) fn lacks_winner(&self) -> bool {
        let last = self.rounds.last().map_or(&[][..], Vec::as_slice);
        self.format == Format::Knockout && !matches!(last, [Score { winner: Some(_), .. }])
    }

    /// The meetings of the rounds that are still to be paired.
    pub(crate) fn meetings_to_come(&self, stage: &Stage, field: usize) -> u64 {
        match self.format {
            Format::Knockout => {
                self.rounds.last().map_or(0, |it| it.len().saturating_sub(1)) as u64
            }
            _ => stage.meetings(field, self.planned_rounds - self.rounds.len() as u64),
        }
    }
}

impl Placing {
    /// What it is ranked by, in turn. More is better.
    pub(super) fn merit(&self, format: Format) -> [i64; 3] {
        match format {
            Format::Knockout => [self.rounds_won as i64, 0, 0],
            _ => [self.points, self.buchholz, self.sonneborn_berger].map(|it| (4.0 * it) as i64),
        }
    }
}

fn placings(seeds: &[String], seed: &HashMap<&str, usize>, rounds: &[Vec<Score>]) -> Vec<Placing> {
    let mut all = Vec::from_iter(
        seeds.iter().map(|name| Placing { name: name.clone(), ..Placing::default() }),
    );
    // Each side of each meeting: who it is, whom it met, its points, and whether it went on.
    let sides = Vec::from_iter(rounds.iter().flatten().flat_map(|score| {
        let names = [&score.engine, score.opponent.as_ref().unwrap_or(&score.engine)];
        (0..score.names().count()).filter_map(move |side| {
            let [own, other] = [side, 1 - side].map(|it| seed.get(names[it].as_str()).copied());
            Some((own?, other?, score.points[side], score.winner.as_ref() == Some(names[side])))
        })
    }));
    for &(own, _, points, went_on) in &sides {
        all[own].points += points;
        all[own].rounds_won += u64::from(went_on);
    }
    for &(own, other, points, _) in &sides {
        let theirs = all[other].points;
        all[own].buchholz += theirs;
        all[own].sonneborn_berger += points * theirs;
    }
    all
}
