//! The chances of a win, a draw and a loss, from a score.

use crate::eval::BEAN;

/// The mover's chances to win, draw and lose.
pub(crate) type Wdl = [f64; 3];

/// The final margin is taken to lie about the score, in a logistic distribution.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WdlModel {
    /// Its scale in beans: with no live beans, and what 54 of them add.
    pub(crate) scale: [f64; 2],
    /// The lead in beans that wins half of the time.
    pub(crate) draw: f64,
    /// The beans by which contempt leaves a score too high.
    pub(crate) bias: f64,
}

impl WdlModel {
    /// From `gobeta train-wdl`.
    pub(crate) const BUILT_IN: WdlModel = WdlModel { scale: [0.05, 1.58], draw: 0.45, bias: 0.10 };

    /// For the race book, whose searches are far deeper. `docs/search.md` has the games behind it.
    pub(super) const BOOK: WdlModel = WdlModel { scale: [0.5, 0.0], draw: 0.25, bias: 0.0 };

    pub(crate) fn chances(self, score: i32, live: i32, contempt: bool) -> Wdl {
        let scale = self.scale[0] + self.scale[1] * f64::from(live) / 54.0;
        let lead = f64::from(score) / f64::from(BEAN) - if contempt { self.bias } else { 0.0 };
        let [win, loss] =
            [lead, -lead].map(|lead| 1.0 / (1.0 + libm::exp((self.draw - lead) / scale)));
        [win, 1.0 - win - loss, loss]
    }
}

/// The chances when the sign of the final margin is proved.
pub(crate) fn certain(margin: i32) -> Wdl {
    [margin > 0, margin == 0, margin < 0].map(|holds| f64::from(u8::from(holds)))
}

/// In thousandths, which add up to 1,000.
pub(crate) fn per_mille([win, _, loss]: Wdl) -> [u32; 3] {
    let win = (1000.0 * win).round() as u32;
    let loss = ((1000.0 * loss).round() as u32).min(1000 - win);
    [win, 1000 - win - loss, loss]
}
