//! Splits work into jobs that need nothing from each other, in the same way on every machine.
//!
//! Many positions are dealt out whole. A few are split along the top of the proof that a short
//! search expects: one move where the prover moves, and every reply. If the search was wrong, the
//! jobs still prove only true things, and the merge has the rest to do.

use super::task::{Question, Task};
use crate::engine::solver::{Goal, Solver};
use crate::game::Position;
use crate::io::{OutOfMemory, Shard, Stop};

pub(super) const MAX_SHARDS: u64 = 4096;
/// Jobs differ widely in size, so each shard gets several.
const JOBS_IN_SHARD: usize = 8;
const SCOUT_BYTES: u64 = 16 << 20;
/// The nodes spent on choosing the first move. Later ones matter less, and get less.
const FIRST_CHOICE: f32 = 4e6;

#[derive(Default)]
pub(super) struct JobSplit {
    whole: Vec<Position>,
    /// Goals that the prover should reach, each with its guessed size.
    jobs: Vec<(f32, Goal)>,
    /// The goals above the jobs, each before those under it.
    above: Vec<Goal>,
}

impl JobSplit {
    pub(super) fn new(
        positions: &[Position],
        question: Question,
        shards: u64,
        stop: &Stop,
    ) -> Result<JobSplit, OutOfMemory> {
        let mut plan = JobSplit::default();
        if positions.len() as u64 >= 2 * shards {
            return Ok(JobSplit { whole: positions.to_vec(), ..plan });
        }
        let scout = &Solver::with_bytes(SCOUT_BYTES)?;
        let tasks = positions.iter().flat_map(|position| Task::all(position, question));
        let tasks = tasks.take_while(|_| !stop.is_set());
        for (goal, reached) in tasks.flat_map(|task| task.statements(task.guess())) {
            if reached { plan.add(scout, goal) } else { plan.add_replies(scout, goal) }
        }
        while plan.jobs.len() < JOBS_IN_SHARD * shards as usize && !stop.is_set() {
            let Some((size, goal)) = plan.jobs.pop() else { break };
            let nodes = (size / 4.0).min(FIRST_CHOICE / (1 + plan.above.len()) as f32);
            plan.above.push(goal);
            if let Some(next) = most_promising(scout, goal, nodes as u64) {
                plan.add_replies(scout, next);
            }
        }
        Ok(plan)
    }

    /// Keeps the jobs in rising order of size.
    fn add(&mut self, scout: &Solver, goal: Goal) {
        let size = scout.numbers(goal).proof;
        if goal.trivial().is_none() && !self.jobs.iter().any(|job| job.1 == goal) {
            self.jobs.insert(self.jobs.partition_point(|job| job.0 < size), (size, goal));
        }
    }

    fn add_replies(&mut self, scout: &Solver, missed: Goal) {
        if missed.trivial().is_none() {
            self.above.push(missed);
            for goal in missed.children() {
                self.add(scout, goal);
            }
        }
    }

    /// A shard's whole positions, and its goals with the smallest first.
    pub(super) fn share(&self, shard: Shard) -> (Vec<Position>, Vec<Goal>) {
        let first = shard.number as usize - 1;
        let step = shard.count as usize;
        let whole = self.whole.iter().skip(first).step_by(step).copied().collect();
        (whole, self.jobs.iter().skip(first).step_by(step).map(|job| job.1).collect())
    }

    /// Carries the jobs' results, which the solver has taken in, up to the roots.
    pub(super) fn join(&self, solver: &Solver) {
        for &goal in self.above.iter().rev() {
            // What one look does not settle is left to the search from the root.
            solver.keep(goal, solver.pursue(goal, None, &mut |_| false));
        }
    }
}

/// The opponent's goal after the move that looks best to a search of about `most` nodes. None if
/// that search settles the goal.
fn most_promising(scout: &Solver, goal: Goal, most: u64) -> Option<Goal> {
    let mut spent = 0;
    let proof = scout.pursue(goal, None, &mut |nodes| {
        spent += nodes;
        spent < most
    });
    if proof.bounds.reaches(goal.threshold).is_some() {
        return None;
    }
    goal.children().min_by_key(|&next| scout.numbers(next).disproof.to_bits())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::proof::Aim;
    use crate::game::{Rules, Start};

    #[test]
    fn every_job_goes_to_exactly_one_shard() {
        let question = Question { rules: Rules::STANDARD, aim: Aim::Result, all_cells: false };
        let plan =
            JobSplit::new(&[Position::start(Start::Alternating)], question, 3, &Stop::default())
                .unwrap();
        let shares = [1, 2, 3].map(|number| plan.share(Shard { number, count: 3 }).1);
        assert!(shares.iter().all(|share| share.len() >= JOBS_IN_SHARD));
        for (_, job) in &plan.jobs {
            assert_eq!(shares.iter().flatten().filter(|goal| *goal == job).count(), 1);
        }
    }
}
