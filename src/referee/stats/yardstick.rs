//! Puts an event's ratings on the scale of reference players, and changes no gap within a group.
//!
//! The games against references are kept out of the fit itself, so they cannot reorder the field.

use super::elo::{ELO, Z, expected_score};
use super::fit::{Fit, Fitted};
use super::margins::RatingEstimate;
use super::results::Results;
use super::tally::Tally;

/// The widest gap between a reference and a field that is looked for, in Elo.
const MAX_GAP: f64 = 10_000.0;

impl Fit {
    /// Shifts each group so that the `anchor` has its Elo, and rates the other `references`.
    /// `marks` has the games between the references and the field.
    pub(crate) fn measure_by(&mut self, marks: &Tally, anchor: (usize, f64), references: &[usize]) {
        let (anchor, anchor_elo) = anchor;
        // An engine with no game in the event is a group by itself.
        let mut groups = std::mem::take(&mut self.groups);
        for (engine, _) in marks.opponents(anchor) {
            if self.engines[engine].elo.is_none() && !references.contains(&engine) {
                self.engines[engine] = Fitted::rated(0.0, 0.0, 0);
                groups.push(vec![engine]);
            }
        }
        let mut measured = Vec::new();
        for group in groups {
            let Some(found) = self.performance(marks, anchor, &group) else {
                self.groups.push(group);
                continue;
            };
            for &engine in &group {
                let fitted = &mut self.engines[engine];
                fitted.elo = fitted.elo.map(|elo| elo + anchor_elo - found.elo);
                fitted.elo_margin = fitted.elo_margin.map(|margin| margin.hypot(found.margin));
            }
            measured.extend(group);
        }
        if !measured.is_empty() {
            let doubt_of_scale =
                self.performance(marks, anchor, &measured).map_or(0.0, |it| it.margin);
            self.rate_references(marks, references, &measured, doubt_of_scale);
            self.engines[anchor] = Fitted::rated(anchor_elo, 0.0, 1);
            measured.sort_unstable();
            self.groups.insert(0, measured);
        }
        for (number, group) in (1..).zip(&self.groups) {
            for &engine in group {
                self.engines[engine].group = self.engines[engine].elo.map(|_| number);
            }
        }
    }

    /// Rates the `references` on the scale that the largest group has already.
    pub(crate) fn rate_beside(&mut self, marks: &Tally, references: &[usize]) {
        let largest = self.groups.first().cloned().unwrap_or_default();
        self.rate_references(marks, references, &largest, 0.0);
    }

    fn rate_references(
        &mut self,
        marks: &Tally,
        all: &[usize],
        field: &[usize],
        doubt_of_scale: f64,
    ) {
        for &reference in all {
            if let Some(found) = self.performance(marks, reference, field) {
                let margin = found.margin.hypot(doubt_of_scale);
                self.engines[reference] = Fitted::rated(found.elo, margin, 1);
            }
        }
    }

    /// The rating at which a reference would be expected to score as it did against a `group`.
    fn performance(
        &self,
        marks: &Tally,
        reference: usize,
        group: &[usize],
    ) -> Option<RatingEstimate> {
        let mut opponents: Vec<(f64, Results)> = Vec::new();
        for &engine in group {
            let results = marks.between(reference, engine);
            if let Some(elo) = self.engines[engine].elo
                && results.count() > 0
            {
                opponents.push((elo, results));
            }
        }
        let games: f64 = opponents.iter().map(|(_, results)| results.count() as f64).sum();
        if games == 0.0 {
            return None;
        }
        // A perfect score has no finite rating, so it counts as half a draw less.
        let points: f64 = opponents.iter().map(|(_, results)| results.points()).sum();
        let points = points.clamp(0.25, games - 0.25);
        let sum_over_games = |elo: f64, of_score: fn(f64) -> f64| -> f64 {
            let each = opponents.iter().map(|(theirs, results)| {
                results.count() as f64 * of_score(expected_score(elo - theirs))
            });
            each.sum()
        };

        let mut low = opponents[0].0 - MAX_GAP;
        let mut high = opponents[0].0 + MAX_GAP;
        while high - low > 1e-7 {
            let middle = low.midpoint(high);
            if sum_over_games(middle, |score| score) < points {
                low = middle
            } else {
                high = middle
            }
        }
        let information = sum_over_games(low, |score| score * (1.0 - score));
        Some(RatingEstimate { elo: low, margin: Z * ELO / information.sqrt() })
    }
}
