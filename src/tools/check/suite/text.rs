//! A suite's report as text: the scores first, and then the misses.

use std::cmp::Reverse;
use std::fmt::{self, Formatter};

use super::problem::{Grade, MoveResult};
use super::results::{MarkedAnswer, PositionRow, SuiteReport, SuiteScore};

/// How many misses are shown for each engine, and for all engines together.
const MISSES_OF_ONE: usize = 5;
const MISSES_OF_ALL: usize = 10;
const DIFFERENCES: usize = 5;
/// A file may give each position a grade of its own, which no line has room for.
const GRADES: usize = 12;

pub(crate) struct SuiteText<'a> {
    pub(crate) report: &'a SuiteReport,
    /// How many positions each engine must get right.
    pub(crate) needed: usize,
    /// Whether to list every miss and difference, and not only a few.
    pub(crate) lists_all: bool,
}

impl fmt::Display for SuiteText<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for score in &self.report.engines {
            writeln!(f, "{score}")?;
        }
        for score in &self.report.engines {
            if score.right < self.needed {
                writeln!(f, "FAIL  {} needs {} right", score.name, self.needed)?;
            }
        }
        if self.report.engines.len() > 1 {
            self.write_differences(f)?;
        }
        self.write_misses(f)
    }
}

impl SuiteText<'_> {
    /// Lists the positions in which some engines are right and others wrong.
    fn write_differences(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let SuiteReport { engines, positions, differences, .. } = self.report;
        let count = differences.len();
        write!(f, "\nThe engines differ on {count} of {} positions.", positions.len())?;
        let shown = if self.lists_all { count } else { count.min(DIFFERENCES) };
        if shown < count {
            write!(f, " These are the first {shown}, and --all lists every one.")?;
        }
        writeln!(f)?;
        for row in positions.iter().filter(|row| row.differs()).take(shown) {
            let mut names = Vec::new();
            for (engine, answer) in engines.iter().zip(&row.answers) {
                if answer.right {
                    names.push(engine.name.as_str());
                }
            }
            let names = names.join(", ");
            writeln!(f, "DIFF  line {}, {}: right only for {names}", row.line, row.position)?;
        }
        Ok(())
    }

    /// Lists the wrong answers: all of them, or an equal share of each engine's worst.
    fn write_misses(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let engines = self.report.engines.len();
        let share = (MISSES_OF_ALL / engines.max(1)).min(MISSES_OF_ONE);
        let mut count = 0;
        let mut shown = Vec::new();
        for engine in 0..engines {
            let mut misses = self.misses_of(engine);
            count += misses.len();
            if !self.lists_all {
                misses.truncate(share);
            }
            shown.extend(misses);
        }
        if count == 0 {
            return Ok(());
        }
        writeln!(f)?;
        if shown.is_empty() {
            writeln!(f, "There were {count} misses, and --all lists them.")?;
        } else if shown.len() < count {
            let few = shown.len();
            writeln!(f, "These are the worst {few} of {count} misses, and --all lists every one.")?;
        }
        for answer in shown {
            write_miss(f, answer)?;
        }
        Ok(())
    }

    /// The wrong answers of the engine at this index, the worst first: by what the move threw away,
    /// and then the easiest positions.
    fn misses_of(&self, engine: usize) -> Vec<&MarkedAnswer> {
        let positions = self.report.positions.iter();
        let mut rows = Vec::from_iter(positions.filter(|row| !row.answers[engine].right));
        rows.sort_by_key(|row| {
            let grade = row.grade.as_deref().and_then(Grade::named).unwrap_or(Grade::Expert);
            (Reverse(Damage::of(row, engine)), grade)
        });
        rows.iter().map(|row| &row.answers[engine]).collect()
    }
}

/// What a miss would cost in a game, from the least to the most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Damage {
    HalfAPoint,
    WholePoint,
    Forfeit,
}

impl Damage {
    /// What the wrong answer of the engine at this index would have cost.
    fn of(row: &PositionRow, engine: usize) -> Damage {
        let answer = &row.answers[engine];
        if answer.fault.is_some() {
            Damage::Forfeit
        } else if row.best_result == MoveResult::Win && answer.result == Some(MoveResult::Loss) {
            Damage::WholePoint
        } else {
            Damage::HalfAPoint
        }
    }
}

/// Writes a wrong answer's line, with the last that the engine said on standard error, if any.
fn write_miss(f: &mut Formatter<'_>, answer: &MarkedAnswer) -> fmt::Result {
    let Some(failure) = &answer.test.failure else { return Ok(()) };
    write!(f, "MISS  {}: {}", answer.test.name, failure.cause)?;
    if let Some(last_words) = failure.stderr.last() {
        write!(f, " [{last_words}]")?;
    }
    writeln!(f)
}

impl fmt::Display for SuiteScore {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let SuiteScore { name, right, total, grades } = self;
        let percent = 100.0 * *right as f64 / *total as f64;
        write!(f, "{name}: {right} of {total} right ({percent:.1}%)")?;
        for score in grades.iter().take(GRADES) {
            write!(f, ", {} {}/{}", score.grade, score.right, score.total)?;
        }
        if grades.len() > GRADES {
            write!(f, ", and {} more grades", grades.len() - GRADES)?;
        }
        Ok(())
    }
}
