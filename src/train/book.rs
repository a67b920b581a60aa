//! Makes the stored table of the standard race.

use std::fmt::Write;

use anyhow::Context;

use super::progress::progress;
use crate::io::Stop;
use crate::rules::{Position, RaceTable, Rules, Start};
use crate::search::{Engine, Limits, Request};

/// The text of the book, with each distinct outcome searched for `nodes`.
pub(crate) fn book(nodes: u64) -> anyhow::Result<String> {
    let mut text = format!("gobeta book 1\n# Estimates, from a search of {nodes} nodes each.\n");
    for rules in [Rules::STANDARD, Rules::OWNER, Rules::STANDARD.with_passing(true)] {
        let margins = search_races(rules, nodes)?;
        for (pick, row) in (1..).zip(&margins) {
            write!(text, "{} {pick}", rules.net_name())?;
            row.iter().try_for_each(|margin| write!(text, " {margin:5}"))?;
            writeln!(text)?;
        }
    }
    Ok(text)
}

/// p1's margin in each race.
fn search_races(rules: Rules, nodes: u64) -> anyhow::Result<Vec<Vec<i32>>> {
    let (table, engine) =
        (RaceTable::new(rules, &Position::start(Start::Simultaneous)), Engine::new(128)?);
    engine.warm(rules);
    let limits = Limits::nodes(nodes);
    let bar = progress(format!("races, {}", rules.net_name()), table.outcomes.len());
    let score = |&after| {
        engine.clear();
        bar.inc(1);
        let request = Request::new(after, rules, limits.clone());
        engine.search(&request, &Stop::default(), &mut |_| ()).map(|report| report.score)
    };
    let scores: Option<Vec<i32>> = table.outcomes.iter().map(score).collect();
    bar.finish_and_clear();
    let scores = scores.context("a race left no move")?;
    Ok(table.map(|cell| cell.sign * scores[cell.outcome]))
}
