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

impl ProofFiles<'_> {
    /// Takes the checkpoint's file for this run. `None` if the run has no checkpoint.
    fn open_checkpoint(
        &self,
        settings: &SolveSettings,
        subject: &CheckpointSubject,
    ) -> anyhow::Result<Option<Checkpoint>> {
        let Some(path) = self.checkpoint else { return Ok(None) };
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let mebibytes = settings.memory >> 20;
        Checkpoint::open(path, subject.clone(), shard, mebibytes, self.checkpoint_every).map(Some)
    }

    /// The lemmas to take as given. Only a run that verifies may add to their file.
    fn open_lemmas(&self, settings: &SolveSettings) -> anyhow::Result<Lemmas> {
        let rules = settings.question.rules;
        match self.lemmas {
            None => Ok(Lemmas::new(rules)),
            Some(path) if !settings.verify => Lemmas::read(path, rules),
            Some(path) => Lemmas::open(path, rules, self.lemma_cost.unwrap_or(LEMMA_COST)),
        }
    }
}

/// Solves the positions, or a shard of them, and says whether all that was asked is done.
pub(crate) fn solve(
    settings: &SolveSettings,
    files: &ProofFiles,
    positions: &[Position],
    observer: &impl Observer,
) -> anyhow::Result<bool> {
    refuse_conflicts(settings, files, positions)?;
    let subject = CheckpointSubject::new(positions, settings.question.rules);
    let checkpoint = files.open_checkpoint(settings, &subject)?;
    let lemmas = files.open_lemmas(settings)?;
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
    let missing = driver.join(&shards)?;
    note_missing(&missing, observer);
    if let Some(checkpoint) = checkpoint {
        if let Some(findings) = checkpoint.resume(&solver)? {
            driver.take_in(findings, checkpoint.path())?;
            observer.note(&format!("Resuming from {}", sanitise(checkpoint.path().display())));
        }
        driver.save_to(Box::new(checkpoint));
    }
    let done = match files.shard {
        Some(shard) => work_on_shard(shard, &mut driver, observer),
        None => answer_all(settings, positions, &mut driver, observer),
    };
    // The work is worth keeping even if the output could not be written.
    driver.save()?;
    done
}

/// Refuses flags that do not go with each other, or with the positions.
fn refuse_conflicts(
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
    if let Aim::Lead(..) = settings.question.aim {
        ensure!(
            !positions.iter().any(Position::is_race),
            "a race has no one margin for --at-least or --at-most; add the two picks, as in \
             'startpos moves 9 18'"
        );
    }
    Ok(())
}

/// Tells the user of the shards that a merge lacks, if there are any.
fn note_missing(shards: &[Shard], observer: &impl Observer) {
    let [first, others @ ..] = shards else { return };
    let more =
        if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
    observer.note(&format!("Since shard {first}{more} is missing, its work is done here"));
}

/// Does a shard's jobs, and says whether all are settled.
fn work_on_shard(
    shard: Shard,
    driver: &mut Driver,
    observer: &impl Observer,
) -> anyhow::Result<bool> {
    let answer = driver.work_on(shard)?;
    observer.result(&answer)?;
    Ok(answer.solved)
}

/// Gives the observer each position's answer. Says whether all are solved, and checked if asked.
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
        let wants_more = observer.result(&answer)?;
        if !wants_more {
            return Ok(all_solved && index + 1 == count);
        }
    }
    Ok(all_solved)
}
