//! Puts an event's ratings on the scale of reference players, and changes no gap within a group.
//!
//! The games against references are kept out of the fit itself, so they cannot reorder the field.

use super::bradley_terry::FixedElo;
use super::elo::{ELO, Z, expected_score};
use super::fit::{Fit, Fitted};
use super::margins::RatingEstimate;
use super::results::Results;
use super::tally::Tally;

/// The widest gap between a reference and a field that is looked for, in Elo.
const MAX_GAP: f64 = 10_000.0;

/// An engine that a reference has met, and the reference's results against it.
struct RatedOpponent {
    elo: f64,
    results: Results,
}

impl Fit {
    /// Shifts each group so that the `anchor` has its Elo, and rates the other `references`.
    /// `marks` has the games between the references and the field.
    pub(crate) fn measure_by(&mut self, marks: &Tally, anchor: FixedElo, references: &[usize]) {
        // An engine with no game in the event is a group by itself.
        for (engine, _) in marks.opponents(anchor.engine) {
            if self.engines[engine].elo.is_none() && !references.contains(&engine) {
                self.engines[engine] = Fitted::rated(0.0, 0.0, 0);
                self.groups.push(vec![engine]);
            }
        }
        // The groups that have met the anchor become one, since they now share its scale.
        let mut measured = Vec::new();
        for group in std::mem::take(&mut self.groups) {
            match self.performance(marks, anchor.engine, &group) {
                Some(found) => {
                    self.shift(&group, found, anchor.elo);
                    measured.extend(group);
                }
                None => self.groups.push(group),
            }
        }
        if !measured.is_empty() {
            let against_all = self.performance(marks, anchor.engine, &measured);
            let doubt_of_scale = against_all.map_or(0.0, |found| found.margin);
            self.rate_references(marks, references, &measured, doubt_of_scale);
            self.engines[anchor.engine] = Fitted::rated(anchor.elo, 0.0, 1);
            measured.sort_unstable();
            self.groups.insert(0, measured);
        }
        self.renumber_groups();
    }

    /// Moves a group from the scale on which the anchor was `found`, to that of its given Elo.
    fn shift(&mut self, group: &[usize], found: RatingEstimate, anchor_elo: f64) {
        for &engine in group {
            let fitted = &mut self.engines[engine];
            fitted.elo = fitted.elo.map(|elo| elo + anchor_elo - found.elo);
            fitted.elo_margin = fitted.elo_margin.map(|margin| margin.hypot(found.margin));
        }
    }

    /// Gives each rated engine the number of the group that it is now in.
    fn renumber_groups(&mut self) {
        for (number, group) in (1..).zip(&self.groups) {
            for &engine in group {
                let fitted = &mut self.engines[engine];
                fitted.group = if fitted.elo.is_some() { Some(number) } else { None };
            }
        }
    }

    /// Rates the `references` on the scale that the largest group has already.
    pub(crate) fn rate_beside(&mut self, marks: &Tally, references: &[usize]) {
        let largest = self.groups.first().cloned().unwrap_or_default();
        self.rate_references(marks, references, &largest, 0.0);
    }

    /// Rates each reference by its games against the `field`, and puts it in group 1. Its margin
    /// also takes in `doubt_of_scale`, the margin of the scale itself.
    fn rate_references(
        &mut self,
        marks: &Tally,
        references: &[usize],
        field: &[usize],
        doubt_of_scale: f64,
    ) {
        for &reference in references {
            if let Some(found) = self.performance(marks, reference, field) {
                let margin = found.margin.hypot(doubt_of_scale);
                self.engines[reference] = Fitted::rated(found.elo, margin, 1);
            }
        }
    }

    /// The rating at which a reference would be expected to score as it did against a `group`.
    /// `None` if it has met none of the group's rated engines.
    fn performance(
        &self,
        marks: &Tally,
        reference: usize,
        group: &[usize],
    ) -> Option<RatingEstimate> {
        let mut opponents = Vec::new();
        for &engine in group {
            let results = marks.between(reference, engine);
            if let Some(elo) = self.engines[engine].elo
                && results.count() > 0
            {
                opponents.push(RatedOpponent { elo, results });
            }
        }
        if opponents.is_empty() { None } else { Some(performance_against(&opponents)) }
    }
}

/// The rating that would be expected to take as many points from the `opponents`, by bisection.
fn performance_against(opponents: &[RatedOpponent]) -> RatingEstimate {
    let games: f64 = opponents.iter().map(|opponent| opponent.results.count() as f64).sum();
    let points: f64 = opponents.iter().map(|opponent| opponent.results.points()).sum();
    // A perfect score has no finite rating, so it counts as half a draw less.
    let points = points.clamp(0.25, games - 0.25);

    let mut low = opponents[0].elo - MAX_GAP;
    let mut high = opponents[0].elo + MAX_GAP;
    while high - low > 1e-7 {
        let middle = low.midpoint(high);
        if expected_points(middle, opponents) < points {
            low = middle;
        } else {
            high = middle;
        }
    }
    let mut information = 0.0;
    for opponent in opponents {
        let score = expected_score(low - opponent.elo);
        let per_game = score * (1.0 - score);
        information += opponent.results.count() as f64 * per_game;
    }
    RatingEstimate { elo: low, margin: Z * ELO / information.sqrt() }
}

/// The points that a player of this Elo would be expected to take in those same games.
fn expected_points(elo: f64, opponents: &[RatedOpponent]) -> f64 {
    let mut points = 0.0;
    for opponent in opponents {
        points += opponent.results.count() as f64 * expected_score(elo - opponent.elo);
    }
    points
}
