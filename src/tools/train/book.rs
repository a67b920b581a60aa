//! Makes the stored table of the standard race.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::progress::progress;
use crate::engine::eval::BEAN;
use crate::engine::eval::net::weights::RULE_SETS;
use crate::engine::proof::Lemmas;
use crate::engine::search::{Engine, Limits, Request};
use crate::engine::solver::Bounds;
use crate::game::{Position, RaceTable, Rules, Start};

/// The mixes turn on the outcomes within a bean of level, so those get this many times the nodes.
const LEVEL_EFFORT: u64 = 16;

/// The text of the book, with each distinct outcome searched for at least `nodes`.
pub(crate) fn book(nodes: u64) -> anyhow::Result<String> {
    let mut text = String::from("gobeta book 1\n");
    writeln!(text, "# Estimates, from {nodes} nodes each, or {LEVEL_EFFORT} times that if level.")?;
    for rules in RULE_SETS {
        let margins = search_races(rules, nodes)?;
        for (pick, row) in (1..).zip(&margins) {
            write!(text, "{} {pick}", rules.book_name())?;
            for margin in row {
                write!(text, " {margin:5}")?;
            }
            writeln!(text)?;
        }
    }
    Ok(text)
}

/// The text of `race.proved`: what a file of lemmas says of each distinct outcome.
pub(crate) fn proved(lemmas: &Path) -> anyhow::Result<String> {
    let lemmas = Lemmas::read(lemmas, Rules::STANDARD)?;
    let start = Position::start(Start::Simultaneous);
    let mut cells = Vec::from_iter(RaceTable::new(Rules::STANDARD, &start).cells());
    cells.sort_by_key(|cell| cell.outcome);
    cells.dedup_by_key(|cell| cell.outcome);
    let mut text = String::from(
        "# From `gobeta book --lemmas`: p1's pick, p2's, and the proved bounds on p1's margin.\n\
         # A race that leaves its mover the same board follows from these.\n",
    );
    for cell in &cells {
        let [first, second] = cell.picks;
        let bounds = lemmas.bounds(&start.after_race(cell.picks));
        ensure!(bounds.is_possible(), "the lemmas on {first} and {second} disagree");
        if bounds != Bounds::WIDEST {
            writeln!(text, "{first} {second} {} {}", bounds.lower, bounds.upper)?;
        }
    }
    Ok(text)
}

/// p1's estimated margin after each race, with a row for each of p1's picks. Races that leave the
/// same board share one search.
fn search_races(rules: Rules, nodes: u64) -> anyhow::Result<Vec<Vec<i32>>> {
    let table = RaceTable::new(rules, &Position::start(Start::Simultaneous));
    let bar = progress(format!("races, {}", rules.book_name()), table.outcomes.len());
    let outcomes = table.outcomes.par_iter().with_max_len(1);
    let scores = outcomes.map(|&after| search_outcome(after, rules, nodes, &bar));
    let scores: Vec<i32> = scores.collect::<anyhow::Result<_>>()?;
    bar.finish_and_clear();
    // A score is the mover's, and the cell's sign makes it p1's.
    Ok(table.map(|cell| cell.sign * scores[cell.outcome]))
}

/// The mover's score after a race. If it is about level, it is searched again with more nodes.
fn search_outcome(
    after: Position,
    rules: Rules,
    nodes: u64,
    bar: &ProgressBar,
) -> anyhow::Result<i32> {
    let engine = Engine::new(128)?;
    let search = |nodes| -> anyhow::Result<i32> {
        let request = Request::new(after, rules, Limits::nodes(nodes));
        let report = engine.search_quietly(&request).context("a race left no move")?;
        Ok(report.score)
    };
    let first = search(nodes)?;
    bar.inc(1);
    if first.abs() <= BEAN { search(nodes.saturating_mul(LEVEL_EFFORT)) } else { Ok(first) }
}
