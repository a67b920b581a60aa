//! Fits the chances that `ShowWDL` gives to the games of a match, and checks the built-in ones.

use std::fmt::Write;

use anyhow::ensure;

use crate::records::{Archive, Termination};
use crate::rules::{Node, Outcome};
use crate::search::WdlModel;
use crate::tournament::Tournament;

/// With fewer live beans most scores are proved, and need no model.
const FEWEST_BEANS: i32 = 12;

/// A score, the live beans, and the mover's result as a place in `Wdl`.
type Sample = (i32, i32, usize);

/// The model that fits the games best, and then how often the built-in one came true, in ten bins.
pub(crate) fn fit_wdl(archive: &Archive) -> anyhow::Result<String> {
    let samples = read(archive)?;
    ensure!(!samples.is_empty(), "expected games with scores, found none");
    let WdlModel { scale, draw } = fit(&samples);
    let count = samples.len();
    let mut text = format!("{count} scores fit scale: {scale:.3?}, draw: {draw:.3}\n\n");
    text += "Built-in model  Scores  Win: said  seen  Draw: said  seen\n";
    let mut bins = [[0.0; 5]; 10];
    for (score, live, result) in samples {
        let [win, draw, _] = WdlModel::BUILT_IN.chances(score, live);
        let seen = [1.0, win, f64::from(result == 0), draw, f64::from(result == 1)];
        bins[((10.0 * win) as usize).min(9)]
            .iter_mut()
            .zip(seen)
            .for_each(|(sum, part)| *sum += part);
    }
    for (bin, [count, sums @ ..]) in (0..).zip(bins).filter(|(_, sums)| sums[0] > 0.0) {
        let [a, b, c, d] = sums.map(|sum| 100.0 * sum / count);
        let low = 10 * bin;
        let high = 10 * bin + 10;
        writeln!(text, "win {low:2} to {high:3}%  {count:6}  {a:9.1} {b:5.1}  {c:10.1} {d:5.1}")?;
    }
    Ok(text)
}

fn read(archive: &Archive) -> anyhow::Result<Vec<Sample>> {
    let mut samples = Vec::new();
    Tournament::read_each(archive, |record, _, _| {
        for (position, score) in record.positions().iter().zip(&record.evals) {
            let live = Node::new(position).0.live();
            let result = match record.result {
                Outcome::Draw => 1,
                Outcome::Win(winner) => 2 * usize::from(winner != position.mover()),
            };
            let counts = record.termination == Termination::Normal && live >= FEWEST_BEANS;
            samples.extend(
                score.filter(|_| counts && !position.is_race()).map(|score| (score, live, result)),
            );
        }
        Ok(())
    })?;
    Ok(samples)
}

/// The likeliest model, by a compass search.
fn fit(samples: &[Sample]) -> WdlModel {
    let model = |[scale @ .., draw]: [f64; 4]| WdlModel { scale, draw };
    let loss = |point| -> f64 {
        samples
            .iter()
            .map(|&(score, live, result)| -model(point).chances(score, live)[result].max(1e-9).ln())
            .sum()
    };
    let mut best = ([1.0; 4], loss([1.0; 4]));
    for step in (1..10).map(|halvings| 0.5f64.powi(halvings)) {
        let moved = |mut point: [f64; 4], way: usize| {
            point[way / 2] = (point[way / 2] + [step, -step][way % 2]).max(0.001);
            (point, loss(point))
        };
        while let Some(better) = (0..8).map(|way| moved(best.0, way)).find(|next| next.1 < best.1) {
            best = better;
        }
    }
    model(best.0)
}
