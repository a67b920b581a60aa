//! The `View` as the page's script takes it: in order, and with each figure as it is to be read.

use serde_json::{Value, json};

use super::figures::score;
use super::text::tenths;
use crate::referee::tournament::{Counts, Standing, UNKNOWN, View, percent};

/// A larger crosstable would be slow to draw, and of no use to read.
const MAX_CROSSTABLE: usize = 40;

/// The standings and the totals as the page's script reads them.
pub(super) fn results(view: &View, is_running: bool) -> Value {
    let totals = &view.totals;
    let mut standings = Vec::new();
    for (place, standing) in view.standings.iter().enumerate() {
        let mut row = row(view, standing);
        if place < MAX_CROSSTABLE {
            row["against"] = crosstable_line(view, standing);
        }
        standings.push(row);
    }
    json!({
        "title": view.title,
        "duel": duel(view),
        "headline": view.headline.pieces(),
        "noVerdict": no_verdict(view, is_running),
        "test": sequential_test(view),
        "state": view.state,
        "notes": view.notes,
        "isPadded": view.state.is_duel && view.standings.iter().any(is_padded),
        "games": view.games,
        "planned": planned(view),
        "sides": {
            "results": [totals.p1_wins, totals.draws, totals.p2_wins],
            "scores": [
                score([totals.p1_wins, totals.draws, totals.p2_wins]),
                score([totals.p2_wins, totals.draws, totals.p1_wins]),
            ],
        },
        "endings": endings(view),
        "forfeitedGames": forfeited_games(view),
        "picksShown": totals.picks_shown,
        "rulings": totals.rulings,
        "standings": standings,
        "references": Value::from_iter(view.references.iter().map(|reference| row(view, reference))),
        "anchor": view.fit.anchors.first(),
        "hasGroups": view.fit.groups.len() > 1,
        "pairings": view.pairings.len(),
        "stages": view.stages,
    })
}

/// The engine that was entered first, and its opponent.
fn duel(view: &View) -> Option<[&str; 2]> {
    if !view.state.is_duel {
        return None;
    }
    let pairing = view.pairings.first()?;
    Some([&pairing.name, &pairing.opponent])
}

/// Why the match has no verdict, unless it is only still running. The page then says what is left.
fn no_verdict(view: &View, is_running: bool) -> Option<&str> {
    let is_only_unfinished = view.no_result.is_none() && view.missing.is_some();
    if is_running && is_only_unfinished { None } else { view.notes.no_verdict.as_deref() }
}

/// How the sequential test stands, if the match has one.
fn sequential_test(view: &View) -> Option<Value> {
    let test = view.sprt.as_ref()?;
    Some(json!({
        "line": view.test_line(),
        "hypotheses": view.hypotheses.to_string(),
        "bounds": test.bounds,
    }))
}

/// How many games are planned, and left. A test ends when it is decided, so its limit is no plan.
fn planned(view: &View) -> Option<Value> {
    if view.sprt.is_some() {
        return None;
    }
    let games = view.planned?;
    Some(json!({ "games": games, "left": games.saturating_sub(view.games) }))
}

/// Whether a row's rating is only a guide, since all its results were alike.
fn is_padded(row: &Standing) -> bool {
    row.rating.is_some_and(|rating| rating.padded)
}

/// Each way in which games ended, with how many did and their share.
fn endings(view: &View) -> Vec<Value> {
    let mut endings = Vec::new();
    for (ending, &games) in &view.totals.terminations {
        let share = percent(Some(games as f64 / view.games as f64));
        endings.push(json!({ "ending": ending, "games": games, "share": share }));
    }
    endings
}

/// How many games ended in a forfeit. One that both sides forfeited counts once.
fn forfeited_games(view: &View) -> u64 {
    let endings = view.totals.terminations.iter();
    endings.filter(|(ending, _)| ending.is_forfeit()).map(|(_, games)| games).sum()
}

/// One row of the standings.
fn row(view: &View, row: &Standing) -> Value {
    let stage = row.stage.as_ref();
    let points = |points: Option<f64>| points.map_or(UNKNOWN.to_owned(), tenths);
    let interval = if view.state.is_fitted {
        row.fitted.elo.zip(row.fitted.elo_margin)
    } else {
        row.rating.map(|rating| (rating.elo, rating.elo_margin))
    };
    json!({
        "name": row.name,
        "rank": row.rank(),
        "status": row.status,
        "reached": stage.map(|stage| &stage.reached),
        "points": points(stage.and_then(|stage| stage.stage_points)),
        "buchholz": points(stage.and_then(|stage| stage.buchholz)),
        "elo": row.shown.elo,
        "interval": interval,
        "group": row.fitted.group,
        "games": row.games,
        "score": row.shown.score,
        "results": [row.wins, row.draws, row.losses],
        "forfeits": row.forfeits,
        "versions": versions(row),
        "marks": Value::from_iter(row.marks.iter().map(|mark| cell(mark.counts))),
    })
}

/// Each version of an entrant, with its games and its rating.
fn versions(row: &Standing) -> Vec<Value> {
    let mut versions = Vec::new();
    for (number, version) in (1..).zip(&row.versions) {
        versions.push(json!({
            "number": number,
            "games": version.games,
            "elo": version.shown_elo,
            "interval": version.fitted.elo.zip(version.fitted.elo_margin),
            "isPresent": version.is_present,
        }));
    }
    versions
}

/// An entrant's cell against each of the first rows of the standings.
fn crosstable_line(view: &View, row: &Standing) -> Value {
    let places = 0..view.standings.len().min(MAX_CROSSTABLE);
    Value::from_iter(places.map(|place| row.against(place).and_then(cell)))
}

/// A score against one opponent, or `None` if there were no games.
fn cell(counts: Counts) -> Option<Value> {
    let Counts { games, wins, draws, losses, score, .. } = counts;
    if games == 0 {
        return None;
    }
    Some(json!({ "score": percent(score), "results": [wins, draws, losses] }))
}
