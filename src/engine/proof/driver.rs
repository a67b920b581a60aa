//! Works through positions: which goals are worth working on, and what is then said of them.

use std::path::Path;

use anyhow::bail;

use super::answer::{Answer, ShardAnswer};
use super::jobs::{JobSplit, ShardJobs};
use super::lemmas::Lemmas;
use super::pool::{ThreadPool, WorkStatus};
use super::race_goals::{self, OutcomeKnowledge};
use super::settings::SolveSettings;
use super::task::{Finding, Task};
use super::verify::{Partial, Verifier};
use super::work::{Saver, TURN, Work};
use crate::engine::search::RaceGame;
use crate::engine::solver::{Goal, Solver};
use crate::game::{Position, RaceTable};
use crate::io::Shard;

/// The guide is hopeful, so its guess at the nodes still to come is multiplied by this.
const OPTIMISM: f32 = 16.0;

/// A goal of one of a race's outcomes.
struct TaskGoal<'t> {
    task: &'t Task,
    goal: Goal,
}

pub(super) struct Driver<'a> {
    settings: &'a SolveSettings,
    positions: &'a [Position],
    solver: &'a Solver,
    work: Work<'a>,
    lemmas: Lemmas,
    /// The table holds work that came from a file, or that a later run should find in one.
    keeps_table: bool,
}

