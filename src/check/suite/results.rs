//! How engines did on a suite: as text, as JSON and as verdicts.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;

use super::file::Suite;
use super::problem::{Problem, spaced};
use super::score::Attempt;
use crate::check::verdict::Failure;
use crate::check::verdict::Verdict;
use crate::rules::{Hole, Rules};

/// The version of the JSON.
const VERSION: u32 = 1;

#[derive(Serialize)]
pub(crate) struct Results {
    version: u32,
    #[serde(flatten)]
    rules: Rules,
    pub(crate) engines: Vec<Score>,
    /// The lines on which some engines are right and others not.
    differences: Vec<usize>,
    positions: Vec<Row>,
}

#[derive(Serialize)]
pub(crate) struct Score {
    pub(crate) name: String,
    pub(crate) right: usize,
    pub(crate) total: usize,
    grades: Vec<GradeScore>,
}

#[derive(Serialize)]
struct GradeScore {
    grade: String,
    right: usize,
    total: usize,
}

#[derive(Serialize)]
struct Row {
    line: usize,
    position: String,
    grade: Option<String>,
    best: Vec<u8>,
    /// One for each engine.
    answers: Vec<Answer>,
}

#[derive(Serialize)]
struct Answer {
    #[serde(rename = "move")]
    hole: Option<u8>,
    result: Option<&'static str>,
    right: bool,
    fault: Option<String>,
    #[serde(skip)]
    verdict: Verdict,
}

impl Results {
    /// `engines` has each one's name, and its attempt at each position.
    pub(crate) fn new(suite: &Suite, engines: &[(String, Vec<Attempt>)]) -> Results {
        let row = |(place, problem): (usize, &Problem)| Row {
            line: problem.line,
            position: problem.position.to_string(),
            grade: problem.grade.clone(),
            best: problem.right().iter().copied().map(Hole::number).collect(),
            answers: engines.iter().map(|(name, all)| answer(problem, name, &all[place])).collect(),
        };
        let positions: Vec<Row> = suite.problems.iter().enumerate().map(row).collect();
        let score = |(place, (name, _)): (usize, &(String, _))| Score::of(name, place, &positions);
        Results {
            version: VERSION,
            rules: suite.rules,
            engines: engines.iter().enumerate().map(score).collect(),
            differences: positions.iter().filter(|row| row.differs()).map(|row| row.line).collect(),
            positions,
        }
    }

    /// One for each position and engine.
    pub(crate) fn into_verdicts(self) -> Vec<Verdict> {
        self.positions.into_iter().flat_map(|row| row.answers).map(|it| it.verdict).collect()
    }
}

fn answer(problem: &Problem, engine: &str, Attempt { choice, elapsed }: &Attempt) -> Answer {
    let (hole, right) = (choice.as_ref().ok().copied(), problem.right());
    let result = hole.and_then(|hole| problem.result(hole));
    let failure = match choice {
        Ok(hole) if right.contains(hole) => None,
        Ok(hole) => {
            let best = right.first().and_then(|&hole| problem.result(hole)).unwrap_or_default();
            let result = result.map_or("not listed".into(), |result| format!("a {result}"));
            let cause = format!(
                "played {hole}, {result}; to {}: {}",
                best.replace("loss", "lose"),
                spaced(right)
            );
            Some(Failure::new(None, cause))
        }
        Err(failure) => Some(failure.clone()),
    };
    let name = format!("line {}, {}, {engine}", problem.line, problem.position);
    Answer {
        hole: hole.map(Hole::number),
        result,
        right: failure.is_none(),
        fault: choice.as_ref().err().map(|failure| failure.cause.clone()),
        verdict: Verdict { name, failure, elapsed: *elapsed, ..Verdict::default() },
    }
}

impl Row {
    fn differs(&self) -> bool {
        self.answers.windows(2).any(|pair| pair[0].right != pair[1].right)
    }
}

impl Score {
    /// Grades come in the order in which the file first has them.
    fn of(name: &str, place: usize, rows: &[Row]) -> Score {
        let (mut grades, mut places) = (Vec::new(), HashMap::new());
        for row in rows {
            let Some(grade) = &row.grade else { continue };
            let at = *places.entry(grade).or_insert_with(|| {
                grades.push(GradeScore { grade: grade.clone(), right: 0, total: 0 });
                grades.len() - 1
            });
            grades[at].right += usize::from(row.answers[place].right);
            grades[at].total += 1;
        }
        let right = rows.iter().filter(|row| row.answers[place].right).count();
        Score { name: name.to_owned(), right, total: rows.len(), grades }
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let answers = self.positions.iter().flat_map(|row| &row.answers);
        for Verdict { name, failure, .. } in answers.map(|answer| &answer.verdict) {
            let Some(Failure { cause, stderr, .. }) = failure else { continue };
            let last = stderr.last().map_or(String::new(), |line| format!(" [{line}]"));
            writeln!(f, "MISS  {name}: {cause}{last}")?;
        }
        if self.engines.len() > 1 {
            writeln!(
                f,
                "The engines differ on {} of {}",
                self.differences.len(),
                self.positions.len()
            )?;
        }
        for row in self.positions.iter().filter(|row| row.differs()) {
            let right = self.engines.iter().zip(&row.answers).filter(|(_, answer)| answer.right);
            let names: Vec<&str> = right.map(|(engine, _)| &*engine.name).collect();
            writeln!(
                f,
                "DIFF  line {}, {}: right only for {}",
                row.line,
                row.position,
                names.join(", ")
            )?;
        }
        self.engines.iter().try_for_each(|score| writeln!(f, "{score}"))
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Score { name, right, total, grades } = self;
        let percent = 100.0 * *right as f64 / *total as f64;
        write!(f, "{name}: {right} of {total} right ({percent:.1}%)")?;
        grades.iter().try_for_each(|it| write!(f, ", {} {}/{}", it.grade, it.right, it.total))
    }
}
