//! Works through positions: which goal next, for how long, and when to save.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};

use super::answer::{Answer, ShardAnswer};
use super::checkpoint::{Checkpoint, Subject};
use super::jobs::Plan;
use super::pool::{Limits, Meter, Status, ThreadPool};
use super::race_bounds::RaceBounds;
use super::task::{Finding, Question, Task};
use super::{checkpoint, text, verify};
use crate::io::{Shard, Stop};
use crate::rules::{Node, Position, RaceTable};
use crate::solver::{Goal, Proof, ProofNumbers, Solver};

/// The fewest nodes that a task gets before the work is shared out afresh.
const TURN: u64 = 4_000_000;

pub(crate) struct Settings {
    pub(crate) question: Question,
    pub(crate) limits: Limits,
    pub(crate) threads: usize,
    /// The most memory for the tables, in bytes.
    pub(crate) memory: u64,
    pub(crate) verify: bool,
    pub(crate) stop: Stop,
}

impl Settings {
    /// A solver no larger than these positions can use, which keeps its hints close together.
    pub(crate) fn solver(&self, positions: &[Position]) -> anyhow::Result<Solver> {
        let bits = |position: &Position| {
            let node = Node::new(position).0;
            node.live() + if node.board.has_claims() { 13 } else { 21 }
        };
        let useful = 1 << positions.iter().map(bits).max().unwrap_or(0).min(62);
        Solver::with_bytes(self.memory.min(useful)).inspect(Solver::prepare).map_err(|_| {
            let hash = self.memory >> 20;
            anyhow!("{hash} MiB do not fit in the free memory; give a smaller --hash")
        })
    }
}

pub(crate) struct Driver<'a> {
    settings: &'a Settings,
    positions: &'a [Position],
    subject: Subject,
    pool: ThreadPool<'a>,
    findings: HashMap<Position, Finding>,
    checkpoint: Option<Checkpoint>,
    /// The table holds work that came from a file, or that a later run should find in one.
    keeps_table: bool,
}

