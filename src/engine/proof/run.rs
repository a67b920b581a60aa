//! One run of the solver, from its files to its answers.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;

use super::checkpoint::{self, Checkpoint, CheckpointSubject};
use super::driver::Driver;
use super::jobs::MAX_SHARDS;
use super::lemmas::Lemmas;
use super::observer::Observer;
use super::pool::WorkStatus;
use super::settings::SolveSettings;
use super::task::Aim;
use crate::game::Position;
use crate::io::{Shard, sanitise};

/// A lemma of this many positions takes about a minute to prove and check again.
const LEMMA_COST: u64 = 30_000_000;

/// Where a run finds earlier work, and leaves its own.
pub(crate) struct ProofFiles<'a> {
    pub(crate) checkpoint: Option<&'a Path>,
    pub(crate) checkpoint_every: Duration,
    pub(crate) shard: Option<Shard>,
    pub(crate) merge: &'a [PathBuf],
    pub(crate) lemmas: Option<&'a Path>,
    /// The most positions that the checker may visit for a new lemma.
    pub(crate) lemma_cost: Option<u64>,
}

/// Solves the positions, or a shard of them, and says whether all that was asked is done.
pub(crate) fn solve(
    settings: &SolveSettings,
    files: &ProofFiles,
    positions: &[Position],
    observer: &impl Observer,
) -> anyhow::Result<bool> {
    check(settings, files, positions)?;
    let rules = settings.question.rules;
    let shard = files.shard.unwrap_or(Shard::WHOLE);
    let subject = CheckpointSubject::new(positions, rules);
    let hash = settings.memory >> 20;
    let open = |path| Checkpoint::open(path, subject.clone(), shard, hash, files.checkpoint_every);
    let checkpoint = files.checkpoint.map(open).transpose()?;
    let lemmas = match files.lemmas {
        None => Lemmas::new(rules),
        Some(path) if !settings.verify => Lemmas::read(path, rules)?,
        Some(path) => Lemmas::open(path, rules, files.lemma_cost.unwrap_or(LEMMA_COST))?,
    };
    let saved = files.merge.iter().map(PathBuf::as_path).chain(files.checkpoint);
    let solver = settings.solver(positions, saved)?;
    let watcher = &mut |status: WorkStatus| observer.progress(&status);
    let mut driver = Driver::new(settings, positions, &solver, watcher).with_lemmas(lemmas);
    let mut shards = Vec::new();
    for path in files.merge {
        let header = checkpoint::load(path, &subject, &solver)?;
        shards.push(header.shard);
        driver.take_in(header.findings, path)?;
    }
    if let [first, more @ ..] = &driver.join(&shards)?[..] {
        let more =
            if more.is_empty() { String::new() } else { format!(" (and {} more)", more.len()) };
        observer.note(&format!("Since shard {first}{more} is missing, its work is done here"));
    }
    if let Some(checkpoint) = checkpoint {
        if let Some(findings) = checkpoint.resume(&solver)? {
            driver.take_in(findings, checkpoint.path())?;
            observer.note(&format!("Resuming from {}", sanitise(checkpoint.path().display())));
        }
        driver.save_to(Box::new(checkpoint));
    }
    let done = match files.shard {
        Some(shard) => driver.work_on(shard).and_then(|answer| {
            observer.result(&answer)?;
            Ok(answer.solved)
        }),
        None => answer_all(settings, positions, &mut driver, observer),
    };
    // The work is worth keeping even if the output could not be written.
    driver.save()?;
    done
}

fn check(
    settings: &SolveSettings,
    files: &ProofFiles,
    positions: &[Position],
) -> anyhow::Result<()> {
    if let Some(Shard { count, .. }) = files.shard {
        ensure!(count <= MAX_SHARDS, "expected at most {MAX_SHARDS} shards, found {count}");
        ensure!(
            files.checkpoint.is_some() && !settings.verify,
            "--shard leaves its work for --merge, so it needs --checkpoint and takes no --verify"
        );
    }
    ensure!(
        !matches!(settings.question.aim, Aim::Lead(..)) || !positions.iter().any(Position::is_race),
        "a race has no one margin for --at-least or --at-most; add the two picks, as in \
         'startpos moves 9 18'"
    );
    Ok(())
}

fn answer_all(
    settings: &SolveSettings,
    positions: &[Position],
    driver: &mut Driver,
    observer: &impl Observer,
) -> anyhow::Result<bool> {
    let mut all_solved = true;
    let count = positions.len();
    for (index, position) in positions.iter().enumerate() {
        if index > 0 && settings.stop.is_set() {
            observer.note(&format!("Interrupted after {index} of {count} positions"));
            return Ok(false);
        }
        observer.begin(index + 1, count);
        let answer = driver.answer(position)?;
        all_solved &= answer.solved && (answer.checked.is_some() || !settings.verify);
        if !observer.result(&answer)? {
            return Ok(all_solved && index + 1 == count);
        }
    }
    Ok(all_solved)
}
