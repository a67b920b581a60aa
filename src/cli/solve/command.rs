//! `gobeta solve`: exact values.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::console::Console;
use super::flags::SolveArgs;
use crate::engine::proof::{
    self, Aim, LemmaSelection, ProofFiles, Question, SolveLimits, SolveSettings,
};
use crate::game::{Player, Position};
use crate::io::{Shard, Stop, stop_on_signals};
use crate::referee::openings::parse_game;
use crate::tools::positions::read_positions;

/// A limit ran out, or the run was interrupted.
const EXIT_UNSOLVED: u8 = 3;

pub(crate) fn run(args: &SolveArgs) -> anyhow::Result<ExitCode> {
    let has_work = !args.position.is_empty() || args.file.is_some() || !args.merge.is_empty();
    let is_finished = match &args.lemmas {
        Some(path) if !has_work => args.recheck(path)?,
        _ => args.solve(&args.positions()?)?,
    };
    Ok(if is_finished { ExitCode::SUCCESS } else { ExitCode::from(EXIT_UNSOLVED) })
}

impl SolveArgs {
    /// The positions to solve: those of `--file`, or else the one on the command line.
    fn positions(&self) -> anyhow::Result<Vec<Position>> {
        if let Some(path) = &self.file {
            return read_positions(path, self.rules.rules(), self.start);
        }
        ensure!(
            !self.position.is_empty(),
            "expected a position or --file; --merge takes all the words after it as files, \
             so give the position before it"
        );
        let position = parse_game(&self.position.join(" "), self.rules.rules(), self.start)?;
        Ok(vec![position.context("expected a position, found nothing")?])
    }

    /// The solver's settings from the flags. It also ties their `stop` to signals, so that from
    /// here on Ctrl-C stops the work and not the program.
    fn settings(&self) -> SolveSettings {
        let aim = match (self.at_least, self.at_most) {
            (Some(margin), _) => Aim::Lead(Player::P1, margin),
            // That p1 leads by at most a margin means that p2 leads by at least its negative.
            (_, Some(margin)) => Aim::Lead(Player::P2, -margin),
            _ if self.wdl => Aim::Result,
            _ => Aim::Margin,
        };
        let stop = Stop::default();
        stop_on_signals(stop.clone());
        SolveSettings {
            question: Question { rules: self.rules.rules(), aim, all_cells: self.all_cells },
            limits: SolveLimits {
                time: self.movetime.map(Duration::from_millis),
                nodes: self.nodes,
            },
            threads: self.threads.into(),
            memory: self.hash << 20,
            verify: self.verify,
            stop,
        }
    }

    /// Returns whether every position was solved.
    fn solve(&self, positions: &[Position]) -> anyhow::Result<bool> {
        let files = ProofFiles {
            checkpoint: self.checkpoint.as_deref(),
            checkpoint_every: Duration::from_millis(self.checkpoint_every),
            shard: self.shard,
            merge: &self.merge,
            lemmas: self.lemmas.as_deref(),
            lemma_cost: self.lemma_cost,
        };
        proof::solve(&self.settings(), &files, positions, &Console::new(self.json))
    }

    /// Checks the lemmas of a file again, and returns whether that was finished.
    fn recheck(&self, path: &Path) -> anyhow::Result<bool> {
        ensure!(self.verify, "expected a position or --file, or --verify to check the lemmas");
        ensure!(self.checkpoint.is_none(), "a check of lemmas has no --checkpoint; use --shard");
        ensure!(self.threads == 1, "a check of lemmas has one thread; use --shard for more");
        let selection = LemmaSelection {
            line: self.lemma,
            most_cost: self.lemma_cost,
            sample: self.sample,
            seed: self.seed,
            shard: self.shard.unwrap_or(Shard::WHOLE),
        };
        proof::recheck(&self.settings(), path, &selection, &Console::new(self.json))
    }
}
