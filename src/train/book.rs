//! Makes the stored table of the standard race.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::Context;

use super::progress;
use crate::rules::{Leftovers, Player, Position, Start};
use crate::search::{Limits, Margins, Request, Searcher, Stop, equilibrium};

/// The text of the book, with each distinct outcome searched for `nodes`.
pub(crate) fn book(nodes: u64) -> anyhow::Result<String> {
    let mut text = format!("gobeta book 1\n# Estimates, from a search of {nodes} nodes each.\n");
    for leftovers in [Leftovers::Uncounted, Leftovers::Owner] {
        let margins = search_races(leftovers, nodes)?;
        for (pick, row) in (1..).zip(&margins) {
            write!(text, "{leftovers} {pick}")?;
            row.iter().try_for_each(|margin| write!(text, " {margin:5}"))?;
            writeln!(text)?;
        }
        let solution = equilibrium(&margins);
        for (player, chances) in [(Player::P1, solution.rows), (Player::P2, solution.columns)] {
            write!(text, "# {player}'s strategy, in percent:")?;
            chances.iter().try_for_each(|chance| write!(text, " {:.0}", 100.0 * chance))?;
            writeln!(text)?;
        }
    }
    Ok(text)
}

/// p1's margin in each race.
fn search_races(leftovers: Leftovers, nodes: u64) -> anyhow::Result<Margins> {
    let (start, searcher) = (Position::start(Start::Simultaneous), Searcher::new(128)?);
    searcher.warm();
    let limits = Limits::nodes(nodes);
    let bar = progress(format!("races, leftovers {leftovers}"), 81);
    let mut scores = HashMap::new();
    let mut margin = |picks| {
        let after = start.after_race(picks);
        let score = *scores.entry(after.board()).or_insert_with(|| {
            searcher.forget();
            let request = Request::new(after, leftovers, limits.clone());
            searcher.think(&request, &Stop::default(), &mut |_| ()).map(|report| report.score)
        });
        bar.inc(1);
        score.map(|score| f64::from(if after.mover() == Player::P1 { score } else { -score }))
    };
    let row = |first| start.picks(Player::P2).map(|second| margin([first, second])).collect();
    let margins: Option<Margins> = start.picks(Player::P1).map(row).collect();
    bar.finish_and_clear();
    margins.context("a race left no move")
}
