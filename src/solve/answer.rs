//! What `gobeta solve` says of a position. Its fields are those of the JSON.

use serde::Serialize;

use super::crew::Meter;
use super::race::Race;
use super::task::{Finding, Task, for_p1};
use crate::arena::as_text;
use crate::rules::{Hole, Leftovers, Outcome, Position};
use crate::search::solver::Bounds;

/// The version of the JSON.
pub(super) const VERSION: u32 = 1;

/// What has been proved of p1's final margin.
#[derive(Serialize)]
pub(super) struct Value {
    pub(super) result: Option<String>,
    pub(super) margin: Option<i32>,
    pub(super) lower: i32,
    pub(super) upper: i32,
}

impl Value {
    pub(super) fn new(bounds: Bounds) -> Value {
        let Bounds { lower, upper } = bounds;
        let [worst, best] = [lower, upper].map(Outcome::from_margin);
        let result = (worst == best).then(|| worst.to_string());
        Value { result, margin: bounds.exact(), lower, upper }
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds { lower: self.lower, upper: self.upper }
    }
}

#[derive(Serialize)]
pub(crate) struct Answer {
    version: u32,
    #[serde(with = "as_text")]
    pub(super) position: Position,
    #[serde(with = "as_text")]
    pub(super) leftovers: Leftovers,
    /// The question has been answered in full.
    pub(crate) solved: bool,
    #[serde(flatten)]
    pub(super) value: Value,
    pub(super) best: Option<u8>,
    pub(super) line: Vec<u8>,
    pub(super) nodes: u64,
    /// In milliseconds.
    pub(super) time: u128,
    /// The positions that the checker visited, if it confirmed all that was solved.
    pub(crate) checked: Option<u64>,
    pub(super) race: Option<Race>,
}

impl Answer {
    /// From the position's tasks, of which there is at least one, and a finding for each.
    pub(super) fn new(
        position: &Position,
        tasks: &[Task],
        findings: &[Finding],
        meter: &Meter,
    ) -> Answer {
        let question = tasks[0].question;
        let is_solved = |(task, found): (&Task, &Finding)| task.next_goal(found.bounds()).is_none();
        let solved = tasks.iter().zip(findings).all(is_solved);
        let race = position.is_race().then(|| Race::new(position, findings, question.wdl));
        let (bounds, line): (_, Vec<u8>) = match &race {
            Some(race) => {
                let likeliest = race.strategy(position.mover()).max_by(|a, b| a.1.total_cmp(&b.1));
                (race.bounds(), likeliest.map(|(pick, _)| pick).into_iter().collect())
            }
            None => {
                let line = findings[0].holes().into_iter().map(Hole::number).collect();
                (for_p1(position, findings[0].bounds()), line)
            }
        };
        let line = if solved { line } else { Vec::new() };
        Answer {
            version: VERSION,
            position: *position,
            leftovers: question.leftovers,
            solved,
            value: Value::new(bounds),
            best: line.first().copied(),
            line,
            nodes: meter.nodes(),
            time: meter.elapsed().as_millis(),
            checked: None,
            race,
        }
    }
}