impl<'a> Driver<'a> {
    pub(crate) fn new(
        settings: &'a Settings,
        positions: &'a [Position],
        solver: &'a Solver,
        watcher: &'a mut dyn FnMut(Status),
    ) -> Driver<'a> {
        let (threads, meter) =
            (settings.threads, Meter::new(settings.limits, settings.stop.clone()));
        Driver {
            settings,
            positions,
            subject: Subject::new(positions, settings.question.rules),
            pool: ThreadPool { solver, threads, meter, headline: String::new(), watcher },
            findings: HashMap::new(),
            checkpoint: None,
            keeps_table: false,
        }
    }

    /// Saves to the checkpoint from now on, and says whether there was work in it to take up.
    pub(crate) fn resume(&mut self, checkpoint: Checkpoint) -> anyhow::Result<bool> {
        let findings = checkpoint.resume(&self.subject, self.pool.solver)?;
        let resumed = findings.is_some();
        if let Some(findings) = findings {
            self.take_in(findings, checkpoint.path())?;
        }
        self.checkpoint = Some(checkpoint);
        Ok(resumed)
    }

    /// Takes in the work of shards, and returns those that are missing.
    pub(crate) fn merge(&mut self, paths: &[PathBuf]) -> anyhow::Result<Vec<Shard>> {
        let mut shards = Vec::new();
        for path in paths {
            let header = checkpoint::load(path, &self.subject, self.pool.solver)?;
            shards.push(header.shard);
            self.take_in(header.findings, path)?;
        }
        let count = shards.iter().map(|shard| shard.count).max().unwrap_or(1);
        if count > 1 {
            Plan::new(self.positions, self.settings.question, count, &self.settings.stop)?
                .join(self.pool.solver);
        }
        let all = (1..=count).map(|number| Shard { number, count });
        Ok(all.filter(|shard| count > 1 && !shards.contains(shard)).collect())
    }

    fn take_in(&mut self, findings: Vec<Finding>, from: &Path) -> anyhow::Result<()> {
        self.keeps_table = true;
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

    pub(crate) fn save(&mut self) -> anyhow::Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        checkpoint.save(&self.subject, self.findings.values().cloned().collect(), self.pool.solver)
    }

    /// Does a shard's jobs, as far as the limits allow.
    pub(crate) fn work_on(&mut self, shard: Shard) -> anyhow::Result<ShardAnswer> {
        let plan =
            Plan::new(self.positions, self.settings.question, shard.count, &self.settings.stop)?;
        let (positions, goals) = plan.share(shard);
        let (mut settled, jobs) = (0, positions.len() + goals.len());
        for position in positions.iter().take_while(|_| !self.settings.stop.is_set()) {
            settled += usize::from(self.answer(position)?.solved);
        }
        self.pool.restart(self.settings.limits);
        for goal in goals {
            self.pool.headline = format!("{settled} of {jobs} jobs settled");
            let proof = self.search(goal, u64::MAX)?;
            if proof.bounds.reaches(goal.threshold).is_some() {
                self.pool.solver.keep(goal, proof);
                settled += 1;
            }
        }
        Ok(ShardAnswer::new(shard, settled, jobs, &self.settings.stop))
    }

    /// Solves a position, as far as the limits allow.
    pub(crate) fn answer(&mut self, position: &Position) -> anyhow::Result<Answer> {
        if !self.keeps_table {
            // So that an answer does not depend on the positions before it.
            self.pool.solver.clear();
        }
        self.pool.restart(self.settings.limits);
        let tasks = Task::all(position, self.settings.question);
        let race =
            position.is_race().then(|| RaceTable::new(self.settings.question.rules, position));
        while let goals = self.open_goals(&tasks, race.as_ref())
            && let Some((task, goal)) = self.cheapest(goals)
            && !self.pool.meter.is_spent()
        {
            let solved = tasks.iter().filter(|task| self.is_answered(task)).count();
            self.pool.headline = if let Some(table) = &race {
                let [lower, upper] = self.race_bounds(&tasks, table, |_| 0).value();
                format!(
                    "expected {lower:+.3}..{upper:+.3}, {solved} of {} outcomes solved",
                    tasks.len()
                )
            } else {
                format!("margin {}", text::range(self.finding(task).bounds().for_p1(position)))
            };
            self.take_turn(task, goal, position.is_race())?;
        }
        if let ([task], false) = (&tasks[..], position.is_race()) {
            self.follow_line(task);
        }
        let has_value =
            race.is_some_and(|table| self.race_bounds(&tasks, &table, |_| 0).have_met());
        let answer = self.conclude(position, &tasks, has_value)?;
        if self.checkpoint.as_ref().is_some_and(Checkpoint::is_due) {
            self.save()?;
        }
        Ok(answer)
    }

    /// Makes the answer from what was found, and has it checked if that was asked for. A race that
    /// `has_value` may rest on cells that are only partly solved.
    fn conclude(
        &mut self,
        position: &Position,
        tasks: &[Task],
        has_value: bool,
    ) -> anyhow::Result<Answer> {
        let mut findings: Vec<_> = tasks.iter().map(|task| self.finding(task).clone()).collect();
        if let Some(finding) = findings.iter().find(|found| !found.bounds().is_possible()) {
            // Nothing in the table can be trusted now, so it is not saved.
            self.checkpoint = None;
            bail!(
                "a checkpoint's facts lead to a contradiction about '{}'; solve it without them",
                finding.position
            );
        }
        let is_final = |found: &Finding| found.followed && found.bounds().exact().is_some();
        self.keeps_table |= self.checkpoint.is_some() && !findings.iter().all(is_final);
        let (cost, mut checked) = ((self.pool.meter.nodes(), self.pool.meter.elapsed()), None);
        if self.settings.verify {
            let memory = self.settings.memory / 2;
            checked = verify::all(tasks, &mut findings, &mut self.pool, memory, has_value)?;
        }
        let mut answer = Answer::new(position, tasks, &findings, cost);
        answer.checked = checked;
        Ok(answer)
    }

    fn finding(&mut self, task: &Task) -> &mut Finding {
        let known = self.pool.solver.known(task.node, task.question.rules);
        let new = || Finding::new(task.position, known);
        let finding = self.findings.entry(task.position).or_insert_with(new);
        finding.learn(known);
        finding
    }

    fn is_answered(&mut self, task: &Task) -> bool {
        task.is_answered(self.finding(task).bounds())
    }

    fn race_bounds<'t>(
        &mut self,
        tasks: &[Task],
        table: &'t RaceTable,
        guess: fn(&Task) -> i32,
    ) -> RaceBounds<'t> {
        let known: Vec<_> =
            tasks.iter().map(|task| (self.finding(task).bounds(), guess(task))).collect();
        RaceBounds::new(table, &known, self.settings.question.wdl)
    }

    /// The goals that are worth working on. A race that is soon solved gets its whole table.
    fn open_goals<'t>(
        &mut self,
        tasks: &'t [Task],
        race: Option<&RaceTable>,
    ) -> Vec<(&'t Task, Goal)> {
        if let Some(table) = race
            && !self.settings.question.all_cells
            && self.pool.meter.nodes() >= TURN
        {
            let (bounds, solver) = (self.race_bounds(tasks, table, Task::guess), self.pool.solver);
            let cost = |outcome: usize, threshold| {
                let ProofNumbers { proof, disproof } =
                    solver.numbers(tasks[outcome].goal(threshold));
                [proof, disproof]
            };
            let goal = |(outcome, threshold): (usize, i32)| {
                (&tasks[outcome], tasks[outcome].goal(threshold))
            };
            return bounds.goals(&cost).into_iter().map(goal).collect();
        }
        let open = tasks.iter().filter_map(|task| {
            // A task's first goal takes a guess, and so some time.
            if self.pool.meter.is_spent() {
                return None;
            }
            Some((task, task.next_goal(self.finding(task).bounds())?))
        });
        open.collect()
    }

    /// The goal that should be cheapest in all, so that as many fall as the limits allow.
    fn cheapest<'t>(&mut self, goals: Vec<(&'t Task, Goal)>) -> Option<(&'t Task, Goal)> {
        let costed = goals.into_iter().map(|(task, goal)| {
            // The guide is hopeful.
            let to_come = 16.0 * self.pool.solver.numbers(goal).least();
            (self.finding(task).nodes as f32 + to_come, (task, goal))
        });
        costed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, chosen)| chosen)
    }

    fn take_turn(&mut self, task: &Task, goal: Goal, shared: bool) -> anyhow::Result<()> {
        let nodes = TURN.max(self.finding(task).nodes / if shared { 4 } else { 1 });
        if self.settle(task, goal, nodes)? || task.question.wdl {
            return Ok(());
        }
        // The margin may be out of reach. A little work on easier goals gives bounds to show.
        for from_below in [true, false] {
            let until = self.pool.meter.nodes() + nodes / 16;
            while let Some(nodes) = until.checked_sub(self.pool.meter.nodes()) {
                let bounds = self.finding(task).bounds();
                let edge = if from_below { bounds.lower + 1 } else { bounds.upper };
                let easier = task.goal(edge + (goal.threshold - edge) / 4);
                if bounds.reaches(easier.threshold).is_some()
                    || !self.settle(task, easier, nodes)?
                {
                    break;
                }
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
    fn search(&mut self, goal: Goal, nodes: u64) -> anyhow::Result<Proof> {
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
