//! How engines did on a suite. This is also the form of the JSON.

use std::collections::HashMap;

use serde::Serialize;

use super::file::Suite;
use super::problem::{MoveResult, Problem, spaced};
use super::score::{Attempt, Attempts};
use crate::game::{Hole, Rules};
use crate::referee::report::TestFailure;
use crate::referee::report::TestResult;

/// The version of the JSON.
const VERSION: u32 = 1;

#[derive(Serialize)]
pub(crate) struct SuiteReport {
    version: u32,
    #[serde(flatten)]
    rules: Rules,
    pub(crate) engines: Vec<SuiteScore>,
    /// The lines on which some engines are right and others not.
    pub(super) differences: Vec<usize>,
    pub(super) positions: Vec<PositionRow>,
}

#[derive(Serialize)]
pub(crate) struct SuiteScore {
    pub(crate) name: String,
    pub(crate) right: usize,
    pub(super) total: usize,
    pub(super) grades: Vec<GradeScore>,
}

#[derive(Serialize)]
pub(super) struct GradeScore {
    pub(super) grade: String,
    pub(super) right: usize,
    pub(super) total: usize,
}

#[derive(Serialize)]
pub(super) struct PositionRow {
    pub(super) line: usize,
    pub(super) position: String,
    pub(super) grade: Option<String>,
    best: Vec<u8>,
    #[serde(skip)]
    pub(super) best_result: MoveResult,
    /// One for each engine.
    pub(super) answers: Vec<MarkedAnswer>,
}

#[derive(Serialize)]
pub(super) struct MarkedAnswer {
    #[serde(rename = "move")]
    hole: Option<u8>,
    pub(super) result: Option<MoveResult>,
    pub(super) right: bool,
    pub(super) fault: Option<String>,
    #[serde(skip)]
    pub(super) test: TestResult,
}

impl SuiteReport {
    /// Marks each engine's answer to each problem, and sums up its score.
    pub(crate) fn new(suite: &Suite, engines: &[Attempts]) -> SuiteReport {
        let mut positions = Vec::new();
        for (place, problem) in suite.problems.iter().enumerate() {
            let mut answers = Vec::new();
            for engine in engines {
                answers.push(MarkedAnswer::new(problem, &engine.name, &engine.attempts[place]));
            }
            positions.push(PositionRow::new(problem, answers));
        }
        let mut scores = Vec::new();
        for (place, engine) in engines.iter().enumerate() {
            scores.push(SuiteScore::new(&engine.name, place, &positions));
        }
        SuiteReport {
            version: VERSION,
            rules: suite.rules,
            engines: scores,
            differences: positions.iter().filter(|row| row.differs()).map(|row| row.line).collect(),
            positions,
        }
    }

    /// The answers as results of tests, one for each position and engine.
    pub(crate) fn into_tests(self) -> Vec<TestResult> {
        self.positions.into_iter().flat_map(|row| row.answers).map(|answer| answer.test).collect()
    }
}

impl PositionRow {
    fn new(problem: &Problem, answers: Vec<MarkedAnswer>) -> PositionRow {
        PositionRow {
            line: problem.line,
            position: problem.position.to_string(),
            grade: problem.grade.clone(),
            best: problem.right().iter().copied().map(Hole::number).collect(),
            best_result: problem.best_result(),
            answers,
        }
    }

    /// Whether some engines are right here and others not.
    pub(super) fn differs(&self) -> bool {
        self.answers.windows(2).any(|pair| pair[0].right != pair[1].right)
    }
}

impl MarkedAnswer {
    /// Marks an engine's attempt. It is right if its move keeps the best result.
    fn new(problem: &Problem, engine: &str, attempt: &Attempt) -> MarkedAnswer {
        let hole = attempt.choice.as_ref().ok().copied();
        let failure = match &attempt.choice {
            Ok(hole) if problem.right().contains(hole) => None,
            Ok(hole) => Some(TestFailure::new(None, explain_miss(problem, *hole))),
            Err(failure) => Some(failure.clone()),
        };
        let name = format!("line {}, {}, {engine}", problem.line, problem.position);
        MarkedAnswer {
            hole: hole.map(Hole::number),
            result: hole.and_then(|hole| problem.result(hole)),
            right: failure.is_none(),
            fault: attempt.choice.as_ref().err().map(|failure| failure.cause.clone()),
            test: TestResult { name, failure, elapsed: attempt.elapsed, blessed: false },
        }
    }
}

/// Says what a wrong move leads to and which were right, as in `played 3, a loss; to win: 1 5`.
fn explain_miss(problem: &Problem, played: Hole) -> String {
    let result = match problem.result(played) {
        Some(MoveResult::Win) => "a win",
        Some(MoveResult::Draw) => "a draw",
        Some(MoveResult::Loss) => "a loss",
        None => "not listed",
    };
    let aim = match problem.best_result() {
        MoveResult::Win => "to win",
        MoveResult::Draw => "to draw",
        MoveResult::Loss => "to lose",
    };
    format!("played {played}, {result}; {aim}: {}", spaced(problem.right()))
}

impl SuiteScore {
    /// Counts the right answers of the engine at index `engine`, in all and by grade. Grades come
    /// in the order in which the file first has them.
    fn new(name: &str, engine: usize, rows: &[PositionRow]) -> SuiteScore {
        let mut grades = Vec::new();
        let mut places = HashMap::new();
        for row in rows {
            let Some(grade) = &row.grade else { continue };
            let place = *places.entry(grade).or_insert_with(|| {
                grades.push(GradeScore { grade: grade.clone(), right: 0, total: 0 });
                grades.len() - 1
            });
            grades[place].total += 1;
            if row.answers[engine].right {
                grades[place].right += 1;
            }
        }
        let right = rows.iter().filter(|row| row.answers[engine].right).count();
        SuiteScore { name: name.to_owned(), right, total: rows.len(), grades }
    }
}
