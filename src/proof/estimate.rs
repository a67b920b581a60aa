//! Estimates the cost of a proof by Knuth's method: random probes down the would-be proof tree.
//!
//! A probe takes the prover's most promising move and a random reply, until a short search settles
//! the goal. Each search's nodes, over the chance of getting there, add up to one estimate.

use std::collections::HashMap;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde::Serialize;

use super::answer::VERSION;
use super::jobs::{Scouted, scout_ahead};
use super::task::{Question, Task};
use crate::io::Stop;
use crate::io::{OutOfMemory, as_text};
use crate::rules::{Position, Rules};
use crate::solver::guide::Guide;
use crate::solver::{Bounds, Goal, Solver};

const SCOUT_BYTES: u64 = 4 << 20;
const SCOUT_NODES: u64 = 100_000;

/// What it might take to prove that a position is worth what the search expects.
#[derive(Serialize)]
pub(crate) struct Estimate {
    version: u32,
    #[serde(with = "as_text")]
    pub(super) position: Position,
    #[serde(flatten)]
    rules: Rules,
    /// p1's final margin, as guessed.
    pub(super) guess: i32,
    /// The mean of the probes, its standard error, and their median.
    pub(super) nodes: f64,
    pub(super) error: f64,
    pub(super) median: f64,
    pub(super) probes: usize,
    /// The probes that ended where the prover fails: the guess, or a move on the way, was wrong.
    pub(super) refuted: usize,
}

/// One estimate for a position, or one for each distinct outcome of a race.
pub(crate) fn estimate(
    position: &Position,
    question: Question,
    probes: u32,
    seed: u64,
    stop: Stop,
) -> Result<impl Iterator<Item = Estimate>, OutOfMemory> {
    let (scout, rng) = (Solver::with_bytes(SCOUT_BYTES)?, Pcg64::seed_from_u64(seed));
    let mut prober = Prober { scout, rng, scouted: HashMap::new(), refuted: false, stop };
    let tasks = Task::all(position, question).into_iter();
    Ok(tasks.map_while(move |task| prober.estimate(&task, probes)))
}

struct Prober {
    scout: Solver,
    rng: Pcg64,
    /// Probes share the top of the tree.
    scouted: HashMap<Goal, (Scouted, u64)>,
    refuted: bool,
    stop: Stop,
}

impl Prober {
    /// None if it was interrupted.
    fn estimate(&mut self, task: &Task, probes: u32) -> Option<Estimate> {
        self.scouted.clear();
        let (mut samples, mut refuted) = (Vec::new(), 0);
        for _ in 0..probes {
            let statements = task.statements(task.guess()).into_iter();
            samples.push(
                statements.map(|(goal, reached)| self.probe(goal, reached)).sum::<Option<f64>>()?,
            );
            refuted += usize::from(std::mem::take(&mut self.refuted));
        }
        samples.sort_by(f64::total_cmp);
        let count = samples.len() as f64;
        let mean = samples.iter().sum::<f64>() / count;
        let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
        Some(Estimate {
            version: VERSION,
            position: task.position,
            rules: task.question.rules,
            guess: Bounds::exactly(task.guess()).for_p1(&task.position).lower,
            nodes: mean.round(),
            error: (squares / (count * (count - 1.0).max(1.0))).sqrt().round(),
            median: samples.get(samples.len() / 2)?.round(),
            probes: samples.len(),
            refuted,
        })
    }

    fn probe(&mut self, mut goal: Goal, mut reached: bool) -> Option<f64> {
        let (mut total, mut weight) = (0.0, 1.0);
        while goal.trivial().is_none() && !self.stop.is_set() {
            if reached {
                let (scouted, nodes) = *self.scouted.entry(goal).or_insert_with(|| {
                    self.scout.clear();
                    scout_ahead(&self.scout, goal, SCOUT_NODES)
                });
                total += weight * nodes as f64;
                self.refuted |= matches!(scouted, Scouted::Missed);
                let Scouted::Open(next) = scouted else { return Some(total) };
                goal = next;
            } else {
                let (next, chance) = self.reply(&goal)?;
                (goal, weight) = (next, weight / chance);
            }
            reached = !reached;
        }
        self.refuted |= goal.trivial() != Some(reached);
        (!self.stop.is_set()).then_some(total)
    }

    /// Draws a reply, and gives its chance. Favouring the hard ones lowers the variance.
    fn reply(&mut self, goal: &Goal) -> Option<(Goal, f64)> {
        let size =
            |next: &Goal| f64::from(Guide::built_in().numbers(next, 3).proof.clamp(1.0, 1e12));
        let replies: Vec<_> = goal.children().map(|next| (next, size(&next).sqrt())).collect();
        let all: f64 = replies.iter().map(|reply| reply.1).sum();
        let mut dice = self.rng.random::<f64>() * all;
        let drawn = replies.iter().find(|reply| {
            dice -= reply.1;
            dice < 0.0
        });
        drawn.or(replies.last()).map(|&(next, share)| (next, share / all))
    }
}
