//! Spends nodes on goals, keeps what is found, and saves it.

use std::collections::HashMap;
use std::path::Path;

use anyhow::ensure;

use super::climb::Climb;
use super::headline::{OpenGoal, headline};
use super::pool::ThreadPool;
use super::task::{Aim, Finding, Task};
use crate::engine::solver::{Goal, Proof, Solver};
use crate::game::Position;

/// The fewest nodes that a task gets before the work is shared out afresh.
pub(super) const TURN: u64 = 4_000_000;
/// For every so many nodes on a goal, one goes to climbing towards it.
const CLIMBING_SHARE: u64 = 16;
/// A goal that has taken this many nodes may be out of reach, so the climb then gets more. It never
/// gets all: a weaker margin can be harder to prove than the rest of the goal is.
const LONG: u64 = 1 << 30;
const LONG_CLIMBING_SHARE: u64 = 8;

/// Where work is saved from time to time.
pub(super) trait Saver: Sync {
    /// Whether it is time to save again.
    fn is_due(&self) -> bool;

    fn save(&mut self, findings: Vec<Finding>, solver: &Solver) -> anyhow::Result<()>;
}

pub(super) struct Work<'a> {
    pub(super) pool: ThreadPool<'a>,
    pub(super) checkpoint: Option<Box<dyn Saver>>,
    findings: HashMap<Position, Finding>,
}

impl<'a> Work<'a> {
    pub(super) fn new(pool: ThreadPool<'a>) -> Work<'a> {
        Work { pool, checkpoint: None, findings: HashMap::new() }
    }

    /// Adds the findings of the file `from`. It is an error if they contradict those that are
    /// there.
    pub(super) fn take_in(&mut self, findings: Vec<Finding>, from: &Path) -> anyhow::Result<()> {
        for new in findings {
            let Some(old) = self.findings.get_mut(&new.position) else {
                self.findings.insert(new.position, new);
                continue;
            };
            old.learn(new.proof());
            ensure!(
                old.bounds().is_possible(),
                "{} contradicts a file read before it about '{}'; merge each alone with --verify",
                from.display(),
                new.position
            );
            // A line is kept only if it was followed for all that is now known.
            if new.followed && new.bounds() == old.bounds() {
                *old = new;
            }
        }
        Ok(())
    }

    /// Writes the checkpoint, if there is one.
    pub(super) fn save(&mut self) -> anyhow::Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        checkpoint.save(self.findings.values().cloned().collect(), self.pool.solver)
    }

    /// What has been found of a task's position, brought up to date with what the solver knows.
    pub(super) fn finding(&mut self, task: &Task) -> &mut Finding {
        let known = self.pool.solver.known(task.node, task.question.rules);
        let new = || Finding::new(task.position, known);
        let finding = self.findings.entry(task.position).or_insert_with(new);
        finding.learn(known);
        finding
    }

    /// Whether what is known by now answers a task. Its finding is first brought up to date.
    pub(super) fn is_answered(&mut self, task: &Task) -> bool {
        task.is_answered(self.finding(task).bounds())
    }

    /// Works on a goal of one of a race's outcomes for one turn. If it stays open and the margin is
    /// wanted, a few more nodes go to weaker goals on either side of it.
    pub(super) fn take_shared_turn(&mut self, task: &Task, goal: Goal) -> anyhow::Result<()> {
        // Turns grow with the work so far, so that a hard goal is seldom interrupted.
        let nodes = TURN.max(self.finding(task).nodes / 4);
        let is_settled = self.settle(task, goal, nodes)?;
        if !is_settled && task.question.aim == Aim::Margin {
            for mut climb in [Climb::upward(), Climb::downward()] {
                self.climb(task, goal, &mut climb, nodes / CLIMBING_SHARE, None)?;
            }
        }
        Ok(())
    }

    /// Works on a position after the race until it is answered, or a limit runs out.
    pub(super) fn solve(&mut self, task: &Task) -> anyhow::Result<()> {
        let mut climbs = [Climb::upward(), Climb::downward()];
        let mut spent_by_threshold = HashMap::<i32, u64>::new();
        while !self.pool.meter.is_spent()
            && let Some(goal) = task.next_goal(self.finding(task).bounds())
        {
            // A margin needs both bounds, and anything else only the one that is expected to hold.
            let mut needed = Vec::from_iter(&mut climbs);
            if task.question.aim != Aim::Margin {
                needed.retain(|climb| climb.from_below == task.is_expected(goal));
            }
            let spent_on_goal = spent_by_threshold.entry(goal.threshold).or_default();
            self.take_turn(task, goal, needed, spent_on_goal)?;
        }
        self.follow_line(task);
        Ok(())
    }

