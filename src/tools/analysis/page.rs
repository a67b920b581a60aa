//! The analysis of a match as `analysis.js` takes it, with each figure as it is to be read.

use serde_json::{Map, Value, json};

use super::beans::Beans;
use super::losses::{Losses, Row};
use super::mistake::Mistake;
use super::review::Annotation;
use super::reviewed::Reviewed;
use crate::engine::eval::BEAN;
use crate::game::Player;

/// All that the page shows: each engine's losses, and each game's scores and mistakes.
pub(super) fn analysis(engines: &[Losses], games: &[Reviewed], legend: &str) -> Value {
    let mut by_number = Map::new();
    for game in games {
        let mistakes = Value::from_iter(game.mistakes().map(|made| mistake(&made)));
        let review = json!({ "scores": scores(game), "mistakes": mistakes });
        by_number.insert(game.record.game.to_string(), review);
    }
    json!({
        "engines": Value::from_iter(engines.iter().map(losses)),
        "legend": legend,
        "games": by_number,
    })
}

/// One engine's tables of losses, and its costliest moves.
fn losses(losses: &Losses) -> Value {
    let kinds = losses.kinds.iter().map(|row| table_row(row, row.name.words()));
    let phases = losses.phases.iter().map(|row| table_row(row, row.name.words()));
    json!({
        "name": losses.name,
        "kinds": Value::from_iter(kinds),
        "phases": Value::from_iter(phases),
        "clock": losses.clock.to_string(),
        "costliest": Value::from_iter(losses.costliest.iter().map(costly_move)),
    })
}

/// One row of a table of losses, under the heading `words`.
fn table_row<T>(row: &Row<T>, words: &str) -> Value {
    json!({
        "words": words,
        "points": format!("{:.1}", row.own.points),
        "beans": format!("{:.0}", row.own.cost as f64 / f64::from(BEAN)),
        "mistakes": row.own.mistakes,
        "opponents": format!("{:.1}", row.opponents.points),
        "worst": row.worst.map(|lapse| json!({ "game": lapse.game, "move": lapse.moves_before })),
    })
}

/// A mistake as it is shown within its game.
fn mistake(mistake: &Mistake) -> Value {
    let Annotation { number, hole, best, cost, exact, .. } = mistake.annotation;
    json!({
        "number": number,
        "hole": hole.number(),
        "best": best.number(),
        "beans": Beans { hundredths: cost, exact }.to_string(),
        "exact": exact,
        "kind": mistake.kind.words(),
    })
}

/// A mistake as it is listed outside its game: with the game's number, and the points lost.
fn costly_move(costly: &Mistake) -> Value {
    let mut value = mistake(costly);
    value["game"] = costly.game.into();
    value["points"] = format!("{:.1}", costly.points).into();
    value
}

/// p1's score before each move, and at the end.
fn scores(game: &Reviewed) -> Vec<i32> {
    let for_p1 = |mover, score: i32| if mover == Player::P1 { score } else { -score };
    let mut scores = Vec::new();
    for annotation in &game.moves {
        scores.push(for_p1(annotation.player, annotation.best_score));
    }
    if let Some(last) = game.record.positions().last()
        && let Some(end) = game.end
    {
        scores.push(for_p1(last.mover(), end.hundredths));
    }
    scores
}
