//! Makes a suite from games: proves the result of every move, and grades the positions.

use std::collections::HashSet;
use std::fmt;

use super::file::Suite;
use super::problem::Problem;
use crate::io::Stop;
use crate::rules::{Game, Hole, Outcome, Position, Rules};
use crate::search::{Engine, Limits};
use crate::solver::Solver;

/// Each grade, with the nodes of the largest of three searches that goes wrong there.
const GRADES: [(&str, Option<u64>); 4] =
    [("easy", None), ("medium", Some(1)), ("hard", Some(1000)), ("expert", Some(20_000))];
/// In MiB. Fixed, like every limit here, so that the same games give the same suite.
const SOLVER_HASH: u64 = 64;
const ENGINE_HASH: u64 = 16;

pub(crate) struct Maker {
    solver: Solver,
    engine: Engine,
    /// The solver's nodes for all the moves of one position.
    nodes: u64,
    /// The positions wanted of each grade, and those found.
    wanted: [usize; GRADES.len()],
    found: [Vec<Problem>; GRADES.len()],
    seen: HashSet<Position>,
}

/// What it has found, as in `3 easy, 0 medium`.
impl fmt::Display for Maker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grades = GRADES.iter().zip(self.counts());
        let counts = Vec::from_iter(grades.map(|((name, _), count)| format!("{count} {name}")));
        f.write_str(&counts.join(", "))
    }
}

impl Maker {
    /// It looks for `count` positions, shared evenly among the grades.
    pub(crate) fn new(count: usize, nodes: u64) -> anyhow::Result<Maker> {
        Ok(Maker {
            solver: Solver::with_bytes(SOLVER_HASH << 20)?,
            engine: Engine::new(ENGINE_HASH)?,
            nodes,
            wanted: std::array::from_fn(|grade| (count + grade) / GRADES.len()),
            found: Default::default(),
            seen: HashSet::new(),
        })
    }

    /// How many it has found of each grade.
    pub(crate) fn counts(&self) -> [usize; GRADES.len()] {
        self.found.each_ref().map(Vec::len)
    }

    /// Goes back from the end of a game for as long as the solver can, and keeps the earliest
    /// position of each grade. Neighbours would be too much alike.
    pub(crate) fn add(&mut self, game: &Game) {
        if self.counts() == self.wanted {
            return;
        }
        let positions: Vec<Position> = game.positions().take(game.len()).collect();
        let mut earliest: [Option<Problem>; GRADES.len()] = Default::default();
        for position in positions.into_iter().rev().filter(|it| it.moves().count() > 1) {
            let Some(mut problem) = self.prove(position, game.rules()) else { break };
            let can_err = problem.right().len() < position.moves().count();
            if can_err && !self.seen.contains(&position) {
                let grade = self.grade(&problem, game.rules());
                problem.grade = Some(GRADES[grade].0.into());
                earliest[grade] = Some(problem);
            }
        }
        for ((found, wanted), problem) in self.found.iter_mut().zip(self.wanted).zip(earliest) {
            let problem = problem.filter(|_| found.len() < wanted);
            found.extend(problem.filter(|it| self.seen.insert(it.position)));
        }
    }

    /// The easiest come first.
    pub(crate) fn finish(self, rules: Rules) -> Suite {
        Suite { rules, problems: self.found.concat() }
    }

    /// `None` in a race, and if the nodes run out.
    fn prove(&self, position: Position, rules: Rules) -> Option<Problem> {
        let (mut holes, mut spent): ([Vec<Hole>; 3], _) = Default::default();
        for hole in position.moves() {
            let after = rules.play(&position, hole.into()).ok().filter(|_| !position.is_race())?;
            let result = match self.outcome(&after, rules, &mut spent)? {
                Outcome::Win(winner) if winner == position.mover() => 0,
                Outcome::Draw => 1,
                Outcome::Win(_) => 2,
            };
            holes[result].push(hole);
        }
        Some(Problem { line: 0, position, holes, grade: None })
    }

    fn outcome(&self, position: &Position, rules: Rules, spent: &mut u64) -> Option<Outcome> {
        let mut poll = |nodes| {
            *spent += nodes;
            *spent < self.nodes
        };
        let bounds = self.solver.prove_result(position, rules, &mut poll)?;
        bounds.outcome()
    }

    /// A place in `GRADES`.
    fn grade(&self, problem: &Problem, rules: Rules) -> usize {
        let errs = |nodes| {
            self.engine.clear();
            let game = Game::new(rules, problem.position);
            let report = self.engine.best_move(&game, Limits::nodes(nodes), &Stop::default());
            report.is_some_and(|it| {
                it.line.first().is_some_and(|hole| !problem.right().contains(hole))
            })
        };
        GRADES.iter().rposition(|(_, nodes)| nodes.is_some_and(errs)).unwrap_or(0)
    }
}
