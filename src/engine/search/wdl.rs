//! The chances of a win, a draw and a loss, from a score.

use crate::engine::eval::BEAN;
use crate::engine::solver::Bounds;

/// The mover's chances to win, draw and lose.
pub(crate) type Wdl = [f64; 3];

/// The final margin is taken to lie about the score, in a logistic distribution.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WdlModel {
    /// Its scale in beans: with 54 live, the power by which it shrinks with them, and what each
    /// bean of lead adds.
    pub(crate) scale: [f64; 3],
    /// The lead in beans that wins half of the time.
    pub(crate) draw: f64,
}

impl WdlModel {
    /// From `gobeta train-wdl`.
    pub(crate) const BUILT_IN: WdlModel = WdlModel { scale: [0.496, 1.289, 0.042], draw: 0.461 };

    /// The mover's chances, given his score and the live beans.
    pub(crate) fn chances(self, score: i32, live: i32) -> Wdl {
        let [full, power, growth] = self.scale;
        let lead = f64::from(score) / f64::from(BEAN);
        let scale = full * libm::pow(f64::from(live) / 54.0, power) + growth * lead.abs();
        let chance_to_win = |lead: f64| 1.0 / (1.0 + libm::exp((self.draw - lead) / scale));
        let win = chance_to_win(lead);
        let loss = chance_to_win(-lead);
        [win, 1.0 - win - loss, loss]
    }
}

/// The chances when the sign of the final margin is proved.
pub(crate) fn certain(margin: i32) -> Wdl {
    match margin {
        1.. => [1.0, 0.0, 0.0],
        0 => [0.0, 1.0, 0.0],
        ..0 => [0.0, 0.0, 1.0],
    }
}

/// The chances, given proved bounds on the margin. The chance of a win or a loss that they rule out
/// goes to the draw.
pub(super) fn within(chances: Wdl, margin: Bounds) -> Wdl {
    let [win, draw, loss] = chances;
    match (margin.lower.signum(), margin.upper.signum()) {
        (lower, upper) if lower == upper => certain(lower),
        (0, _) => [win, draw + loss, 0.0],
        (_, 0) => [0.0, win + draw, loss],
        _ => [win, draw, loss],
    }
}

/// In thousandths, which add up to 1,000.
pub(crate) fn per_mille(chances: Wdl) -> [u32; 3] {
    let [win, _, loss] = chances;
    let win = (1000.0 * win).round() as u32;
    let loss = ((1000.0 * loss).round() as u32).min(1000 - win);
    [win, 1000 - win - loss, loss]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_better_score_never_has_worse_chances() {
        for live in 0..=54 {
            let chances = |score| WdlModel::BUILT_IN.chances(score, live);
            for score in (-5400..5400).step_by(10) {
                let [win, draw, loss] = chances(score);
                let next = chances(score + 10);
                assert!(draw > -1e-6 && next[0] > win - 1e-6 && next[2] < loss + 1e-6, "{score}");
            }
        }
    }

    #[test]
    fn a_result_that_is_ruled_out_has_no_chance() {
        let chances = |(lower, upper)| per_mille(within([0.5, 0.3, 0.2], Bounds { lower, upper }));
        assert_eq!(
            [(1, 9), (0, 9), (0, 0), (-9, 0), (-9, -1), (-1, 1)].map(chances),
            [
                [1000, 0, 0],
                [500, 500, 0],
                [0, 1000, 0],
                [0, 800, 200],
                [0, 0, 1000],
                [500, 300, 200]
            ]
        );
    }
}
