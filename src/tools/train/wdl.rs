//! Fits the chances that `ShowWDL` gives to the games of a match, and checks the built-in ones.

use std::fmt::Write;

use anyhow::ensure;

use crate::engine::search::WdlModel;
use crate::game::{Node, Outcome};
use crate::referee::records::{Archive, Termination};
use crate::referee::tournament::Tournament;

/// With fewer live beans most scores are proved, and need no model.
const FEWEST_BEANS: i32 = 12;

/// The places of the mover's results in a list of chances.
const WIN: usize = 0;
const DRAW: usize = 1;
const LOSS: usize = 2;

/// A score that an engine gave, and how its game ended for that engine.
struct Forecast {
    score: i32,
    live: i32,
    result: usize,
}

/// Sums over the forecasts that gave about the same chance of a win.
#[derive(Clone, Copy, Default)]
struct Bin {
    count: f64,
    wins_said: f64,
    wins_seen: f64,
    draws_said: f64,
    draws_seen: f64,
}

/// A report of the model that fits the games best, and of how often the built-in one came true, in
/// ten bins.
pub(crate) fn fit_wdl(archive: &Archive) -> anyhow::Result<String> {
    let forecasts = read_forecasts(archive)?;
    ensure!(!forecasts.is_empty(), "expected games with scores, found none");
    let WdlModel { scale, draw } = fit(&forecasts);
    let count = forecasts.len();
    let mut text = format!("{count} scores fit scale: {scale:.3?}, draw: {draw:.3}\n\n");
    text += "Built-in model  Scores  Win: said  seen  Draw: said  seen\n";
    for (place, bin) in bins(&forecasts).iter().enumerate() {
        if bin.count == 0.0 {
            continue;
        }
        let percent = |sum: f64| 100.0 * sum / bin.count;
        write!(text, "win {:2} to {:3}%  {:6}", 10 * place, 10 * place + 10, bin.count)?;
        write!(text, "  {:9.1} {:5.1}", percent(bin.wins_said), percent(bin.wins_seen))?;
        writeln!(text, "  {:10.1} {:5.1}", percent(bin.draws_said), percent(bin.draws_seen))?;
    }
    Ok(text)
}

/// The forecasts, summed by the tenth in which the built-in model puts their chance of a win.
fn bins(forecasts: &[Forecast]) -> [Bin; 10] {
    let mut bins = [Bin::default(); 10];
    for forecast in forecasts {
        let chances = WdlModel::BUILT_IN.chances(forecast.score, forecast.live);
        let tenth = ((10.0 * chances[WIN]) as usize).min(9);
        let bin = &mut bins[tenth];
        bin.count += 1.0;
        bin.wins_said += chances[WIN];
        bin.draws_said += chances[DRAW];
        match forecast.result {
            WIN => bin.wins_seen += 1.0,
            DRAW => bin.draws_seen += 1.0,
            _ => {}
        }
    }
    bins
}

/// The scores of a match's games that were played out, after the race and before the ending.
fn read_forecasts(archive: &Archive) -> anyhow::Result<Vec<Forecast>> {
    let mut forecasts = Vec::new();
    Tournament::read_each(archive, |record, _, _| {
        for (position, score) in record.positions().iter().zip(&record.evals) {
            let live = Node::of(position).live();
            let result = match record.result {
                Outcome::Draw => DRAW,
                Outcome::Win(winner) if winner == position.mover() => WIN,
                Outcome::Win(_) => LOSS,
            };
            let is_usable = record.termination == Termination::Normal && live >= FEWEST_BEANS;
            if let Some(score) = *score
                && is_usable
                && !position.is_race()
            {
                forecasts.push(Forecast { score, live, result });
            }
        }
        Ok(())
    })?;
    Ok(forecasts)
}

/// The model under which the results are likeliest. It steps along one axis at a time for as long
/// as that helps, and then halves the step (a compass search).
fn fit(forecasts: &[Forecast]) -> WdlModel {
    let mut best = [1.0; 4];
    let mut least_loss = loss(best, forecasts);
    for halvings in 1..10 {
        let step = 0.5f64.powi(halvings);
        while let Some((point, loss)) = better_neighbour(best, least_loss, step, forecasts) {
            best = point;
            least_loss = loss;
        }
    }
    model_at(best)
}

/// The model's three terms of scale, and its width of a draw.
type ModelPoint = [f64; 4];

fn model_at(point: ModelPoint) -> WdlModel {
    let [scale @ .., draw] = point;
    WdlModel { scale, draw }
}

/// The first point one step away whose loss is less than `to_beat`, with that loss.
fn better_neighbour(
    from: ModelPoint,
    to_beat: f64,
    step: f64,
    forecasts: &[Forecast],
) -> Option<(ModelPoint, f64)> {
    for axis in 0..from.len() {
        for change in [step, -step] {
            let mut point = from;
            // Every term of the model must stay above zero.
            point[axis] = (point[axis] + change).max(0.001);
            let loss = loss(point, forecasts);
            if loss < to_beat {
                return Some((point, loss));
            }
        }
    }
    None
}

/// The negative log-likelihood of the results.
fn loss(point: ModelPoint, forecasts: &[Forecast]) -> f64 {
    let model = model_at(point);
    let mut sum = 0.0;
    for forecast in forecasts {
        let chance = model.chances(forecast.score, forecast.live)[forecast.result];
        // The floor keeps the logarithm finite.
        sum -= chance.max(1e-9).ln();
    }
    sum
}
