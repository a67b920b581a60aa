//! Spends nodes on goals, keeps what is found, and saves it.

use std::collections::HashMap;
use std::path::Path;

use anyhow::ensure;

use super::checkpoint::{Checkpoint, Subject};
use super::climb::Climb;
use super::pool::ThreadPool;
use super::task::{Aim, Finding, Task};
use super::text;
use crate::rules::{Player, Position};
use crate::solver::{Bounds, Goal, Proof};

/// The fewest nodes that a task gets before the work is shared out afresh.
pub(super) const TURN: u64 = 4_000_000;
/// For every so many nodes on a goal, one goes to climbing towards it.
const CLIMBING_SHARE: u64 = 16;
/// A goal that has taken this many nodes may be out of reach, so the climb then gets more. It never
/// gets all: a weaker margin can be harder to prove than the rest of the goal is.
const LONG: u64 = 1 << 30;
const LONG_CLIMBING_SHARE: u64 = 3;

pub(super) struct Work<'a> {
    pub(super) subject: Subject,
    pub(super) pool: ThreadPool<'a>,
    pub(super) checkpoint: Option<Checkpoint>,
    findings: HashMap<Position, Finding>,
}

impl<'a> Work<'a> {
    pub(super) fn new(subject: Subject, pool: ThreadPool<'a>) -> Work<'a> {
        Work { subject, pool, checkpoint: None, findings: HashMap::new() }
    }

    /// Adds the findings of a file.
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
            if new.followed && new.bounds() == old.bounds() {
                *old = new;
            }
        }
        Ok(())
    }

    pub(super) fn save(&mut self) -> anyhow::Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        checkpoint.save(&self.subject, self.findings.values().cloned().collect(), self.pool.solver)
    }

    pub(super) fn finding(&mut self, task: &Task) -> &mut Finding {
        let known = self.pool.solver.known(task.node, task.question.rules);
        let new = || Finding::new(task.position, known);
        let finding = self.findings.entry(task.position).or_insert_with(new);
        finding.learn(known);
        finding
    }

    pub(super) fn is_answered(&mut self, task: &Task) -> bool {
        task.is_answered(self.finding(task).bounds())
    }

    /// Works on a goal of one of a race's outcomes for a while.
    pub(super) fn take_shared_turn(&mut self, task: &Task, goal: Goal) -> anyhow::Result<()> {
        let nodes = TURN.max(self.finding(task).nodes / 4);
        if !self.settle(task, goal, nodes)? && task.question.aim == Aim::Margin {
            for from_below in [true, false] {
                self.climb(task, goal, &mut Climb::new(from_below), nodes / CLIMBING_SHARE, false)?;
            }
        }
        Ok(())
    }

    /// Works on a position after the race until it is answered, or a limit runs out.
    pub(super) fn solve(&mut self, task: &Task) -> anyhow::Result<()> {
        let mut climbs = [true, false].map(Climb::new);
        while !self.pool.meter.is_spent()
            && let Some(goal) = task.next_goal(self.finding(task).bounds())
        {
            let (spent, bounds) = (self.finding(task).nodes, self.finding(task).bounds());
            // A margin needs both bounds, and anything else only the one that is expected to hold.
            let expected = task.guess() >= goal.threshold;
            let is_needed = |climb: &&mut Climb| {
                task.question.aim == Aim::Margin || climb.from_below == expected
            };
            let needed: Vec<_> = climbs.iter_mut().filter(is_needed).collect();
            self.pool.headline = headline(task, bounds, goal, needed[0]);
            let nodes = spent.clamp(TURN, LONG / 4);
            self.settle(task, goal, nodes)?;
            let share = nodes / if spent < LONG { CLIMBING_SHARE } else { LONG_CLIMBING_SHARE };
            for climb in needed {
                self.climb(task, goal, climb, share, true)?;
            }
        }
        self.follow_line(task);
        Ok(())
    }

    /// Spends up to `nodes` on the steps towards a goal, which the headline `shows` if asked.
    fn climb(
        &mut self,
        task: &Task,
        goal: Goal,
        climb: &mut Climb,
        nodes: u64,
        shows: bool,
    ) -> anyhow::Result<()> {
        let until = self.pool.meter.nodes() + nodes;
        while let (before, bounds) = (self.pool.meter.nodes(), self.finding(task).bounds())
            && let Some(step) = climb.next(task, bounds, goal)
        {
            if shows {
                self.pool.headline = headline(task, bounds, goal, climb);
            }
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

    /// Spends up to `nodes` on a goal, with a pause for each checkpoint.
    pub(super) fn search(&mut self, goal: Goal, nodes: u64) -> anyhow::Result<Proof> {
        let until = self.pool.meter.nodes().saturating_add(nodes);
        let mut proof = self.pool.solver.known(goal.node, goal.rules);
        while proof.bounds.reaches(goal.threshold).is_none()
            && self.pool.meter.nodes() < until
            && !self.pool.meter.is_spent()
        {
            let is_due = || self.checkpoint.as_ref().is_some_and(Checkpoint::is_due);
            proof = self.pool.pursue(goal, &|meter| meter.nodes() >= until || is_due());
            if is_due() {
                self.save()?;
            }
        }
        Ok(proof)
    }

    fn follow_line(&mut self, task: &Task) {
        if !self.is_answered(task) || self.finding(task).followed {
            return;
        }
        let (solver, proof) = (self.pool.solver, self.finding(task).proof());
        let poll = &mut |nodes| self.pool.poll(nodes);
        let line = solver.line(task.node, task.question.rules, proof, poll);
        let followed = !self.pool.meter.is_spent();
        let finding = self.finding(task);
        (finding.line, finding.followed) = (line, followed);
    }
}

/// The bounds on p1's margin so far, and the likely cost of the next.
fn headline(task: &Task, bounds: Bounds, goal: Goal, climb: &Climb) -> String {
    let so_far = format!("margin {}", text::range(bounds.for_p1(&task.position)));
    let next = climb.next(task, bounds, goal).and_then(|step| Some((step, climb.price(step)?)));
    let Some((step, nodes)) = next else { return so_far };
    let margin = Bounds::exactly(step.threshold - i32::from(!climb.from_below));
    let margin = text::signed(margin.for_p1(&task.position).lower);
    let for_p1 = climb.from_below == (task.position.mover() == Player::P1);
    let side = if for_p1 { "least" } else { "most" };
    format!("{so_far} (at {side} {margin} may take {nodes:.0e} nodes)")
}
