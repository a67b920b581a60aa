//! What `gobeta solve` says of a position. Its fields are those of the JSON.

use std::time::Duration;

use serde::Serialize;

use super::checker::CheckCounts;
use super::race::RaceAnswer;
use super::task::{Finding, Task};
use super::value::Value;
use crate::engine::search::RaceGame;
use crate::engine::solver::Bounds;
use crate::game::{Hole, Position, RaceTable, Rules};
use crate::io::{Shard, Stop, as_text};

/// The version of the JSON.
pub(super) const VERSION: u32 = 1;

/// What a [`Solver`](crate::Solver) has proved of a position.
#[derive(Serialize)]
pub struct Answer {
    version: u32,
    #[serde(with = "as_text")]
    pub(super) position: Position,
    #[serde(flatten)]
    pub(super) rules: Rules,
    /// The question has been answered in full.
    pub(crate) solved: bool,
    #[serde(flatten)]
    pub(super) value: Value,
    /// Whether the lead that was asked about is reached, if that is known.
    pub(super) holds: Option<bool>,
    pub(super) best: Option<u8>,
    pub(super) line: Vec<u8>,
    pub(super) nodes: u64,
    /// In milliseconds.
    pub(super) time: u128,
    /// The positions that the checker visited, if it confirmed all that was solved.
    pub(crate) checked: Option<u64>,
    /// How many times the checker took a lemma as given.
    pub(super) lemmas: u64,
    pub(super) race: Option<RaceAnswer>,
    /// What the checker did, if it was asked to check.
    #[serde(skip)]
    pub(super) check: Option<CheckCounts>,
}

impl Answer {
    /// The answer for a position, from its tasks, of which there is at least one, and a finding for
    /// each. It does not yet say anything of a check.
    pub(super) fn new(
        position: &Position,
        tasks: &[Task],
        findings: &[Finding],
        nodes: u64,
        time: Duration,
    ) -> Answer {
        let question = tasks[0].question;
        let known: Vec<Bounds> = findings.iter().map(Finding::bounds).collect();
        let mut solved = tasks.iter().zip(&known).all(|(task, &bounds)| task.is_answered(bounds));
        let mut race = None;
        let mut line = Vec::new();
        let bounds = if position.is_race() {
            let payoff = question.aim.payoff();
            let game = RaceGame::proved(&RaceTable::new(question.rules, position), &known);
            solved |= !question.all_cells && game.is_solved(payoff);
            let answer = RaceAnswer::new(&game, payoff);
            line.extend(answer.likeliest_pick(position.mover()));
            race = Some(answer);
            game.pure_bounds()
        } else {
            line.extend(findings[0].holes(question.rules).into_iter().map(Hole::number));
            known[0].for_p1(position)
        };
        if !solved {
            line.clear();
        }
        Answer {
            version: VERSION,
            position: *position,
            rules: question.rules,
            solved,
            value: Value::new(bounds),
            holds: tasks[0].holds(known[0]),
            best: line.first().copied(),
            line,
            nodes,
            time: time.as_millis(),
            checked: None,
            lemmas: 0,
            race,
            check: None,
        }
    }
}

/// How far a shard got with its jobs.
#[derive(Serialize)]
pub(crate) struct ShardAnswer {
    version: u32,
    #[serde(with = "as_text")]
    pub(super) shard: Shard,
    pub(crate) solved: bool,
    pub(super) settled: usize,
    pub(super) jobs: usize,
}

impl ShardAnswer {
    pub(super) fn new(shard: Shard, settled: usize, jobs: usize, stop: &Stop) -> ShardAnswer {
        // An interruption may have cut short the list of jobs itself.
        let solved = settled == jobs && !stop.is_set();
        ShardAnswer { version: VERSION, shard, solved, settled, jobs }
    }
}
