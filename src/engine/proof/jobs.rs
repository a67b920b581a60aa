//! Splits work into jobs that need nothing from each other, in the same way on every machine.
//!
//! Many positions are dealt out whole. A few are split along the top of the proof that a short
//! search expects: one move where the prover moves, and every reply. If the search was wrong, the
//! jobs still prove only true things, and the merge has the rest to do.

use super::task::{Question, Statement, Task};
use crate::engine::solver::{Goal, Solver};
use crate::game::Position;
use crate::io::{OutOfMemory, Shard, Stop};

pub(super) const MAX_SHARDS: u64 = 4096;
/// Jobs differ widely in size, so each shard gets several.
const JOBS_IN_SHARD: usize = 8;
const SCOUT_BYTES: u64 = 16 << 20;
/// The nodes spent on choosing the first move. Later ones matter less, and get less.
const FIRST_CHOICE: f32 = 4e6;

/// A goal that the prover should reach.
struct ProofJob {
    goal: Goal,
    /// A guess at the nodes that it will take.
    size: f32,
}

/// One shard's part of the work.
pub(super) struct ShardJobs {
    /// Those that it solves whole.
    pub(super) positions: Vec<Position>,
    /// The smallest come first.
    pub(super) goals: Vec<Goal>,
}

#[derive(Default)]
pub(super) struct JobSplit {
    whole: Vec<Position>,
    /// In rising order of size.
    jobs: Vec<ProofJob>,
    /// The goals above the jobs, each before those under it.
    above: Vec<Goal>,
}

impl JobSplit {
    /// Splits the largest job again and again, until each of so many `shards` has several.
    pub(super) fn new(
        positions: &[Position],
        question: Question,
        shards: u64,
        stop: &Stop,
    ) -> Result<JobSplit, OutOfMemory> {
        let mut split = JobSplit::default();
        if positions.len() as u64 >= 2 * shards {
            split.whole = positions.to_vec();
            return Ok(split);
        }
        let scout = &Solver::with_bytes(SCOUT_BYTES)?;
        for task in positions.iter().flat_map(|position| Task::all(position, question)) {
            if stop.is_set() {
                break;
            }
            for Statement { goal, is_reached } in task.statements(task.guess()) {
                if is_reached { split.add(scout, goal) } else { split.add_replies(scout, goal) }
            }
        }
        while split.jobs.len() < JOBS_IN_SHARD * shards as usize && !stop.is_set() {
            let Some(largest) = split.jobs.pop() else { break };
            split.divide(scout, largest);
        }
        Ok(split)
    }

    /// Replaces a job by one for each reply to its most promising move, which a short search by the
    /// `scout` chooses. If that search settles the job, nothing replaces it.
    fn divide(&mut self, scout: &Solver, job: ProofJob) {
        // The more goals have been divided already, the fewer nodes this choice gets.
        let most_nodes = FIRST_CHOICE / (1 + self.above.len()) as f32;
        let nodes = (job.size / 4.0).min(most_nodes);
        self.above.push(job.goal);
        if let Some(next) = most_promising(scout, job.goal, nodes as u64) {
            self.add_replies(scout, next);
        }
    }

    /// Adds a job, unless it needs no search or is there already.
    fn add(&mut self, scout: &Solver, goal: Goal) {
        let size = scout.numbers(goal).proof;
        if goal.trivial().is_none() && !self.jobs.iter().any(|job| job.goal == goal) {
            let place = self.jobs.partition_point(|job| job.size < size);
            self.jobs.insert(place, ProofJob { goal, size });
        }
    }

    /// Adds the jobs that show a goal to be missed: one for each move of its mover's.
    fn add_replies(&mut self, scout: &Solver, missed: Goal) {
        if missed.trivial().is_none() {
            self.above.push(missed);
            for goal in missed.children() {
                self.add(scout, goal);
            }
        }
    }

    /// The jobs of one shard. They are dealt out in turn, as cards are, and shards count from 1.
    pub(super) fn share(&self, shard: Shard) -> ShardJobs {
        let first = shard.number as usize - 1;
        let step = shard.count as usize;
        ShardJobs {
            positions: self.whole.iter().skip(first).step_by(step).copied().collect(),
            goals: self.jobs.iter().skip(first).step_by(step).map(|job| job.goal).collect(),
        }
    }

    /// Carries the jobs' results, which the solver has taken in, up to the roots.
    pub(super) fn join(&self, solver: &Solver) {
        for &goal in self.above.iter().rev() {
            // What one look does not settle is left to the search from the root.
            let stop_at_once = &mut |_| false;
            let proof = solver.pursue(goal, None, stop_at_once);
            solver.keep(goal, proof);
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
    // Positive floats are in the order of their bits.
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
        let shares = [1, 2, 3].map(|number| plan.share(Shard { number, count: 3 }).goals);
        assert!(shares.iter().all(|share| share.len() >= JOBS_IN_SHARD));
        for job in &plan.jobs {
            assert_eq!(shares.iter().flatten().filter(|goal| **goal == job.goal).count(), 1);
        }
    }
}