impl<'a> Driver<'a> {
    pub(super) fn new(
        settings: &'a SolveSettings,
        positions: &'a [Position],
        solver: &'a Solver,
        watcher: &'a mut dyn FnMut(WorkStatus),
    ) -> Driver<'a> {
        let rules = settings.question.rules;
        let pool = ThreadPool::new(solver, settings.threads, &settings.stop, watcher);
        let work = Work::new(pool);
        Driver { settings, positions, solver, work, lemmas: Lemmas::new(rules), keeps_table: false }
    }

    /// Takes these lemmas as given. If they have a file to save to, the checker adds to them.
    pub(super) fn with_lemmas(self, lemmas: Lemmas) -> Driver<'a> {
        Driver { lemmas, ..self }
    }

    /// Saves to the checkpoint from now on.
    pub(super) fn save_to(&mut self, checkpoint: Box<dyn Saver>) {
        self.work.checkpoint = Some(checkpoint);
    }

    /// Takes in the findings of a file whose entries are in the solver's table already.
    pub(super) fn take_in(&mut self, findings: Vec<Finding>, from: &Path) -> anyhow::Result<()> {
        self.keeps_table = true;
        self.work.take_in(findings, from)
    }

    /// Combines the results of these shards, whose files have been taken in, into results for the
    /// positions. Returns the shards of the same split that are not among them.
    pub(super) fn join(&mut self, shards: &[Shard]) -> anyhow::Result<Vec<Shard>> {
        let count = shards.iter().map(|shard| shard.count).max().unwrap_or(1);
        if count <= 1 {
            return Ok(Vec::new());
        }
        self.split(count)?.join(self.solver);
        let all = (1..=count).map(|number| Shard { number, count });
        Ok(all.filter(|shard| !shards.contains(shard)).collect())
    }

    /// The jobs into which the work falls, for so many shards.
    fn split(&self, shards: u64) -> anyhow::Result<JobSplit> {
        Ok(JobSplit::new(self.positions, self.settings.question, shards, &self.settings.stop)?)
    }

    pub(super) fn save(&mut self) -> anyhow::Result<()> {
        self.work.save()
    }

    /// Does a shard's jobs, as far as the limits allow.
    pub(super) fn work_on(&mut self, shard: Shard) -> anyhow::Result<ShardAnswer> {
        let ShardJobs { positions, goals } = self.split(shard.count)?.share(shard);
        let mut settled = 0;
        let jobs = positions.len() + goals.len();
        for position in &positions {
            if self.settings.stop.is_set() {
                break;
            }
            if self.answer(position)?.solved {
                settled += 1;
            }
        }
        self.lemmas.assume(self.solver);
        self.work.pool.restart(self.settings.limits);
        for goal in goals {
            self.work.pool.headline = format!("{settled} of {jobs} jobs settled");
            let proof = self.work.search(goal, u64::MAX)?;
            if proof.bounds.reaches(goal.threshold).is_some() {
                self.solver.keep(goal, proof);
                settled += 1;
            }
        }
        Ok(ShardAnswer::new(shard, settled, jobs, &self.settings.stop))
    }

    /// Solves a position, as far as the limits allow.
    pub(super) fn answer(&mut self, position: &Position) -> anyhow::Result<Answer> {
        if self.keeps_table {
            self.solver.clear_tablebase();
        } else {
            // So that an answer does not depend on the positions before it.
            self.solver.clear();
        }
        self.lemmas.assume(self.solver);
        self.work.pool.restart(self.settings.limits);
        let tasks = Task::all(position, self.settings.question);
        let keeps_lemmas = self.lemmas.has_file();
        let partial = if position.is_race() {
            // A race's value may rest on cells that are only partly solved.
            let has_value = self.solve_race(position, &tasks)?;
            if has_value || keeps_lemmas { Partial::Relevant } else { Partial::Nothing }
        } else {
            self.work.solve(&tasks[0])?;
            if keeps_lemmas { Partial::Searched } else { Partial::Nothing }
        };
        let answer = self.conclude(position, &tasks, partial)?;
        if self.work.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.is_due()) {
            self.save()?;
        }
        Ok(answer)
    }

    /// Works on a race in turns, each on the goal that looks cheapest, until none is left or a
    /// limit runs out. Returns whether the race's value is then known.
    fn solve_race(&mut self, position: &Position, tasks: &[Task]) -> anyhow::Result<bool> {
        let question = self.settings.question;
        let table = RaceTable::new(question.rules, position);
        let payoff = question.aim.payoff();
        loop {
            let bounds = tasks.iter().map(|task| self.work.finding(task).bounds());
            let game = RaceGame::proved(&table, &Vec::from_iter(bounds));
            let goals = self.open_goals(tasks, &table);
            let Some(TaskGoal { task, goal }) = self.cheapest(goals) else {
                return Ok(game.is_solved(payoff));
            };
            if self.work.pool.meter.is_spent() {
                return Ok(game.is_solved(payoff));
            }
            self.work.pool.headline = format!(
                "expected {:+.3}..{:+.3}, {} of {} outcomes solved",
                game.lower(payoff).value,
                game.upper(payoff).value,
                tasks.iter().filter(|task| self.work.is_answered(task)).count(),
                tasks.len()
            );
            self.work.take_shared_turn(task, goal)?;
        }
    }

    /// The goals that are worth working on. Until one `TURN` of nodes is spent, those are the goals
    /// of all outcomes, so that an easy race gets its whole table.
    fn open_goals<'t>(&mut self, tasks: &'t [Task], table: &RaceTable) -> Vec<TaskGoal<'t>> {
        if self.settings.question.all_cells || self.work.pool.meter.nodes() < TURN {
            self.goals_of_all_cells(tasks)
        } else {
            self.goals_of_the_value(tasks, table)
        }
    }

    /// The next goal of each outcome that is not solved.
    fn goals_of_all_cells<'t>(&mut self, tasks: &'t [Task]) -> Vec<TaskGoal<'t>> {
        let mut open = Vec::new();
        for task in tasks {
            // A task's first goal takes a guess, and so some time.
            if self.work.pool.meter.is_spent() {
                break;
            }
            if let Some(goal) = task.next_goal(self.work.finding(task).bounds()) {
                open.push(TaskGoal { task, goal });
            }
        }
        open
    }

    /// Only the goals that can still move the bounds on the race's value.
    fn goals_of_the_value<'t>(
        &mut self,
        tasks: &'t [Task],
        table: &RaceTable,
    ) -> Vec<TaskGoal<'t>> {
        let mut known = Vec::new();
        for task in tasks {
            let bounds = self.work.finding(task).bounds();
            known.push(OutcomeKnowledge { bounds, guess: task.guess() });
        }
        let payoff = self.settings.question.aim.payoff();
        let cost = |outcome: usize, threshold| self.solver.numbers(tasks[outcome].goal(threshold));
        let mut open = Vec::new();
        for wanted in race_goals::goals(table, &known, payoff, &cost) {
            let task = &tasks[wanted.outcome];
            open.push(TaskGoal { task, goal: task.goal(wanted.threshold) });
        }
        open
    }

    /// The goal with the fewest nodes spent and still to come, so that as many are settled as the
    /// limits allow. `None` if there are no goals.
    fn cheapest<'t>(&mut self, goals: Vec<TaskGoal<'t>>) -> Option<TaskGoal<'t>> {
        let mut costed = Vec::new();
        for open in goals {
            let to_come = OPTIMISM * self.solver.numbers(open.goal).least();
            let spent = self.work.finding(open.task).nodes as f32;
            costed.push((spent + to_come, open));
        }
        let (_, cheapest) = costed.into_iter().min_by(|(a, _), (b, _)| a.total_cmp(b))?;
        Some(cheapest)
    }

    /// Makes the answer from what was found, and has it checked if that was asked for. `partial`
    /// says what to check of a task that is not solved.
    ///
    /// It is an error if the findings contradict each other, or the checker rejects them.
    fn conclude(
        &mut self,
        position: &Position,
        tasks: &[Task],
        partial: Partial,
    ) -> anyhow::Result<Answer> {
        let work = &mut self.work;
        let mut findings: Vec<_> = tasks.iter().map(|task| work.finding(task).clone()).collect();
        if let Some(finding) = findings.iter().find(|found| !found.bounds().is_possible()) {
            // Nothing in the table can be trusted now, so it is not saved.
            work.checkpoint = None;
            bail!(
                "the checkpoints or lemmas lead to a contradiction about '{}'; solve it without them",
                finding.position
            );
        }
        // Unfinished work must stay in the table, so that the checkpoint gets it.
        let is_final = |found: &Finding| found.followed && found.bounds().exact().is_some();
        self.keeps_table |= work.checkpoint.is_some() && !findings.iter().all(is_final);
        let nodes = work.pool.meter.nodes();
        let time = work.pool.meter.elapsed();
        let mut tally = None;
        if self.settings.verify {
            // A check can take as long as the search, and saves nothing to the checkpoint.
            if nodes >= TURN {
                work.save()?;
            }
            let mut verifier = Verifier::new(&mut work.pool, self.settings);
            tally = verifier.confirm_all(tasks, &mut findings, &mut self.lemmas, partial)?;
        }
        let mut answer = Answer::new(position, tasks, &findings, nodes, time);
        answer.checked = tally.map(|tally| tally.visited);
        answer.lemmas = tally.map_or(0, |tally| tally.lemmas);
        if self.settings.verify {
            answer.check = Some(tally.unwrap_or_default());
        }
        Ok(answer)
    }
}
