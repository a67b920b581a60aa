//! Makes a suite from games: proves the result of every move, and grades the positions.

use std::collections::HashSet;
use std::fmt;

use super::file::Suite;
use super::problem::{Grade, MoveResult, Problem};
use crate::engine::search::{Engine, Limits};
use crate::engine::solver::Solver;
use crate::game::{Game, Hole, Outcome, Position, Rules};
use crate::io::Stop;

/// A position has the grade of the first of these searches that goes wrong in it, by their nodes.
const GRADING_SEARCHES: [(Grade, u64); 3] =
    [(Grade::Expert, 20_000), (Grade::Hard, 1000), (Grade::Medium, 1)];
const GRADES: usize = Grade::ALL.len();
/// In MiB. Fixed, like every limit here, so that the same games give the same suite.
const SOLVER_HASH: u64 = 64;
const ENGINE_HASH: u64 = 16;

pub(crate) struct SuiteMaker {
    solver: Solver,
    engine: Engine,
    /// The solver's nodes for all the moves of one position.
    nodes: u64,
    /// The positions wanted of each grade, and those found.
    wanted: [usize; GRADES],
    found: [Vec<Problem>; GRADES],
    seen: HashSet<Position>,
}

/// What it has found, as in `3 easy, 0 medium`.
impl fmt::Display for SuiteMaker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts = Vec::new();
        for (grade, count) in Grade::ALL.into_iter().zip(self.counts()) {
            counts.push(format!("{count} {}", grade.name()));
        }
        f.write_str(&counts.join(", "))
    }
}

impl SuiteMaker {
    /// It looks for `count` positions, shared evenly among the grades.
    pub(crate) fn new(count: usize, nodes: u64) -> anyhow::Result<SuiteMaker> {
        Ok(SuiteMaker {
            solver: Solver::with_bytes(SOLVER_HASH << 20)?,
            engine: Engine::new(ENGINE_HASH)?,
            nodes,
            // These add up to `count`, with any remainder going to the hardest grades.
            wanted: std::array::from_fn(|grade| (count + grade) / GRADES),
            found: Default::default(),
            seen: HashSet::new(),
        })
    }

    /// How many it has found of each grade.
    pub(crate) fn counts(&self) -> [usize; GRADES] {
        self.found.each_ref().map(Vec::len)
    }

    /// Takes problems from a game: at most one of each grade, since neighbours would be too much
    /// alike.
    pub(crate) fn add(&mut self, game: &Game) {
        if self.counts() == self.wanted {
            return;
        }
        let earliest = self.earliest_problems(game);
        for (grade, problem) in earliest.into_iter().enumerate() {
            let Some(problem) = problem else { continue };
            let has_room = self.found[grade].len() < self.wanted[grade];
            if has_room && self.seen.insert(problem.position) {
                self.found[grade].push(problem);
            }
        }
    }

    /// The game's earliest new position of each grade in which a move can go wrong. It goes back
    /// from the end for as long as the solver can prove every move.
    fn earliest_problems(&self, game: &Game) -> [Option<Problem>; GRADES] {
        // The last position is left out, since no move was played in it.
        let positions: Vec<Position> = game.positions().take(game.len()).collect();
        let mut earliest: [Option<Problem>; GRADES] = Default::default();
        for position in positions.into_iter().rev() {
            let legal_moves = position.moves().count();
            if legal_moves <= 1 {
                continue;
            }
            let Some(mut problem) = self.prove(position, game.rules()) else { break };
            let can_err = problem.right().len() < legal_moves;
            if can_err && !self.seen.contains(&position) {
                let grade = self.grade(&problem, game.rules());
                problem.grade = Some(grade.name().to_owned());
                earliest[grade as usize] = Some(problem);
            }
        }
        earliest
    }

    /// The suite of all that was found, the easiest first.
    pub(crate) fn finish(self, rules: Rules) -> Suite {
        Suite { rules, problems: self.found.concat() }
    }

    /// Sorts a position's moves by their proved results. `None` in a race, or if the nodes run out.
    fn prove(&self, position: Position, rules: Rules) -> Option<Problem> {
        if position.is_race() {
            return None;
        }
        let mut holes: [Vec<Hole>; 3] = Default::default();
        let mut spent = 0;
        for hole in position.moves() {
            let after = rules.play(&position, hole.into()).ok()?;
            let result = match self.outcome(&after, rules, &mut spent)? {
                Outcome::Win(winner) if winner == position.mover() => MoveResult::Win,
                Outcome::Draw => MoveResult::Draw,
                Outcome::Win(_) => MoveResult::Loss,
            };
            holes[result as usize].push(hole);
        }
        Some(Problem { line: 0, position, holes, grade: None })
    }

    /// The result under best play. `None` if the nodes `spent`, which it adds to, reach the limit.
    fn outcome(&self, position: &Position, rules: Rules, spent: &mut u64) -> Option<Outcome> {
        let mut has_nodes_left = |nodes| {
            *spent += nodes;
            *spent < self.nodes
        };
        let bounds = self.solver.prove_result(position, rules, &mut has_nodes_left)?;
        bounds.outcome()
    }

    /// How hard the problem is, by the longest of the `GRADING_SEARCHES` that picks a wrong move.
    fn grade(&self, problem: &Problem, rules: Rules) -> Grade {
        let game = Game::new(rules, problem.position);
        for (grade, nodes) in GRADING_SEARCHES {
            self.engine.clear();
            let report = self.engine.best_move(&game, Limits::nodes(nodes), &Stop::default());
            let chosen = report.and_then(|report| report.line.first().copied());
            if chosen.is_some_and(|hole| !problem.right().contains(&hole)) {
                return grade;
            }
        }
        Grade::Easy
    }
}
