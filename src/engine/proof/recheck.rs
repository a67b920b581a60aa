//! Checks the lemmas of a file again, each from nothing but the lemmas after it.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use anyhow::{Context, ensure};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_pcg::Pcg64;
use serde::Serialize;

use super::answer::VERSION;
use super::lemma::Lemma;
use super::lemmas::{Lemmas, NumberedLemma};
use super::observer::Observer;
use super::pool::{ThreadPool, WorkStatus};
use super::settings::SolveSettings;
use super::verify::Verifier;
use crate::game::Position;
use crate::io::{Shard, as_text};

/// Which lemmas to check. Each field narrows what those before it leave.
pub(crate) struct LemmaSelection {
    /// Only the one on this line of the file.
    pub(crate) line: Option<usize>,
    /// Only those at the top, and those that cost up to this many positions.
    pub(crate) most_cost: Option<u64>,
    /// Only so many of those below the top, drawn at random.
    pub(crate) sample: Option<usize>,
    /// Decides that draw.
    pub(crate) seed: u64,
    pub(crate) shard: Shard,
}

/// How the check of one lemma went. Its fields are those of the JSON.
#[derive(Serialize)]
pub(super) struct Rechecked {
    version: u32,
    pub(super) line: usize,
    #[serde(with = "as_text")]
    position: Position,
    /// The positions that the checker visited. None if a limit ran out first.
    pub(super) checked: Option<u64>,
    /// How many times it took a lemma as given.
    pub(super) lemmas: u64,
    pub(super) nodes: u64,
    /// In milliseconds.
    pub(super) time: u128,
}

impl LemmaSelection {
    /// The lemmas that are selected, in the order of the file.
    fn choose_from(&self, lemmas: &Lemmas) -> anyhow::Result<Vec<NumberedLemma>> {
        let mut chosen = lemmas.all.clone();
        if let Some(line) = self.line {
            chosen.retain(|numbered| numbered.line == line);
            ensure!(!chosen.is_empty(), "--lemma {line}: that line of the file holds no lemma");
        }
        if let Some(most) = self.most_cost {
            chosen.retain(|numbered| numbered.lemma.cost.is_none_or(|cost| cost <= most));
        }
        if let Some(count) = self.sample {
            chosen = top_and_sample(chosen, count, self.seed);
        }
        ensure!(!chosen.is_empty(), "these flags leave no lemma to check");
        let Shard { number, count } = self.shard;
        Ok(chosen.into_iter().skip(number as usize - 1).step_by(count as usize).collect())
    }
}

/// All the lemmas at the top and `count` of the others, in the order of the file.
fn top_and_sample(lemmas: Vec<NumberedLemma>, count: usize, seed: u64) -> Vec<NumberedLemma> {
    let (top, rest): (Vec<_>, Vec<_>) =
        lemmas.into_iter().partition(|numbered| numbered.lemma.cost.is_none());
    let count = count.min(rest.len());
    let mut chosen = rest.into_iter().choose_multiple(&mut Pcg64::seed_from_u64(seed), count);
    chosen.extend(top);
    chosen.sort_by_key(|numbered| numbered.line);
    chosen
}

/// Checks the chosen lemmas of a file, and says whether all were confirmed. A false one is an error.
pub(crate) fn recheck(
    settings: &SolveSettings,
    path: &Path,
    selection: &LemmaSelection,
    observer: &impl Observer,
) -> anyhow::Result<bool> {
    let mut lemmas = Lemmas::read(path, settings.question.rules)?;
    ensure!(!lemmas.all.is_empty(), "{} holds no lemma to check", path.display());
    let watcher = &mut |status: WorkStatus| observer.progress(&status);
    let chosen = selection.choose_from(&lemmas)?;
    let solver = &settings.solver(&lemmas.positions(), [])?;
    lemmas.assume(solver);
    let pool = &mut ThreadPool::new(solver, 1, &settings.stop, watcher);
    let mut verifier = Verifier::new(pool, settings);
    let mut confirmed = 0;
    for &NumberedLemma { line, lemma } in &chosen {
        let Lemma { position, promise, hole, .. } = lemma;
        verifier.pool.restart(settings.limits);
        let tally = verifier
            .confirm(position, promise, hole, &mut lemmas)
            .with_context(|| format!("the lemma on line {line}"))?;
        if tally.is_some() {
            confirmed += 1;
        }
        let done = Rechecked {
            version: VERSION,
            line,
            position,
            checked: tally.map(|tally| tally.visited),
            lemmas: tally.map_or(0, |tally| tally.lemmas),
            nodes: verifier.pool.meter.nodes(),
            time: verifier.pool.meter.elapsed().as_millis(),
        };
        if !observer.result(&done)? || settings.stop.is_set() {
            break;
        }
    }
    Ok(confirmed == chosen.len())
}

impl Display for Rechecked {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Rechecked { line, nodes, time, .. } = self;
        match self.checked {
            Some(visited) => write!(f, "line {line}: confirmed, {visited} positions")?,
            None => write!(f, "line {line}: UNSOLVED")?,
        }
        let given = if self.lemmas > 0 { ", given the later lemmas" } else { "" };
        writeln!(f, ", {nodes} nodes, {time} ms{given}")
    }
}
