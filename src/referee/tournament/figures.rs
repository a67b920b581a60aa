//! How figures are rounded and written. Every output takes them from here, so they all agree.

use serde::Serialize;

use crate::referee::settings::Anchor;
use crate::referee::stats::{Fitted, Rating};

/// What stands for a figure that is not known.
pub(crate) const UNKNOWN: &str = "-";

/// A row's figures, as people read them.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Shown {
    /// With its margin.
    pub(crate) elo: String,
    pub(crate) score: String,
}

/// To a tenth.
pub(crate) fn rounded_elo(elo: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (elo * 10.0).round() / 10.0 + 0.0
}

/// A share from 0 to 1, to a tenth of a percent.
pub(crate) fn percent(share: Option<f64>) -> String {
    share.map_or(UNKNOWN.into(), |share| format!("{:.1}%", (share * 1000.0).round() / 10.0))
}

/// A lead over others, with its margin.
pub(crate) fn lead(elo: f64, margin: f64) -> String {
    format!("{:+.1} +/- {:.1}", rounded_elo(elo), rounded_elo(margin))
}

/// The Elo of one engine against the other of a pairing.
pub(super) fn pairing_elo(rating: Option<Rating>) -> String {
    rating.map_or(UNKNOWN.into(), |rating| lead(rating.elo, rating.elo_margin))
}

/// A fitted rating and its margin, as text. Without `anchors` it is a lead over the average, and
/// has a sign.
pub(super) fn fitted_elo(fitted: Fitted, anchors: &[Anchor]) -> String {
    let (Some(elo), Some(margin)) = (fitted.elo, fitted.elo_margin) else { return UNKNOWN.into() };
    if anchors.is_empty() {
        lead(elo, margin)
    } else {
        format!("{:.1} +/- {:.1}", rounded_elo(elo), rounded_elo(margin))
    }
}

/// The rating of an engine that fixes the scale.
pub(super) fn anchor_elo(fitted: Fitted) -> String {
    fitted.elo.map_or(UNKNOWN.into(), |elo| format!("{:.1} (anchor)", rounded_elo(elo)))
}