    /// Works on a goal for a while, and then on each of its `climbs`, of which there is at least one.
    /// The nodes for the goal itself are added to `spent_on_goal`.
    fn take_turn(
        &mut self,
        task: &Task,
        goal: Goal,
        climbs: Vec<&mut Climb>,
        spent_on_goal: &mut u64,
    ) -> anyhow::Result<()> {
        self.show(task, &self.open_goal(goal, *spent_on_goal), climbs[0]);

        // A turn is as long as all the work before it, within limits.
        let spent_on_task = self.finding(task).nodes;
        let nodes = spent_on_task.clamp(TURN, LONG / 4);
        let before = self.pool.meter.nodes();
        self.settle(task, goal, nodes)?;
        *spent_on_goal += self.pool.meter.nodes() - before;

        let open = self.open_goal(goal, *spent_on_goal);
        let share = if spent_on_task < LONG { CLIMBING_SHARE } else { LONG_CLIMBING_SHARE };
        for climb in climbs {
            self.climb(task, goal, climb, nodes / share, Some(&open))?;
        }
        Ok(())
    }

    /// How a goal stands after `nodes` have been spent on it.
    fn open_goal(&self, goal: Goal, nodes: u64) -> OpenGoal {
        OpenGoal { goal, nodes, numbers: self.pool.solver.numbers(goal) }
    }

    /// Sets the progress line.
    fn show(&mut self, task: &Task, open: &OpenGoal, climb: &Climb) {
        let bounds = self.finding(task).bounds();
        self.pool.headline = headline(task, bounds, open, climb);
    }

    /// Spends up to `nodes` on a climb: a series of weaker goals that lead towards `goal`. If that
    /// is `shown`, the progress line follows each step.
    fn climb(
        &mut self,
        task: &Task,
        goal: Goal,
        climb: &mut Climb,
        nodes: u64,
        shown: Option<&OpenGoal>,
    ) -> anyhow::Result<()> {
        let until = self.pool.meter.nodes() + nodes;
        while let Some(step) = climb.next(task, self.finding(task).bounds(), goal) {
            if let Some(open) = shown {
                self.show(task, open, climb);
            }
            let before = self.pool.meter.nodes();
            let is_settled = self.settle(task, step, until.saturating_sub(before))?;
            climb.spend(step, self.pool.meter.nodes() - before);
            if !is_settled {
                break;
            }
        }
        Ok(())
    }

    /// Spends up to `nodes` on one of a task's goals, and says whether that settled it.
    fn settle(&mut self, task: &Task, goal: Goal, nodes: u64) -> anyhow::Result<bool> {
        let before = self.pool.meter.nodes();
        let proof = self.search(goal, nodes)?;
        let spent = self.pool.meter.nodes() - before;
        let finding = self.finding(task);
        finding.nodes = finding.nodes.saturating_add(spent);
        finding.learn(proof);
        Ok(proof.bounds.reaches(goal.threshold).is_some())
    }

    /// Spends up to `nodes` on a goal, and returns what is then proved of its node. It pauses to
    /// save whenever a checkpoint is due, and only that can fail.
    pub(super) fn search(&mut self, goal: Goal, nodes: u64) -> anyhow::Result<Proof> {
        let until = self.pool.meter.nodes().saturating_add(nodes);
        let mut proof = self.pool.solver.known(goal.node, goal.rules);
        while proof.bounds.reaches(goal.threshold).is_none()
            && self.pool.meter.nodes() < until
            && !self.pool.meter.is_spent()
        {
            let is_due = || self.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.is_due());
            proof = self.pool.pursue(goal, &|meter| meter.nodes() >= until || is_due());
            if is_due() {
                self.save()?;
            }
        }
        Ok(proof)
    }

    /// Finds the line of play for an answered task, unless it has one. A limit can cut it short.
    fn follow_line(&mut self, task: &Task) {
        if !self.is_answered(task) || self.finding(task).followed {
            return;
        }
        let solver = self.pool.solver;
        let proof = self.finding(task).proof();
        let poll = &mut |nodes| self.pool.poll(nodes);
        let line = solver.line(task.node, task.question.rules, proof, poll);
        let followed = !self.pool.meter.is_spent();
        let finding = self.finding(task);
        finding.line = line;
        finding.followed = followed;
    }
}
